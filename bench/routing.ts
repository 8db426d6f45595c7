// How the pure routing of a call grows with the number of rules, where those are about different tools and programs.
import type { Rule } from "@/lib/contract/policy";
import { assess, routeAlone } from "@/lib/rules/recovery/assess";
import { CHANGES, CHECKS, READS, RISKY, SITE } from "../tests/support/commands";
import { median, show } from "./measure";

const ROUNDS = 21;

const ruleAt = (index: number): Rule =>
  index % 2 === 0
    ? { effect: "allow", tool: `tool${index}`, when: [{ arg: "amount", op: "lte", value: 50 }] }
    : { effect: index % 4 === 1 ? "ask" : "deny", command: `program${index} * --force` };

const CALLS = {
  "a shell command": [READS, CHECKS, CHANGES, ...Object.values(RISKY)]
    .flat()
    .map((command) => ({ tool: "Bash", args: { command } })),
  "a business call": Array.from({ length: 500 }, (_, index) => ({
    tool: `tool${index % 10}`,
    args: { order: `A-${index}`, amount: index % 100 },
  })),
};

function microsecondsEach(calls: { tool: string; args: unknown }[], rules: Rule[]): number {
  const began = performance.now();
  for (const call of calls) routeAlone(assess(call, { ...SITE, agent: "", rules }), rules);
  return ((performance.now() - began) * 1_000) / calls.length;
}

export function routing(): void {
  const policies = [10, 1_000].map((length) => Array.from({ length }, (_, index) => ruleAt(index)));
  for (const [what, calls] of Object.entries(CALLS)) {
    const rounds = Array.from({ length: ROUNDS }, () => policies.map((rules) => microsecondsEach(calls, rules)));
    const [few = 0, many = 0] = policies.map((_, index) => median(rounds.map((round) => round[index])));
    const growth = many / few;
    show(`Routing ${what}, 1,000 rules`, `${many.toFixed(0)} µs`, `2× ten rules: ${growth.toFixed(2)}×`, growth <= 2);
  }
}
