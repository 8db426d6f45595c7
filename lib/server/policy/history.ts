import { and, desc, eq, sql } from "drizzle-orm";
import { events, policyVersions, type projects } from "@/db/schema";
import type { VersionOrigin } from "@/lib/contract/policy-versions";
import type { ActorTx, Tx } from "@/lib/server/base/transaction";
import { stringifyExact } from "@/lib/text/json";

type ProjectRow = typeof projects.$inferSelect;
export type VersionRow = typeof policyVersions.$inferSelect;

const contentOf = ({ pk, policyVersion, leastMode, policy }: ProjectRow) => ({
  projectPk: pk,
  version: policyVersion,
  leastMode,
  policy,
});

/** The project's current version. If it was made before versions were kept, the audit log says by whom. */
export async function currentVersion(db: Tx["db"], project: ProjectRow): Promise<VersionRow> {
  const [kept] = await db
    .select()
    .from(policyVersions)
    .where(and(eq(policyVersions.projectPk, project.pk), eq(policyVersions.version, project.policyVersion)));
  if (kept) return kept;
  const [event] = await db
    .select({ madeById: events.actorId, madeBy: events.actorName, createdAt: events.createdAt })
    .from(events)
    .where(and(eq(events.projectPk, project.pk), eq(events.type, "policy.changed")))
    .orderBy(desc(events.pk))
    .limit(1);
  const unchanged = { madeById: null, madeBy: null, createdAt: project.createdAt };
  return { ...contentOf(project), origin: { type: "start" }, ...((project.policyVersion > 0 && event) || unchanged) };
}

/** Call it with the project's row locked, for every change of its policy. */
export async function keepVersion(
  { db, actor }: ActorTx,
  { before, after, origin }: { before: ProjectRow; after: ProjectRow; origin: VersionOrigin },
): Promise<void> {
  await db
    .insert(policyVersions)
    .values(await currentVersion(db, before))
    .onConflictDoNothing();
  await db.insert(policyVersions).values({ ...contentOf(after), origin, madeById: actor.id, madeBy: actor.name });
}

const holds = (quotedKey: unknown) => sql`strpos(${policyVersions.policy}, ${quotedKey}) > 0`;

/** Those of these scopes for which some version has a rule. */
export async function scopesInHistory({ db, actor }: ActorTx, scopeKeys: string[]): Promise<string[]> {
  if (scopeKeys.length === 0) return [];
  const quotedKeys = JSON.stringify([...new Set(scopeKeys)].map((key) => stringifyExact(key)));
  const found = await db.execute<{ quoted: string }>(sql`
    select quoted from json_array_elements_text(${quotedKeys}::text::json) quoted
    where exists (select from ${policyVersions} where ${eq(policyVersions.projectPk, actor.project.pk)} and ${holds(sql`quoted`)})`);
  return found.map(({ quoted }) => JSON.parse(quoted));
}

/** Takes the rules for these scopes out of every version, so that going back cannot show or revive them. */
export async function eraseScopesFromHistory({ db, actor }: ActorTx, scopeKeys: string[]): Promise<void> {
  const ofProject = eq(policyVersions.projectPk, actor.project.pk);
  for (const key of new Set(scopeKeys)) {
    const holding = await db
      .select()
      .from(policyVersions)
      .where(and(ofProject, holds(stringifyExact(key))));
    for (const { version, policy } of holding) {
      await db
        .update(policyVersions)
        .set({ policy: { ...policy, rules: policy.rules.filter(({ scope }) => scope?.key !== key) } })
        .where(and(ofProject, eq(policyVersions.version, version)));
    }
  }
}
