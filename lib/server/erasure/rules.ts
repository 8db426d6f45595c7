import { and, desc, eq, lt, sql } from "drizzle-orm";
import { events, grants } from "@/db/schema";
import { digest } from "@/lib/server/base/tokens";
import type { ActorTx, Tx } from "@/lib/server/base/transaction";
import { eraseScopesFromHistory, scopesInHistory } from "@/lib/server/policy/history";
import { dropScopedRules } from "@/lib/server/policy/manage";
import { stringifyExact } from "@/lib/text/json";

type Scope = { key: string; words: string };

/** A rule does not say where its words came from, but another grant of the same scope, or its age, shows that it is no copy. */
async function hasAnotherSource(tx: Tx, projectPk: number, scope: Scope, proposedAt: Date): Promise<boolean> {
  const sameKey = sql`starts_with(${grants.scope}, ${stringifyExact({ key: scope.key }).slice(0, -1)})`;
  if (await tx.db.$count(grants, and(eq(grants.projectPk, projectPk), sameKey))) return true;
  const [policyThen] = await tx.db
    .select({ data: events.data })
    .from(events)
    .where(
      and(
        eq(events.projectPk, projectPk),
        eq(events.type, "policy.changed"),
        lt(events.createdAt, proposedAt),
        sql`strpos(${events.data}, '"rules":') > 0`,
      ),
    )
    .orderBy(desc(events.pk))
    .limit(1);
  return stringifyExact(policyThen?.data.rules).includes(digest(scope));
}

/** A standing rule holds a call's words, whether it was made from a grant or from a suggestion. Call this once the calls' own grants are erased. */
export async function eraseRulesMadeFrom(tx: ActorTx, offered: { scope: Scope; createdAt: Date }[]): Promise<void> {
  const offeredKeys = offered.map(({ scope }) => scope.key);
  const inRules = new Set([
    ...tx.actor.project.policy.rules.map(({ scope }) => scope?.key),
    ...(await scopesInHistory(tx, offeredKeys)),
  ]);
  const copies = [];
  for (const { scope, createdAt } of offered) {
    if (inRules.has(scope.key) && !(await hasAnotherSource(tx, tx.actor.project.pk, scope, createdAt)))
      copies.push(scope.key);
  }
  await dropScopedRules(tx, copies);
  await eraseScopesFromHistory(tx, copies);
}
