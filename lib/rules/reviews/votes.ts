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

const makesGrant = ({ action, grant }: DecisionInput) => action === "continue_task" || grant !== undefined;

/** A yes without a grant goes with any terms, since no grant is made then. So does one for the task with one for the run. */
function haveSameTerms(a: Vote, b: Vote): boolean {
  const termsOf = ({ grant }: Vote) => ({ ...grant, whole_run: undefined });
  return !makesGrant(a) || !makesGrant(b) || sameJson(termsOf(a), termsOf(b));
}

/**
 * Adds a yes. One person has one vote, and votes count together only if they are for the same thing.
 * `voterIds` are all the ids under which this voter is known.
 */
export function addVote(votes: readonly Vote[], vote: Vote, voterIds: readonly string[]): Vote[] {
  const isForTheSame = (other: Vote) =>
    sameJson(other.edits, vote.edits) && sameJson(other.extend ?? {}, vote.extend ?? {}) && haveSameTerms(other, vote);
  return [...votes.filter((other) => !voterIds.includes(other.by.id) && isForTheSame(other)), vote];
}

/** What all the voters agreed to: a grant only as far as each gave one, and everyone's notes. */
export function agreedBy(votes: readonly Vote[], last: DecisionInput): DecisionInput {
  const isGranted = votes.every(makesGrant);
  const action = !isGranted && last.action === "continue_task" ? "continue" : last.action;
  const isNarrowed = last.grant?.whole_run && !votes.every(({ grant }) => grant?.whole_run);
  const terms = isNarrowed ? { ...last.grant, whole_run: undefined } : last.grant;
  const grant = isGranted ? terms : undefined;
  return { ...last, action, grant, note: votes.flatMap(({ note }) => note ?? []).join("\n") || undefined };
}

/** Whether this is the person for whom a run acts, under any name by which an agent might know them. */
export function actsFor(
  run: { creatorId: string; ownerId?: string | null; onBehalfOf?: string },
  person: { id: string; name: string; email: string | null; subject: string | null; knownAs?: string[] },
): boolean {
  const named = run.onBehalfOf?.trim().toLowerCase();
  return (
    run.creatorId === person.id ||
    run.ownerId === person.id ||
    [person.id, person.name, person.email, person.subject, ...(person.knownAs ?? [])].some(
      (name) => named && name?.toLowerCase() === named,
    )
  );
}
