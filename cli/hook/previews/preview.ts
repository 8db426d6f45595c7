import type { Audience } from "@/cli/hook/tree/file-content";
import { withLook } from "@/cli/hook/tree/look";
import { asSentences } from "@/cli/hook/tree/sentences";
import { messageOf } from "@/cli/output";
import type { PreviewInput } from "@/lib/contract/evidence";
import { MAX_SENT_FILES } from "@/lib/contract/limits";
import type { Found, HeldCall, Viewing } from "./commands";
import { MAX_LISTED } from "./commits";
import { describeLoss, losesWork } from "./loss";
import { describeOverwrites, overwritesIn } from "./overwrite";
import { describePush, locatePush, pushIn } from "./push";

/** `fingerprint` is set for a push. It changes when other commits would go, or would go elsewhere. */
export type Previewed = { preview?: PreviewInput; fingerprint?: string };

const FAILED = {
  push: "What would be pushed could not be worked out.",
  loss: "What would be lost could not be worked out.",
  overwrite: "What would be overwritten could not be worked out.",
};

/** What a held call would do, if it pushes, destroys or overwrites. It runs nothing of the call, and asks no remote. */
export async function previewCall(call: HeldCall, audience: Audience): Promise<Previewed> {
  const [push, loses, overwrites] = [pushIn(call), losesWork(call), overwritesIn(call)];
  if (!push && !loses && overwrites.length === 0) return {};
  const kind = push ? "push" : loses ? "loss" : "overwrite";
  let fingerprint: string | undefined;
  async function describe(viewing: Viewing): Promise<Found> {
    if (!push) return loses ? describeLoss(call, viewing) : describeOverwrites(overwrites, viewing);
    const located = await locatePush(call, push, viewing);
    fingerprint = located.fingerprint;
    return describePush(located, viewing);
  }
  const found = await withLook((look) => describe({ look, audience })).catch(
    (error): Found => ({ missing: [`${FAILED[kind]} ${messageOf(error)}`] }),
  );
  const { commits = [], dropped_commits = [], files = [], unrecoverable = [], missing = [] } = found;
  if (push && loses) missing.push("The call also deletes or discards something, which is not shown.");
  const lists = {
    commits: commits.slice(0, MAX_LISTED),
    dropped_commits: dropped_commits.slice(0, MAX_LISTED),
    files: files.slice(0, MAX_SENT_FILES),
    unrecoverable: unrecoverable.slice(0, MAX_LISTED),
    missing: asSentences(missing),
  };
  return { preview: { ...found, ...lists, kind }, fingerprint };
}

/** Nothing if it can no longer be told, which also counts as a change. */
export async function fingerprintNow(call: HeldCall, audience: Audience): Promise<string | undefined> {
  const push = pushIn(call);
  const located = push && (await withLook((look) => locatePush(call, push, { look, audience })).catch(() => undefined));
  return located?.fingerprint;
}
