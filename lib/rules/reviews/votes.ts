import type { StoredPolicy } from "@/lib/contract/policy";
import type { DecisionInput, ReviewKind, Risk, Vote } from "@/lib/contract/reviews";
import { sameJson } from "@/lib/text/json";
import { KIND_RULES } from "./index";

export function approvalsRequired(
  { two_person }: Pick<StoredPolicy, "two_person">,
  review: { kind: ReviewKind; risk: Risk },
): number {
  return !KIND_RULES[review.kind].approvesNothing &&
    (two_person === "always" || (two_person === "high_risk" && review.risk === "high"))
    ? 2
    : 1;
}

/**
 * Adds a yes. One person has one vote, and votes count together only if they are for the same thing.
 * `voterIds` are all the ids under which this voter is known.
 */
export function addVote(votes: readonly Vote[], vote: Vote, voterIds: readonly string[]): Vote[] {
  return [
    ...votes.filter(
      ({ by, edits, extend = {} }) =>
        !voterIds.includes(by.id) && sameJson(edits, vote.edits) && sameJson(extend, vote.extend ?? {}),
    ),
    vote,
  ];
}

/** What all the voters agreed to: a grant only as far as each gave one, and everyone's notes. */
export function agreedBy(votes: readonly Vote[], last: DecisionInput): DecisionInput {
  const action =
    votes.some((vote) => vote.action === "continue") && last.action === "continue_task" ? "continue" : last.action;
  const isForRun = action === "continue_task" && votes.every(({ grant }) => grant?.whole_run);
  const grant = isForRun ? { whole_run: true } : undefined;
  return { ...last, action, grant, note: votes.flatMap(({ note }) => note ?? []).join("\n") || undefined };
}

/** Whether this is the person for whom a run acts, under any name by which an agent might know them. */
export function actsFor(
  run: { creatorId: string; onBehalfOf?: string },
  person: { id: string; name: string; email: string | null; subject: string | null },
): boolean {
  const named = run.onBehalfOf?.trim().toLowerCase();
  return (
    run.creatorId === person.id ||
    [person.id, person.name, person.email, person.subject].some((name) => named && name?.toLowerCase() === named)
  );
}
