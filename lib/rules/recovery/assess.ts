import type { Rule } from "@/lib/contract/policy";
import { type Call, classCall } from "@/lib/rules/calls/class-call";
import { fingerprintOf } from "@/lib/rules/calls/operation";
import { type Surroundings, siteOf } from "@/lib/rules/calls/site";
import { overruling, weighConsent } from "@/lib/rules/policy/consent";
import type { HeldGrant } from "@/lib/rules/policy/held-grants";
import { Tally } from "@/lib/rules/policy/tally";
import { type Circumstances, countsTowardsLimits, routeProposal } from "./route";
import { Recovery } from "./state";

export type Context = Surroundings & { agent: string; rules: readonly Rule[] };

/** All that can be known of a call from the call alone. `weigh` takes the grants, which are worth loading only if it asks. */
export function assess(call: Call, context: Context, fingerprint = fingerprintOf(call.tool, call.args)) {
  const classing = classCall(call, context);
  const subject = { tool: call.tool, args: call.args, agent: context.agent, site: siteOf(context) };
  return {
    classing,
    fingerprint,
    weigh: (grants: readonly HeldGrant[] = [], rules = context.rules) => weighConsent(classing, subject, rules, grants),
    overruling: (scopeKey: string) => overruling(classing, subject, context.rules, scopeKey),
  };
}
export type Assessment = ReturnType<typeof assess>;

export const ORDINARY_RUN: Circumstances = {
  run: { ended: false, paused: false, mode: "supervised" },
  stopCardExpired: false,
  hasModel: false,
};

/** The route in a supervised run in which nothing has happened yet. Calls that share a `tally` share their limits. */
export function routeAlone(
  { classing, fingerprint, weigh }: Assessment,
  rules: readonly Rule[],
  { tally = new Tally(), at, grants = [] }: { tally?: Tally; at?: Date; grants?: readonly HeldGrant[] } = {},
) {
  const consent = tally.weigh(weigh(grants, rules), at);
  const verdict = routeProposal(new Recovery(), { taskId: "", fingerprint, classing, consent }, ORDINARY_RUN);
  if (countsTowardsLimits(verdict)) tally.count(consent, at);
  return { consent, verdict };
}

/** The rule that gave a call its route, if one did. */
export function decidingRule({ verdict, consent }: ReturnType<typeof routeAlone>): Rule | undefined {
  const exceeded = consent.limits[consent.totals.findIndex(({ over }) => over)]?.rule;
  return consent.denying ?? consent.asking ?? exceeded ?? (verdict.route === "allow" ? consent.allowing : undefined);
}
