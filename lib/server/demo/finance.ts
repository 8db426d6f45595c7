// The team and the rule that the refund scene needs. They only tighten the policy, and only for the demo's own agent.
import { DEMO_SUPPORT_AGENT } from "@/lib/contract/demo";
import { Rule } from "@/lib/contract/policy";
import type { Ctx } from "@/lib/server/base/ctx";
import { changePolicy } from "@/lib/server/policy/manage";
import { listTeams, putTeam, removeTeam } from "@/lib/server/teams/manage";

const TEAM = "Demo finance";

const RULE = Rule.parse({
  effect: "ask",
  tool: "refund",
  agent: DEMO_SUPPORT_AGENT,
  when: [{ arg: "amount", op: "gt", value: 1000 }],
  approvers: [TEAM],
});

const isDemoRule = ({ agent }: Rule) => agent === DEMO_SUPPORT_AGENT;
const findTeam = async (ctx: Ctx) => (await listTeams(ctx)).items.find(({ name }) => name === TEAM);

/** Whoever starts the demo joins the team, so that they can approve its refund. */
export async function addFinance(ctx: Ctx): Promise<void> {
  const { approvers = [] } = (await findTeam(ctx)) ?? {};
  await putTeam(ctx, TEAM, { members: [...approvers.map(({ id }) => id), ctx.actor.id], groups: [] });
  if (ctx.actor.project.policy.rules.some(isDemoRule)) return;
  await changePolicy(ctx, (policy) => ({
    ...policy,
    rules: [...policy.rules.filter((rule) => !isDemoRule(rule)), RULE],
  }));
}

export async function removeFinance(ctx: Ctx): Promise<void> {
  if (ctx.actor.project.policy.rules.some(isDemoRule))
    await changePolicy(ctx, (policy) => ({ ...policy, rules: policy.rules.filter((rule) => !isDemoRule(rule)) }));
  if (await findTeam(ctx)) await removeTeam(ctx, TEAM);
}
