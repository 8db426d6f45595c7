import { createHash } from "node:crypto";
import { instantOf } from "@/lib/contract/checkpoint";
import { Id } from "@/lib/contract/fields";
import type { ImportedAttempt } from "@/lib/contract/imports";
import { PHASES, type Phase, type Step } from "@/lib/contract/steps";
import { isJsonObject, type JsonObject, stringifyExact } from "@/lib/text/json";
import { asText, head } from "@/lib/text/plain";
import { lowerKeys } from "./decode";
import type { History } from "./history";

type Phases = Partial<Record<Phase, JsonObject>>;

export function isStepFile(file: JsonObject): boolean {
  return PHASES.some((phase) => phase in lowerKeys(file));
}

export function readStepFile(file: JsonObject, folder: string): History {
  const phases: Phases = {};
  for (const phase of PHASES) {
    const content = lowerKeys(file)[phase];
    if (isJsonObject(content)) phases[phase] = lowerKeys(content);
    else if (content !== undefined && content !== null) throw new Error(`Its "${phase}" is not an object.`);
  }
  const named = PHASES.map((phase) => phases[phase]?.step_id).find(Boolean);
  if (!named) throw new Error("None of its phases has a step_id.");
  const { data: stepId, error } = Id.safeParse(named);
  if (stepId === undefined) throw new Error(`Its step_id cannot be used. ${error?.issues[0]?.message}`);

  // A repeated step overwrites its file phase by phase, so a phase older than `pre` is left from an earlier attempt.
  const began = instantOf(phases.pre);
  const earlier: ImportedAttempt = { step_id: stepId };
  const latest: ImportedAttempt = { step_id: stepId };
  for (const phase of PHASES) {
    const at = instantOf(phases[phase]);
    if (phases[phase]) (began !== null && at !== null && at < began ? earlier : latest)[phase] = phases[phase];
  }
  const attempts = Object.keys(earlier).length > 1 ? [earlier, latest] : [latest];
  return { source: "step_files", runId: folder, details: {}, attempts, calls: [], warnings: [] };
}

const isEmpty = (value: unknown) =>
  value === null || value === undefined || (Array.isArray(value) && value.length === 0);
const withoutEmpty = (phase: JsonObject) =>
  Object.fromEntries(Object.entries(phase).filter(([, value]) => !isEmpty(value)));

/** A live attempt in the file's terms: required strings are never null, and empty lists are left out. */
function livePhases({ step_id, pre, post, reconcile, supervise, reported, review }: Step): Phases {
  const ownReconcile = reported.reconcile ?? (reconcile && { step_id, ...reconcile, timestamp: post?.timestamp });
  const times = [review?.closed_at ?? review?.created_at, post?.timestamp, pre?.timestamp].map((timestamp) => ({
    timestamp,
  }));
  // An agent's clock may run ahead of ours, and a verdict older than its `pre` would be read as another attempt's.
  const latest = times.reduce((a, b) => ((instantOf(b) ?? 0n) > (instantOf(a) ?? 0n) ? b : a));
  const verdict = (supervise && { step_id, ...supervise, ...latest }) ?? reported.supervise;
  return {
    pre: pre ? { ...withoutEmpty(pre), interpretation: pre.interpretation ?? "" } : undefined,
    post: post
      ? { ...withoutEmpty(post), actual_output: asText(post.actual_output ?? ""), met_commitment: post.met_commitment }
      : undefined,
    reconcile: ownReconcile
      ? { ...ownReconcile, triggers: isEmpty(ownReconcile.triggers) ? null : ownReconcile.triggers }
      : undefined,
    supervise: verdict ? withoutEmpty(verdict) : undefined,
  };
}

/** An imported attempt goes back as it came, over what earlier attempts left in the file. */
function importedPhases({ pre, post, reported }: Step, before: Phases = {}): Phases {
  return {
    pre: pre ?? before.pre,
    post: post ?? before.post,
    reconcile: reported.reconcile ?? before.reconcile,
    supervise: reported.supervise ?? before.supervise,
  };
}

const shortHash = (text: string) => createHash("sha256").update(text).digest("hex").slice(0, 8);

/** An id as one file name that stays inside its folder. */
export function toFileName(id: string, windows = process.platform === "win32"): string {
  const unsafe = windows ? /[%/\\:*?"<>|]|^\.|[. ]$/g : /[%/\\]|^\./g;
  const name = id.replace(unsafe, (char) => `%${char.charCodeAt(0).toString(16).toUpperCase()}`);
  return Buffer.byteLength(name) > 200 ? `${head(name, 60)}-${shortHash(id)}` : name;
}

/** One file for each step, holding its latest attempt. */
export function writeStepFiles(
  run: { id: string; imported: boolean },
  trail: readonly Step[],
): { path: string; text: string }[] {
  const steps = new Map<string, Phases>();
  for (const step of trail.toSorted((a, b) => a.attempt - b.attempt)) {
    steps.set(step.step_id, run.imported ? importedPhases(step, steps.get(step.step_id)) : livePhases(step));
  }
  const taken = new Set<string>();
  return [...steps].map(([stepId, phases]) => {
    // "Build" and "build" are one file on macOS and Windows.
    const folded = toFileName(stepId).normalize().toLowerCase();
    const name = taken.has(folded) ? `${toFileName(stepId)}-${shortHash(stepId)}` : toFileName(stepId);
    taken.add(folded);
    return { path: `checkpoints/${toFileName(run.id)}/${name}.json`, text: stringifyExact(phases, { pretty: true }) };
  });
}
