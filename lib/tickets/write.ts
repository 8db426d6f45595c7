import { randomBytes } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import type { Handoff, ResumeRecord } from "@/lib/contract/handoffs";
import { hasProblemCode, Problem } from "@/lib/contract/problem";
import { writeHandoffComment } from "@/lib/formats/handoff-comment";
import { fingerprintOf, sameHandoff } from "@/lib/rules/handoffs/chain";
import { type History, loadHistory, recordOf } from "./resume";
import { isTrusted, mayHaveWritten, type TicketSource } from "./source";

const REPEAT_LATER = "Wait a minute, then repeat it with the same id.";

const conflict = (detail: string) => new Problem("conflict", detail);

/** `given`, with what it leaves out taken from `rest`, and the fields in the order of the format. */
function filledIn(given: Handoff, rest: Partial<Handoff>): Handoff {
  const { id, revision, owner, status, next_action, decisions, blockers, evidence } = given;
  return {
    ...{
      schema_version: 1,
      id,
      task_url: rest.task_url ?? given.task_url,
      revision,
      owner,
      status,
      next_action,
      decisions,
      blockers,
      evidence,
    },
    predecessor_id: given.predecessor_id ?? rest.predecessor_id,
    recorded_at: given.recorded_at ?? rest.recorded_at,
    task_fingerprint: given.task_fingerprint ?? rest.task_fingerprint,
    trace_context: given.trace_context ?? rest.trace_context,
  };
}

export type WriteOptions = {
  /** Its writer has read the ticket, so a handoff that names no predecessor is meant to be the first. */
  afterReading?: boolean;
};

function nextIn({ issue, chain }: History, given: Handoff, { afterReading }: WriteOptions): Handoff {
  const [predecessor_id, task_fingerprint] = [chain.at(-1)?.handoff.id, fingerprintOf(issue)];
  if ((given.predecessor_id || afterReading) && given.predecessor_id !== predecessor_id)
    throw conflict(
      `The latest handoff is ${predecessor_id ?? "none"}, not ${given.predecessor_id ?? "none"}. Read it, and write yours again.`,
    );
  if (given.task_fingerprint && given.task_fingerprint !== task_fingerprint)
    throw conflict("The ticket has changed since you read it. Read it, and write your handoff again.");
  const trace_context = { trace_id: randomBytes(16).toString("hex"), span_id: randomBytes(8).toString("hex") };
  return filledIn(given, {
    task_url: issue.html_url,
    predecessor_id,
    task_fingerprint,
    trace_context,
    recorded_at: new Date().toISOString(),
  });
}

/** Posting again would only add another comment that does not count. */
async function requireTrusted(source: TicketSource, { untrusted }: History, id: string): Promise<void> {
  if (untrusted.length === 0) return;
  const name = await source.ownName();
  const ours = untrusted.find(({ author, handoff }) => (name ? author === name : handoff.id === id));
  if (ours) throw notTrusted(source, ours);
}

function notTrusted({ trusted }: TicketSource, { author, association }: { author: string; association: string }) {
  // Anyone can come by the other associations, so trusting one of them is never suggested.
  const remedy = ["OWNER", "MEMBER", "COLLABORATOR"].includes(association)
    ? `Use another account, or add ${association} to HOLDPOINT_GITHUB_TRUSTED.`
    : "Use an account with write access to the repository, and a token that may read its metadata.";
  return new Problem(
    "forbidden",
    `GitHub marks comments by ${author} as ${association}, and only ${trusted.join(" and ")} count, so its handoffs are ignored. ${remedy}`,
  );
}

/** A write that ended in an error may still show up, so it is given a few seconds. */
async function readBack(source: TicketSource, { id, task_url }: Handoff, mayBeLate: boolean): Promise<History> {
  for (let tries = mayBeLate ? 3 : 0; ; tries--) {
    const history = await loadHistory(source, task_url).catch((error) => {
      throw new Problem(
        "source_error",
        `The handoff may have been posted, but could not be read back. ${error.message} ${REPEAT_LATER}`,
      );
    });
    if (tries === 0 || history.broken || history.chain.some(({ handoff }) => handoff.id === id)) return history;
    await sleep(1_000);
  }
}

/** Safe to repeat: a handoff that is there already is not posted again. */
export async function writeHandoff(
  source: TicketSource,
  given: Handoff,
  options: WriteOptions = {},
): Promise<ResumeRecord> {
  const asked = { revision: given.revision };
  const before = await loadHistory(source, given.task_url);
  if (before.broken)
    throw conflict(`Nothing can be added until this is mended. ${before.broken.findings.slice(0, 3).join(" ")}`);
  const known = before.chain.find(({ handoff }) => handoff.id === given.id)?.handoff;
  if (known && !sameHandoff(known, filledIn(given, known)))
    throw conflict(`Another handoff has the id ${given.id}. Choose a new one.`);
  if (known) return recordOf(before, asked);
  await requireTrusted(source, before, given.id);

  const handoff = nextIn(before, given, options);
  let failure: unknown;
  const comment = await source.postHandoff(before.issue, writeHandoffComment(handoff), handoff).catch((error) => {
    // Only reading again tells whether it was kept.
    if (!hasProblemCode(error, "source_error") && !hasProblemCode(error, "conflict")) throw error;
    failure = error;
  });
  if (comment && !isTrusted(comment, source.trusted)) throw notTrusted(source, comment);

  const after = await readBack(source, handoff, mayHaveWritten(failure));
  const tip = after.chain.at(-1)?.handoff;
  if (tip && sameHandoff(tip, filledIn(given, tip))) return recordOf(after, asked);
  if (after.broken)
    throw conflict(
      `Someone wrote at the same time. ${after.broken.findings.slice(0, 3).join(" ")} Delete one of the comments.`,
    );
  if (mayHaveWritten(failure))
    throw new Problem("source_error", `${failure.message} It may still appear. ${REPEAT_LATER}`);
  throw (
    failure ?? conflict(`The handoff was posted, but the latest is now ${tip?.id ?? "none"}. Read the ticket again.`)
  );
}
