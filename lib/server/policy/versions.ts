import { setImmediate as nextTurn } from "node:timers/promises";
import { and, desc, eq, sql } from "drizzle-orm";
import { policyVersions } from "@/db/schema";
import type { Page, PageQuery } from "@/lib/contract/fields";
import type { Policy } from "@/lib/contract/policy";
import type { PastPolicy, PolicyVersion, PushInput, RestoreInput } from "@/lib/contract/policy-versions";
import { Problem } from "@/lib/contract/problem";
import { type WholePolicy, wholePolicy } from "@/lib/rules/policy/whole-policy";
import { requireRole } from "@/lib/server/base/actor";
import type { Ctx } from "@/lib/server/base/ctx";
import { only, toPage } from "@/lib/server/base/queries";
import { describeChanges } from "@/lib/wording/policy-changes";
import { currentVersion, type VersionRow } from "./history";
import { changePolicy, getPolicy, selectProject, toPolicy } from "./manage";

type Reader = Pick<Ctx, "db" | "actor">;

const policyOf = (row: VersionRow): Policy => toPolicy({ ...row, policyVersion: row.version });

/** Newest first, from the one before version `below`. */
async function readVersions({ db, actor }: Reader, below: number, count: number): Promise<VersionRow[]> {
  const current = await currentVersion(db, only(await selectProject(db, actor)));
  const isEarlier = sql`${policyVersions.version} < ${Math.min(below, current.version)}`;
  const earlier = await db
    .select()
    .from(policyVersions)
    .where(and(eq(policyVersions.projectPk, actor.project.pk), isEarlier))
    .orderBy(desc(policyVersions.version))
    .limit(count);
  return (current.version < below ? [current, ...earlier] : earlier).slice(0, count);
}

export async function listVersions(ctx: Ctx, { limit, cursor = Infinity }: PageQuery): Promise<Page<PolicyVersion>> {
  requireRole(ctx.actor, "viewer");
  const rows = await readVersions(ctx, cursor, limit + 1);
  const versions: PolicyVersion[] = [];
  for (const [index, row] of rows.entries()) {
    // Comparing policies of a thousand rules takes a while, and agents are waiting on this process too.
    await nextTurn();
    const before = rows[index + 1];
    versions.push({
      version: row.version,
      made_by: row.madeBy,
      made_by_you: row.madeById === ctx.actor.id,
      made_at: row.createdAt.toISOString(),
      origin: row.origin,
      changes: before ? describeChanges(policyOf(before), policyOf(row)) : [],
    });
  }
  return toPage(
    versions,
    limit,
    ({ version }) => version,
    (version) => version,
  );
}

async function findVersion(reader: Reader, version: number): Promise<Policy> {
  const [row] = await readVersions(reader, version + 1, 1);
  if (row?.version !== version) throw new Problem("not_found", `This project's policy has no version ${version}.`);
  return policyOf(row);
}

/** Whoever goes back for a version's rules does not expect calls to stop being held. */
const goingBack = (past: Policy, current: Policy): WholePolicy =>
  wholePolicy({ ...past, pilot: past.pilot && current.pilot });

export async function getVersion(ctx: Ctx, version: number): Promise<PastPolicy> {
  const current = await getPolicy(ctx);
  const policy = await findVersion(ctx, version);
  return {
    policy,
    current_version: current.version,
    changes: describeChanges(current, { ...goingBack(policy, current), version }),
    pilot_stays_off: Boolean(policy.pilot && !current.pilot),
  };
}

/** Saves an earlier version again, as a new one. */
export function restoreVersion(ctx: Ctx, version: number, { replaces }: RestoreInput): Promise<Policy> {
  return changePolicy(
    ctx,
    async (current, { db }) => ({
      ...goingBack(await findVersion({ db, actor: ctx.actor }, version), current),
      version: replaces,
    }),
    { type: "restored", version },
  );
}

/** Unlike a PUT, it returns each setting that is left out to its default. */
export function pushPolicy(ctx: Ctx, { policy, replaces, source }: PushInput): Promise<Policy> {
  return changePolicy(ctx, () => ({ ...wholePolicy(policy), version: replaces }), { type: "pushed", ...source });
}
