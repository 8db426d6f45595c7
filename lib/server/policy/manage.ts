import { eq } from "drizzle-orm";
import { projects } from "@/db/schema";
import type { Policy, PolicyInput } from "@/lib/contract/policy";
import { Problem } from "@/lib/contract/problem";
import { standsAsRule } from "@/lib/rules/policy/match";
import { type Actor, requireRole } from "@/lib/server/access/actor";
import { findGrant } from "@/lib/server/grants/manage";
import { only } from "@/lib/server/queries";
import { runtime } from "@/lib/server/runtime";
import { digest } from "@/lib/server/tokens";
import { type Tx, transact } from "@/lib/server/transaction";

function toPolicy({ leastMode, policy, policyVersion }: typeof projects.$inferSelect): Policy {
  return { least_mode: leastMode, two_person: "never", bar_on_behalf_of: false, ...policy, version: policyVersion };
}

const selectProject = (db: Tx["db"], actor: Actor) =>
  db.select().from(projects).where(eq(projects.pk, actor.project.pk));

export async function getPolicy(actor: Actor): Promise<Policy> {
  requireRole(actor, "viewer");
  return toPolicy(only(await selectProject(runtime().db, actor)));
}

async function changePolicy(
  actor: Actor,
  change: (current: Policy, tx: Tx) => PolicyInput | Promise<PolicyInput>,
): Promise<Policy> {
  requireRole(actor, "admin");
  return transact(async (tx) => {
    const current = toPolicy(only(await selectProject(tx.db, actor).for("no key update")));
    const {
      least_mode: leastMode,
      rules,
      deadlines = {},
      version = current.version,
      ...approvals
    } = await change(current, tx);
    if (version !== current.version)
      throw new Problem("conflict", "Someone else changed the policy meanwhile. Read it again, and redo your change.");
    const changes = { leastMode, policy: { rules, deadlines, ...approvals }, policyVersion: version + 1 };
    const saved = toPolicy(
      only(await tx.db.update(projects).set(changes).where(eq(projects.pk, actor.project.pk)).returning()),
    );
    // A scope is made of an agent's words, which the log could never erase.
    const logged = saved.rules.map(({ scope, ...rule }) => ({ ...rule, scope_digest: scope && digest(scope) }));
    tx.record({ type: "policy.changed", by: actor, projectPk: actor.project.pk, data: { ...saved, rules: logged } });
    return saved;
  });
}

/** Replaces the whole policy. Runs that are under way come under it with their next call. */
export const putPolicy = (actor: Actor, input: PolicyInput) => changePolicy(actor, () => input);

/** Makes a grant's scope a standing rule for every run of the project. */
export function adoptGrant(actor: Actor, grantId: string): Promise<Policy> {
  return changePolicy(actor, async (current, tx) => {
    const { scope } = (await findGrant(tx.db, actor, grantId)).grant;
    return standsAsRule(scope, current.rules)
      ? current
      : { ...current, rules: [...current.rules, { effect: "allow", scope }] };
  });
}

/** Removes the standing rules that allow these scopes. */
export async function dropScopedRules(tx: Tx, actor: Actor, scopeKeys: string[]): Promise<void> {
  if (scopeKeys.length === 0) return;
  const { policy, policyVersion } = only(await selectProject(tx.db, actor).for("no key update"));
  const rules = policy.rules.filter(({ scope }) => !scope || !scopeKeys.includes(scope.key));
  if (rules.length === policy.rules.length) return;
  const version = policyVersion + 1;
  await tx.db
    .update(projects)
    .set({ policy: { ...policy, rules }, policyVersion: version })
    .where(eq(projects.pk, actor.project.pk));
  tx.record({ type: "policy.changed", by: actor, projectPk: actor.project.pk, data: { version, cause: "erasure" } });
}
