import { eq } from "drizzle-orm";
import { projects } from "@/db/schema";
import { type Policy, type PolicyInput, ruleKey } from "@/lib/contract/policy";
import type { VersionOrigin } from "@/lib/contract/policy-versions";
import { Problem } from "@/lib/contract/problem";
import { withoutEmpty } from "@/lib/rules/budgets/standing";
import { firstLostSafeguard } from "@/lib/rules/policy/unseen-loss";
import { warningsFor } from "@/lib/rules/policy/warnings";
import { withoutDefaults } from "@/lib/rules/steps/triggers";
import { type Actor, requireRole } from "@/lib/server/base/actor";
import type { Ctx } from "@/lib/server/base/ctx";
import { only } from "@/lib/server/base/queries";
import { digest } from "@/lib/server/base/tokens";
import type { ActorTx } from "@/lib/server/base/transaction";
import { type Tx, transact } from "@/lib/server/base/transaction";
import { revokeViewersKeys } from "@/lib/server/people/role-changes";
import { reviseApprovals } from "@/lib/server/reviews/revise-approvals";
import { PILOT_WARNING } from "@/lib/wording/pilot";
import { keepVersion } from "./history";
import { findWarnings } from "./warnings";

type PolicyColumns = Pick<typeof projects.$inferSelect, "leastMode" | "policy" | "policyVersion">;

export function toPolicy({ leastMode, policy, policyVersion }: PolicyColumns): Policy {
  const { two_person = "never", bar_on_behalf_of = false } = policy;
  return { least_mode: leastMode, ...policy, two_person, bar_on_behalf_of, version: policyVersion };
}

async function withWarnings(ctx: Ctx, policy: Policy, more: Policy["warnings"] = []): Promise<Policy> {
  const warnings = [...(await findWarnings(ctx, policy)), ...more];
  return warnings.length > 0 ? { ...policy, warnings } : policy;
}

export const selectProject = (db: Tx["db"], actor: Actor) =>
  db.select().from(projects).where(eq(projects.pk, actor.project.pk));

export async function getPolicy(ctx: Ctx): Promise<Policy> {
  requireRole(ctx.actor, "viewer");
  return withWarnings(ctx, toPolicy(only(await selectProject(ctx.db, ctx.actor))));
}

function originForLog(origin: VersionOrigin): object {
  if (origin.type === "restored") return { cause: origin.type, restored_version: origin.version };
  return origin.type === "pushed" ? { cause: origin.type, commit: origin.commit } : {};
}

export async function changePolicy(
  ctx: Ctx,
  change: (current: Policy, tx: Tx) => PolicyInput | Promise<PolicyInput>,
  origin: VersionOrigin = { type: "saved" },
): Promise<Policy> {
  const { actor } = ctx;
  requireRole(actor, "admin");
  const changed = await transact(ctx, async (tx) => {
    const before = only(await selectProject(tx.db, actor).for("no key update"));
    const current = toPolicy(before);
    const {
      least_mode: leastMode,
      rules,
      deadlines = {},
      version = current.version,
      two_person,
      bar_on_behalf_of,
      reviewers = current.reviewers,
      viewer_keys = current.viewer_keys,
      triggers = current.triggers,
      diffs = current.diffs,
      pilot,
      offline = current.offline,
      budgets = current.budgets,
    } = await change(current, tx);
    if (version !== current.version)
      throw new Problem("conflict", "Someone else changed the policy meanwhile. Read it again, and redo your change.");
    const changes = {
      leastMode,
      policy: {
        rules,
        deadlines,
        two_person,
        bar_on_behalf_of,
        reviewers: reviewers === "owner" ? reviewers : undefined,
        viewer_keys: viewer_keys || undefined,
        triggers: withoutDefaults(triggers),
        diffs: diffs === false ? diffs : undefined,
        pilot: (pilot ?? current.pilot) || undefined,
        offline: offline === "routine" ? offline : undefined,
        budgets: withoutEmpty(budgets),
      },
      policyVersion: version + 1,
    };
    const after = only(await tx.db.update(projects).set(changes).where(eq(projects.pk, actor.project.pk)).returning());
    await keepVersion(tx, { before, after, origin });
    const saved = toPolicy(after);
    if (current.viewer_keys && !saved.viewer_keys) await revokeViewersKeys(tx, actor, actor.project.pk);
    // A scope is made of an agent's words, which the log could never erase.
    const logged = saved.rules.map(({ scope, ...rule }) => ({ ...rule, scope_digest: scope && digest(scope) }));
    const data = { ...saved, rules: logged, ...originForLog(origin) };
    tx.record({ type: "policy.changed", by: actor, projectPk: actor.project.pk, data });
    if (saved.pilot !== current.pilot)
      tx.record({
        type: saved.pilot ? "pilot.started" : "pilot.ended",
        by: actor,
        projectPk: actor.project.pk,
        data: {},
      });
    if (saved.offline !== current.offline)
      tx.record({ type: "offline.changed", by: actor, projectPk: actor.project.pk, data: { offline } });
    return saved;
  });
  await reviseApprovals(ctx, actor.project.pk);
  return withWarnings(ctx, changed, changed.pilot ? [{ rule: null, field: "pilot", message: PILOT_WARNING }] : []);
}

/** Replaces the whole policy. Runs that are under way come under it with their next call. */
export function putPolicy(ctx: Ctx, input: PolicyInput): Promise<Policy> {
  return changePolicy(ctx, (current) => {
    // A script that was written before rules had these fields would remove them without knowing.
    const lost = input.version === undefined ? firstLostSafeguard(current.rules, input.rules) : undefined;
    if (lost === undefined) return input;
    throw new Problem(
      "conflict",
      `This would remove or change rule ${lost + 1}, which has a condition, a limit, approvers or a risk. If you mean to, read the policy and send its version.`,
    );
  });
}

/** Leaves the rest of the policy as it is, whoever has changed it meanwhile. */
export const setPilot = (ctx: Ctx, pilot: boolean): Promise<Policy> =>
  changePolicy(ctx, (current) => ({ ...current, pilot }));

/**
 * For the editor, which refuses a rule that can never match. The API only warns, as scripts have always sent such rules.
 * One that is already stored passes, so that it stands in the way of no other change.
 */
export function requireMatchable(actor: Actor, input: PolicyInput): PolicyInput {
  requireRole(actor, "admin");
  const stored = new Set(actor.project.policy.rules.map(ruleKey));
  const isStored = input.rules.map((rule) => stored.has(ruleKey(rule)));
  const errors = warningsFor(input.rules)
    .filter(({ rule }) => !isStored[rule])
    .map(({ rule, field, message }) => ({ path: `rules.${rule}.${field}`, message }));
  if (errors.length > 0) throw new Problem("invalid", errors.map(({ message }) => message).join(" "), { errors });
  return input;
}

/** Removes the standing rules that allow these scopes. */
export async function dropScopedRules(tx: ActorTx, scopeKeys: string[]): Promise<void> {
  const { actor } = tx;
  if (scopeKeys.length === 0) return;
  const before = only(await selectProject(tx.db, actor).for("no key update"));
  const { policy, policyVersion } = before;
  const rules = policy.rules.filter(({ scope }) => !scope || !scopeKeys.includes(scope.key));
  if (rules.length === policy.rules.length) return;
  const version = policyVersion + 1;
  const changes = { policy: { ...policy, rules }, policyVersion: version };
  await tx.db.update(projects).set(changes).where(eq(projects.pk, actor.project.pk));
  await keepVersion(tx, { before, after: { ...before, ...changes }, origin: { type: "erasure" } });
  tx.record({ type: "policy.changed", by: actor, projectPk: actor.project.pk, data: { version, cause: "erasure" } });
}
