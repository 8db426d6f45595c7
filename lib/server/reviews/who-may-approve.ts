import { eq, inArray, or, sql } from "drizzle-orm";
import { alias } from "drizzle-orm/pg-core";
import type { Db } from "@/db/database";
import { people, type ReviewRow, type RunRow } from "@/db/schema";
import type { StoredPolicy } from "@/lib/contract/policy";
import type { Approval } from "@/lib/contract/teams";
import { KIND_RULES } from "@/lib/rules/reviews";
import { countVotes, type Decider, isIn, type Roster, teamsOf } from "@/lib/rules/reviews/approvers";
import { actsFor } from "@/lib/rules/reviews/votes";
import { loadAdminIds, loadRoster } from "@/lib/server/access/roster";

// Who may approve a review is decided here and nowhere else. Any supervisor may refuse one.

export type Asked = { policy: StoredPolicy; run: RunRow; review: Pick<ReviewRow, "kind" | "approval"> };

const twins = alias(people, "twins");

async function loadAccounts(db: Db, ids: string[]) {
  return db
    .select({ id: people.id, twin: twins })
    .from(people)
    .innerJoin(twins, or(eq(twins.id, people.id), sql`lower(${twins.email}) = lower(${people.email})`))
    .where(inArray(people.id, ids));
}

async function barredIn(accounts: () => ReturnType<typeof loadAccounts>, { policy, run, review }: Asked) {
  if (!policy.bar_on_behalf_of || KIND_RULES[review.kind].approvesNothing) return new Set<string>();
  const actingFor = { creatorId: run.creatorId, ownerId: run.ownerId, onBehalfOf: run.details.on_behalf_of };
  return new Set((await accounts()).filter(({ twin }) => actsFor(actingFor, twin)).map(({ id }) => id));
}

/** Those of `ids` whom the policy keeps from approving, because the run acts for them or for a twin of theirs. */
export const barredAmong = (db: Db, asked: Asked, ids: string[]): Promise<Set<string>> =>
  barredIn(() => loadAccounts(db, ids), asked);

/** Whether `reviewers: owner` applies. A rule that names a team comes before it. */
export const isKeptForOwner = ({ policy, review }: Omit<Asked, "run">): boolean =>
  policy.reviewers === "owner" && !KIND_RULES[review.kind].approvesNothing && !review.approval?.restrictedTo.length;

export async function ownerAndAdmins(db: Db, { projectPk, ownerId }: RunRow): Promise<Set<string>> {
  const admins = await loadAdminIds(db, projectPk);
  return ownerId ? admins.add(ownerId) : admins;
}

async function namedAmong(admins: () => Promise<Set<string>>, asked: Asked, deciders: Decider[]): Promise<Decider[]> {
  const { approval } = asked.review;
  if (!isKeptForOwner(asked)) return deciders.filter((person) => isIn(person, approval?.restrictedTo ?? []));
  const adminIds = await admins();
  const addedByEdit = teamsOf(approval?.quorums ?? []);
  return deciders.filter(
    ({ id, teams }) => id === asked.run.ownerId || adminIds.has(id) || teams.some((team) => addedByEdit.includes(team)),
  );
}

function once<Value>(load: () => Promise<Value>): () => Promise<Value> {
  let loaded: Promise<Value> | undefined;
  return () => (loaded ??= load());
}

/** `whoMayApprove` for many reviews of one project, at the cost of one. */
export function approversAmong(db: Db, projectPk: number, { deciders }: Roster): (asked: Asked) => Promise<Decider[]> {
  const ids = deciders.map(({ id }) => id);
  const [admins, accounts] = [once(() => loadAdminIds(db, projectPk)), once(() => loadAccounts(db, ids))];
  return async (asked) => {
    const [named, barred] = [await namedAmong(admins, asked, deciders), await barredIn(accounts, asked)];
    return named.filter(({ id }) => !barred.has(id));
  };
}

/**
 * Those on the roster who may approve: the teams that the rules name; or else, under `reviewers: owner`, the run's owner
 * and the admins; or else any supervisor. Whoever is barred is then taken out.
 */
export const whoMayApprove = (db: Db, asked: Asked, roster: Roster): Promise<Decider[]> =>
  approversAmong(db, asked.run.projectPk, roster)(asked);

export async function whoOfTheseMayApprove(db: Db, asked: Asked, ids: string[]): Promise<Decider[]> {
  return ids.length === 0 ? [] : whoMayApprove(db, asked, await loadRoster(db, asked.run.projectPk, ids));
}

/** What a review still needs, counting only those of its voters who may approve it today. */
export async function approvalAfter(db: Db, asked: Asked, voterIds: string[]): Promise<Approval | null> {
  const { approval } = asked.review;
  return approval && countVotes(approval, await whoOfTheseMayApprove(db, asked, voterIds));
}
