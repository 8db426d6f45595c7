import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { mergePolicies } from "@/components/policy/merge";
import { toFields, toRule } from "@/components/policy/rule-fields";
import { problemsOf } from "@/components/policy/rule-problems";
import { STARTING_POINTS } from "@/components/policy/starting-points";
import { type Policy, Rule, ruleKey } from "@/lib/contract/policy";
import { warningsFor } from "@/lib/rules/policy/warnings";
import { assess, routeAlone } from "@/lib/rules/recovery/assess";
import { describeChanges } from "@/lib/wording/policy-changes";

describe("the form", () => {
  const typed = (op, value: string) => toRule({ effect: "deny", when: [{ arg: "a", op, value }] });

  test("gives back every value that it was given", () => {
    const text = fc.oneof(fc.string(), fc.constantFrom("true", "5", '"', '"a"', " a", "a\nb", "a\r", "a, b", "007"));
    const scalar = fc.oneof(text, fc.boolean(), fc.integer(), fc.constantFrom(0.1, 1e21));
    const condition = fc.oneof(
      fc.record({ arg: fc.constant("a"), op: fc.constant("eq"), value: scalar }),
      fc.record({ arg: fc.constant("a"), op: fc.constant("in"), value: fc.array(scalar, { minLength: 1 }) }),
    );
    const limit = fc.record({ max: fc.nat(), window_seconds: fc.integer({ min: 1, max: 31_622_400 }) });
    fc.assert(
      fc.property(fc.array(condition, { minLength: 1 }), limit, (when, limit) => {
        const rule = Rule.parse({ effect: "allow", when, limit });
        expect(ruleKey(toRule(toFields(rule)))).toBe(ruleKey(rule));
      }),
      { seed: 1 },
    );
  });

  test("rounds no number", () => {
    const values = ["50", "9007199254740993", "0.10000000000000000001"].map(
      (text) => typed("gt", text).when?.[0]?.value,
    );
    expect(values).toEqual([50, "9007199254740993", "0.10000000000000000001"]);
  });

  test.each([
    ["gt", "1,000", /no separator or unit/],
    ["gt", "", /Expected a number/],
    ["matches", "(?=a)", /without lookaround/],
    ["domain_in", "a@example.com", /Expected a domain/],
    ["in", " ", /Give 1 to/],
  ])("says what is wrong with %s %j", (op, value, message) => {
    expect(problemsOf(typed(op, value))).toEqual([
      { path: expect.stringMatching(/^when\.0\.value/), message: expect.stringMatching(message) },
    ]);
  });

  test("leaves out the fields of another effect", () => {
    const fields = toFields({ effect: "ask", tool: "refund", approvers: ["finance"], risk: "high" });
    expect(toRule({ ...fields, effect: "deny" })).toEqual({ effect: "deny", tool: "refund" });
  });
});

describe("two admins", () => {
  const policy = (tools: string, more: Partial<Policy> = {}): Policy => ({
    ...{ least_mode: "supervised", deadlines: {}, two_person: "never", bar_on_behalf_of: false, version: 1 },
    rules: [...tools].map((tool) => ({ effect: "ask", tool })),
    ...more,
  });

  test.each([
    ["both add", "ab", "abx", "aby", "abxy"],
    ["both add the same", "a", "ax", "ax", "ax"],
    ["each removes one", "abc", "bc", "ab", "b"],
    ["both remove one of two alike", "aa", "a", "a", "a"],
    ["both edit one rule", "abc", "axc", "ayc", "axyc"],
    ["one edits what the other removes", "ab", "xb", "b", "xb"],
  ])("%s", (_, base, mine, theirs, merged) => {
    const { rules } = mergePolicies({ base: policy(base), mine: policy(mine), theirs: policy(theirs, { version: 2 }) });
    expect(rules.map(({ tool }) => tool).join("")).toBe(merged);
  });

  test("keep each other's settings", () => {
    const base = policy("", { deadlines: { step: 60, plan: 60 } });
    const mine: Policy = { ...base, two_person: "always", deadlines: { step: undefined, plan: 60, tool: 300 } };
    const theirs: Policy = { ...base, version: 2, diffs: false, deadlines: { step: 60, gate: 120 } };
    expect(mergePolicies({ base, mine, theirs })).toEqual(
      policy("", { version: 2, two_person: "always", diffs: false, deadlines: { tool: 300, gate: 120 } }),
    );
  });

  test("are told of a change far down a list", () => {
    const listing = (last: string) =>
      policy("", { rules: [{ effect: "deny", when: [{ arg: "to", op: "in", value: [..."abcdef", last] }] }] });
    expect(describeChanges(listing("old"), listing("new")).join()).toMatch(/Removes.*old.*Adds.*new/);
  });
});

describe("starting points", () => {
  const rulesOf = (name: keyof typeof STARTING_POINTS) =>
    STARTING_POINTS[name].rules({
      tool: name === "mail" ? "send_email" : "refund",
      amount: "amount",
      domain: "shop.example",
    });

  test.each(["coding", "payments", "mail"] as const)("%s is valid", (name) => {
    expect([...rulesOf(name).flatMap(problemsOf), ...warningsFor(rulesOf(name))]).toEqual([]);
  });

  test.each<[keyof typeof STARTING_POINTS, string, object, string]>([
    ["coding", "Bash", { command: "git push origin agent/tax" }, "allow routine"],
    ["coding", "Bash", { command: "git push origin HEAD:main" }, "review rule"],
    ["coding", "Bash", { command: "git push -f origin agent/tax" }, "deny rule"],
    ["coding", "Bash", { command: "git push --force-with-lease" }, "deny rule"],
    ["coding", "Read", { file_path: "/shop/web/.env" }, "deny rule"],
    ["coding", "Bash", { command: "cat .env.example && npm test" }, "allow routine"],
    ["payments", "refund", { amount: 50 }, "allow routine"],
    ["payments", "refund", { amount: 120 }, "review no_rule_allows"],
    ["payments", "refund", { amount: -20 }, "review no_rule_allows"],
    ["payments", "refund", { amount: "1000.01" }, "review rule"],
    ["payments", "refund", {}, "review rule"],
    ["mail", "send_email", { to: "ops@shop.example" }, "allow routine"],
    ["mail", "send_email", { to: ["ops@shop.example", "a@other.example"] }, "review rule"],
    ["mail", "send_email", { to: "ops@shop.example", bcc: "a@other.example" }, "review rule"],
    ["mail", "send_email", { to: "ops@shop.example", cc: [] }, "allow routine"],
  ])("%s: %s %j", (name, tool, args, expected) => {
    const rules = rulesOf(name);
    const { verdict } = routeAlone(
      assess({ tool, args }, { agent: "", workspace: "/shop", cwd: "/shop", rules }),
      rules,
    );
    expect(`${verdict.route} ${verdict.reason}`).toBe(expected);
  });
});
