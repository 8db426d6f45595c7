import { isJsonObject, type JsonObject } from "@/lib/text/json";
import { asText } from "@/lib/text/plain";

// Imported phases are stored as their file had them, so stored phases are read leniently, and only here.

const text = (value: unknown) => (value === null || value === undefined ? "" : asText(value));
const items = (value: unknown): unknown[] => (Array.isArray(value) ? value : text(value) ? [value] : []);
const texts = (value: unknown) => items(value).map(text);

export function readCommitment(pre: JsonObject | null) {
  return {
    instruction: text(pre?.instruction),
    interpretation: text(pre?.interpretation),
    step_type: text(pre?.step_type),
    scope_in: texts(pre?.scope_in),
    scope_out: texts(pre?.scope_out),
    approach: text(pre?.approach),
    tools_planned: texts(pre?.tools_planned),
    predicted_output: text(pre?.predicted_output),
    confidence: text(pre?.confidence),
    assumptions: texts(pre?.assumptions),
    metadata: pre?.metadata ?? null,
  };
}
export type Commitment = ReturnType<typeof readCommitment>;

export function readReport(post: JsonObject | null) {
  return {
    actual_output: post?.actual_output ?? "",
    met_commitment: typeof post?.met_commitment === "boolean" ? post.met_commitment : null,
    tools_used: texts(post?.tools_used),
    deviations: texts(post?.deviations),
    concerns: texts(post?.concerns),
    unexpected: texts(post?.unexpected),
    decisions: items(post?.decisions).map((decision) =>
      isJsonObject(decision)
        ? [text(decision.choice), text(decision.reason)].filter(Boolean).join(": ")
        : text(decision),
    ),
    interpretation: text(post?.interpretation),
  };
}
export type Report = ReturnType<typeof readReport>;

/** What the agent's own supervisor said, if it has one. */
export function readReported(reconcile: JsonObject | null, supervise: JsonObject | null) {
  return {
    triggers: texts(reconcile?.triggers),
    verdict: text(supervise?.verdict).toUpperCase(),
    correction: text(supervise?.correction),
    question: text(supervise?.question),
  };
}

/** Nanoseconds since 1970, since step files order their phases more finely than a Date can. */
export function instantOf(phase: JsonObject | null | undefined): bigint | null {
  const timestamp = text(phase?.timestamp);
  const milliseconds = Date.parse(timestamp);
  if (!/^[1-9]\d{3}-/.test(timestamp) || Number.isNaN(milliseconds)) return null;
  const finer = /\.\d{3}(\d{1,6})/.exec(timestamp)?.[1] ?? "";
  return BigInt(milliseconds) * 1_000_000n + BigInt(finer.padEnd(6, "0"));
}

export function timeOf(phase: JsonObject | null | undefined): Date | null {
  const instant = instantOf(phase);
  const time = instant === null ? null : new Date(Number(instant / 1_000_000n));
  return time && time.getUTCFullYear() <= 9999 ? time : null;
}
