import type { ChangedFile, Evidence, EvidenceSummary } from "@/lib/contract/evidence";
import type { StepRecord } from "./record";

export function gatherEvidence({ calls, tree, missing = [] }: StepRecord): Omit<Evidence, "usage"> {
  const lastCheck = calls.findLast((call) => call.class === "check" && call.success !== null && !call.interrupted);
  const triggers = [
    ...(lastCheck?.success === false ? (["failing_check"] as const) : []),
    ...(calls.some(({ unpermitted }) => unpermitted) ? (["unpermitted_call"] as const) : []),
  ];
  const files = (tree?.files ?? []).map((file) => ({ ...file, diff: file.diff ?? null, source: "tree" as const }));
  return { files, checks: [], effects: [], claims: [], plan: [], triggers, findings: [], missing };
}

export const mergeFiles = (steps: ChangedFile[][]): ChangedFile[] => steps.flat();

export function summarise({ files, missing }: Omit<Evidence, "usage">): EvidenceSummary {
  const total = (name: "additions" | "deletions") => files.reduce((all, file) => all + file[name], 0);
  const counts = { files: files.length, additions: total("additions"), deletions: total("deletions") };
  return { ...counts, checks: [], effects: [], finding: null, incomplete: missing.length > 0 };
}
