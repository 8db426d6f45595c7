import type { Policy } from "@/lib/contract/policy";
import type { Example, ExampleCall, Expectation } from "@/lib/contract/policy-file";
import { summariseCall } from "@/lib/rules/calls/summary";
import { assess, decidingRule, routeAlone } from "@/lib/rules/recovery/assess";
import { riskOfCard } from "@/lib/rules/recovery/describe";
import { approvalUnder, teamsOf } from "@/lib/rules/reviews/approvers";
import { approvalsRequired } from "@/lib/rules/reviews/votes";
import { ROUTE_REASON_TEXT } from "@/lib/wording/labels";
import { Tally } from "./tally";

type Tested = Pick<Policy, "rules" | "two_person">;

export type ExampleFailure = {
  /** Leads from the example to the expectation that was not met. */
  path: (string | number)[];
  message: string;
  /** The index of the rule that decided the call, if one did. */
  rule: number | undefined;
};

const EXPECTATIONS = ["route", "reason", "approvers", "approvals", "risk"] as const;

const callOf = ({ tool = "Bash", command, args = command === undefined ? {} : { command }, ...rest }: ExampleCall) => ({
  ...rest,
  tool,
  args,
});

function cardOf(policy: Tested, { consent, verdict }: ReturnType<typeof routeAlone>): Partial<Expectation> {
  if (verdict.route !== "review") return { approvers: [] };
  const risk = riskOfCard(consent);
  const leastPeople = approvalsRequired(policy, { kind: verdict.kind ?? "tool", risk });
  const quorums = approvalUnder({ proposed: consent.askingRules, edited: [] }, leastPeople)?.quorums ?? [];
  return {
    risk,
    approvers: teamsOf(quorums),
    approvals: Math.max(leastPeople, ...quorums.map(({ approvals }) => approvals)),
  };
}

const inWords = (value: Expectation[keyof Expectation]): string =>
  Array.isArray(value) ? `[${[...new Set(value)].sort().join(", ")}]` : String(value ?? "none");

function checkCall(
  policy: Tested,
  example: ExampleCall,
  moment: { tally: Tally; at: Date },
): ExampleFailure | undefined {
  const { rules } = policy;
  const { times = 1, cwd, agent = "" } = example;
  const call = callOf(example);
  const assessment = assess(call, { cwd, agent, rules });
  for (let time = 1; time <= times; time++) {
    const routed = routeAlone(assessment, rules, moment);
    const { consent, verdict } = routed;
    const actual = { route: verdict.route, reason: verdict.reason, ...cardOf(policy, routed) };
    const unmet = EXPECTATIONS.find((field) => example[field] && inWords(example[field]) !== inWords(actual[field]));
    if (!unmet) continue;
    const what = `${call.tool} ${summariseCall(call, cwd)}${times > 1 ? ` (call ${time} of ${times})` : ""}`;
    const findings = consent.findings.map(({ sentence }) => sentence).join("; ");
    const why = [ROUTE_REASON_TEXT[verdict.reason], findings].filter(Boolean).join(": ");
    const deciding = decidingRule(routed);
    return {
      path: [unmet],
      message: `${what}: expected ${unmet} ${inWords(example[unmet])}, but got ${inWords(actual[unmet])}. ${why}`,
      rule: deciding && rules.indexOf(deciding),
    };
  }
  return undefined;
}

/** Routes an example's calls as a supervised run would, with every limit unused, up to the first that fails. */
export function checkExample(policy: Tested, example: Example): ExampleFailure | undefined {
  const tally = new Tally();
  if (!("calls" in example)) return checkCall(policy, example, { tally, at: new Date(0) });
  let seconds = 0;
  for (const [index, call] of example.calls.entries()) {
    seconds += call.after_seconds ?? 0;
    const failure = checkCall(policy, call, { tally, at: new Date(seconds * 1_000) });
    if (failure) return { ...failure, path: ["calls", index, ...failure.path] };
  }
  return undefined;
}
