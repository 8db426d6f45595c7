// What the hook does for a call that a person must look at. A routine call never loads this.
import { hasCode } from "@/sdk/errors";
import type { Consent } from "@/sdk/guard";
import { segment } from "@/sdk/transport";
import type { Observation, Proposal, Review } from "@/sdk/types";
import { checkoutOf } from "./checkout";
import type { ToolCall } from "./events";
import { readHeldCall } from "./previews/commands";
import { fingerprintNow, previewCall } from "./previews/preview";
import type { Session } from "./session";
import { evidenceWanted, sendSightings, workspaceOf } from "./sightings";

/** A card that showed a push. */
export type ShownPush = { reviewId: string; hasChanged(): Promise<boolean> };

/** Adds the step so far and the call's consequence to a card that has just opened. */
export async function fillCard(session: Session, review: Review, call: ToolCall): Promise<ShownPush | undefined> {
  const { run, transport, origin } = session;
  const wanted = review.kind === "plan" ? undefined : await evidenceWanted(session);
  if (!wanted) return undefined;
  const audience = { ...wanted, workspace: workspaceOf(session) };
  const held = readHeldCall(call, {
    workspace: audience.workspace,
    cwd: origin.cwd,
    checkouts: checkoutOf(session)?.worktrees,
  });
  const [{ preview, fingerprint }] = await Promise.all([
    previewCall(held, audience),
    run.latestStep().then(
      (step) => (step && !step.post ? sendSightings(session, step, { wanted }) : undefined),
      () => {},
    ),
  ]);
  if (!preview) return undefined;
  // An earlier hook for the same call may have left its preview on this card.
  const showsOther = await transport.request("PUT", `/reviews/${segment(review.id)}/preview`, { body: preview }).then(
    () => false,
    async (error) =>
      hasCode(error, "conflict") && (await run.reviews.get(review.id).catch(() => review)).status === "pending",
  );
  if (!fingerprint) return undefined;
  return {
    reviewId: review.id,
    hasChanged: async () => showsOther || (await fingerprintNow(held, audience)) !== fingerprint,
  };
}

/** The id under which a call is proposed when it is asked about for the second or a later time. */
const idOfRound = (callId: string, round: number) => `${callId}~${round}`;

const OUTDATED = "What would be pushed changed after the card was shown, so a new card asked again.";

type Answered = { consent: Consent; shown: ShownPush | undefined };

/** An approval is for what its card showed, so this asks again until a yes arrives for a push that has stayed the same. */
export async function confirmPush(
  session: Session,
  first: Answered & { proposal: Proposal; askedAt: number },
  ask: (proposal: Proposal) => Promise<Answered>,
): Promise<Consent> {
  const { run, timeout_seconds } = session;
  let { proposal, consent, shown } = first;
  for (let round = 2; shown && (await shown.hasChanged()); round++) {
    const outdated = proposal.call_id;
    proposal = {
      ...proposal,
      call_id: idOfRound(first.proposal.call_id, round),
      args: consent.args,
      follows: shown.reviewId,
      // All the cards of a call share the time for which the harness waits.
      timeout_seconds: Math.max(1, timeout_seconds - Math.floor((Date.now() - first.askedAt) / 1_000)),
    };
    await run.propose(proposal);
    // With a result of its own, the outdated call refuses the tool's result, which `observeFollowUp` then passes on.
    await run.observe({ call_id: outdated, success: false, blocked: true, err_summary: OUTDATED });
    const next = await ask(proposal);
    const remark = [consent.remark, next.consent.remark].filter(Boolean).join("\n\n") || null;
    consent = { ...next.consent, edited: consent.edited || next.consent.edited, remark };
    shown = next.shown;
  }
  return consent;
}

/** The harness reports a result under its own id. If that call was asked about again, the result is the last round's. */
export async function observeFollowUp({ run }: Session, result: Observation, conflict: unknown) {
  for (let round = 2; ; round++) {
    try {
      return await run.observe({ ...result, call_id: idOfRound(result.call_id, round) });
    } catch (error) {
      if (hasCode(error, "invalid")) throw conflict;
      if (!hasCode(error, "conflict")) throw error;
    }
  }
}
