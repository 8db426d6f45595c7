import type { PassCause } from "@/lib/contract/collaboration";
import type { Quorum } from "@/lib/contract/teams";
import { type Decider, distinctPeople, isIn, teamsOf } from "./approvers";

export type Addressing = {
  /** Every supervisor and admin, and those of them who may approve this review. */
  deciders: readonly Decider[];
  approvers: readonly Decider[];
  voterIds: readonly string[];
  awaited: readonly Quorum[];
  assigneeId: string | null;
  ownerId: string | null;
  /** Set once the time for the assignee or owner alone is over. */
  passedOn: PassCause | null;
};

export type Addressees = {
  basis: "assignee" | "teams" | "owner" | "everyone";
  people: Decider[];
  /** The assignee or owner, where the basis is one of those. */
  holderId: string | null;
  /** Those besides the holder who have it, or will once it goes on. */
  others: Decider[];
  passedOn: PassCause | null;
};

function withoutHolder({ deciders, approvers, voterIds, awaited }: Addressing): Pick<Addressees, "basis" | "people"> {
  const yetToVote = approvers.filter(({ id }) => !voterIds.includes(id));
  const ableFor = ({ teams }: Quorum) => yetToVote.filter((person) => isIn(person, teams));
  const isStuck = awaited.some((quorum) => distinctPeople(ableFor(quorum)).length < quorum.missing);
  // Someone must still hear of a review that cannot be approved, to refuse it or to mend the team.
  if (isStuck || yetToVote.length === 0) return { basis: "everyone", people: [...deciders] };
  if (teamsOf(awaited).length === 0) return { basis: "everyone", people: yetToVote };
  return { basis: "teams", people: [...new Set(awaited.flatMap(ableFor))] };
}

/** Whom a waiting review is for now: its assignee, else the awaited teams, else its run's owner, else everyone who may approve. */
export function addresseesUnder(facts: Addressing): Addressees {
  const { deciders, approvers, voterIds, awaited, assigneeId, ownerId } = facts;
  const wider = withoutHolder(facts);
  const isOwners = teamsOf(awaited).length === 0 && approvers.some(({ id }) => id === ownerId);
  const holderId = assigneeId ?? (isOwners ? ownerId : null);
  if (holderId === null || voterIds.includes(holderId))
    return { ...wider, holderId: null, others: wider.people, passedOn: null };

  const holder = deciders.find(({ id }) => id === holderId);
  const others = wider.people.filter(({ id }) => id !== holderId);
  const cause = holder ? (holder.away ? "away" : facts.passedOn) : "left";
  const passedOn = others.length > 0 ? cause : null;
  const people = [...(holder ? [holder] : []), ...(passedOn ? others : [])];
  return { basis: assigneeId ? "assignee" : "owner", people, holderId, others, passedOn };
}

/** People who are away are left in peace, unless nobody else would hear. */
export function whomToTell({ people }: Pick<Addressees, "people">): string[] {
  const present = people.filter(({ away }) => !away);
  return (present.length > 0 ? present : people).map(({ id }) => id);
}

const MAX_SECONDS_ALONE = 600;

/** How long an assignee or owner has a review alone. The others get at least as long before it expires. */
export const secondsAlone = (secondsLeft: number): number => Math.min(secondsLeft / 2, MAX_SECONDS_ALONE);
