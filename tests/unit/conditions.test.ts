import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { PolicyInput, Rule } from "@/lib/contract/policy";
import { siteOf } from "@/lib/rules/calls/site";
import { Matcher } from "@/lib/rules/policy/match";
import { rulesConcerning } from "@/lib/rules/policy/rule-index";
import { assess, routeAlone } from "@/lib/rules/recovery/assess";
import { parseExact } from "@/lib/text/json";
import { CHANGES, READS, RISKY, SITE } from "../support/commands";
import { blocksOf } from "../support/manual";

function routed(given, args, more = {}) {
  const rules = given.map((rule) => Rule.parse(rule));
  const call = { tool: "refund", args: typeof args === "string" ? parseExact(args) : args, ...more };
  return routeAlone(assess(call, { ...SITE, agent: "support", rules }), rules);
}
const rule = (effect, ...when) => ({
  effect,
  tool: "refund",
  when: when.map(([arg, op, value]) => ({ arg, op, value })),
});
const allows = (args, ...when) => routed([rule("allow", ...when)], args).verdict.route === "allow";
const denies = (args, ...when) => routed([rule("deny", ...when)], args).verdict.route === "deny";

describe("a condition", () => {
  test.each([
    ['{"a":50}', ["a", "lte", 50], true, true],
    ['{"a":50.000000000000000001}', ["a", "lte", 50], false, false],
    ['{"a":"49.99"}', ["a", "lt", "50"], true, true],
    ['{"a":5e1}', ["a", "eq", "50.0"], true, true],
    ['{"a":9007199254740993}', ["a", "eq", "9007199254740992"], false, false],
    ['{"a":"4,800"}', ["a", "lte", 50], false, true],
    ['{"a":" 5"}', ["a", "lte", 50], false, true],
    ['{"a":{"value":5}}', ["a", "lte", 50], false, true],
    ['{"a":true}', ["a", "gt", 0], false, true],
    ['{"a":1e999999999}', ["a", "lte", 50], false, true],
    ["{}", ["a", "gt", 1000], false, true],
    ['{"a":null}', ["a", "lte", 50], false, true],
    ["{}", ["a", "ne", "x"], false, false],
    ["{}", ["constructor", "not_in", ["x"]], false, false],
    ['{"a":-90000}', ["a", "lte", 50], false, true],
    ['{"a":-5}', ["a", "gte", -10], true, true],
    ['{"a":[]}', ["a.*", "lte", 50], false, false],
    ['{"a":[{"b":1},{"b":2}]}', ["a.*.b", "lte", 50], true, true],
    ['{"a":[{"b":1},{"b":60}]}', ["a.*.b", "lte", 50], false, true],
    ['{"a":[1,60]}', ["a", "gt", 50], false, true],
    ['{"a":"EUR"}', ["a", "in", ["EUR", "USD"]], true, true],
    ['{"a":"eur"}', ["a", "in", ["EUR"]], false, false],
    ['{"a":"true"}', ["a", "eq", true], false, true],
    ['{"a":"A-3"}', ["a", "matches", "^A-\\d+$"], true, true],
    ['{"a":"A-3\\nB"}', ["a", "matches", "^A-\\d+$"], false, false],
  ])("on %s with %j: allows %s, denies %s", (args, condition, allowed, denied) => {
    expect([allows(args, condition), denies(args, condition)]).toEqual([allowed, denied]);
  });

  test.each([
    ["ann@example.com", true],
    ["Ann <ann@EXAMPLE.com>, bob@eu.example.com", true],
    ["ann@example.com; bob@example.com", true],
    ["https://shop.example.com/a?b=c", true],
    ["ann@example.com, bob@other.test", false],
    ['"ann@example.com" <bob@other.test>', false],
    ["ann@example.com.other.test", false],
    ["ann@notexample.com", false],
    ["ann%other.test@example.com", false],
    ["ann@example.com\nBcc: bob@other.test", false],
    ["https://example.com@other.test/", false],
    ["https://example.com\\@other.test/", false],
    ["ann", false],
    ["", false],
  ])("takes %j to be inside example.com: %s", (to, inside) => {
    expect(allows({ to }, ["to", "domain_in", ["example.com"]])).toBe(inside);
    expect(denies({ to }, ["to", "domain_not_in", ["example.com"]])).toBe(!inside);
  });

  test("compares whole numbers of any size as BigInt does", () => {
    const big = fc.bigInt({ min: 0n, max: 10n ** 30n });
    fc.assert(
      fc.property(big, fc.bigInt({ min: -2n, max: 2n }), (bound, step) => {
        fc.pre(bound + step >= 0n);
        expect(allows(`{"a":${bound + step}}`, ["a", "lte", `${bound}`])).toBe(step <= 0n);
      }),
    );
  });

  test("that lets an allow rule match never lets the deny rule with its opposite match, whatever the argument", () => {
    const opposites = fc.constantFrom(
      ["lte", "gt", 50],
      ["eq", "ne", 1],
      ["in", "not_in", ["a", 2]],
      ["matches", "not_matches", "a|1"],
      ["domain_in", "domain_not_in", ["com"]],
    );
    const values = fc.oneof(fc.jsonValue(), fc.nat(60), fc.emailAddress(), fc.array(fc.nat(60)));
    fc.assert(
      fc.property(opposites, values, ([op, opposite, value], a) => {
        expect(allows({ a }, ["a", op, value]) && denies({ a }, ["a", opposite, value])).toBe(false);
      }),
      { numRuns: 500 },
    );
  });

  test("takes an argument that would cost too much to compare as in doubt", () => {
    const { verdict, consent } = routed([rule("allow", ["a", "matches", "(a+)+$"])], { a: "a".repeat(2_000_000) });
    expect([verdict.route, consent.findings[0].sentence]).toEqual(["review", expect.stringContaining("too long")]);
  });

  test.each([
    [["a", "gt", "1,000"], "no separator"],
    [["a", "matches", "(?=x)"], "lookaround"],
    [["a", "domain_in", "@example.com"], "Expected a domain"],
    [["a..b", "eq", 1], "Name an argument"],
    [["a", "over", 1], "op is one of"],
  ])("%j is refused with its cause", (condition, cause) => {
    expect(Rule.safeParse(rule("ask", condition)).error.issues[0].message).toContain(cause);
  });
});

test("neither a hint nor a harmless name makes a tool routine that a conditional allow rule names", () => {
  const rules = [{ ...rule("allow", ["amount", "lte", 50]), tool: "get_refund" }];
  const reasonOf = (amount) => routed(rules, { amount }, { tool: "get_refund", read_only: true }).verdict.reason;
  expect([reasonOf(50), reasonOf(51)]).toEqual(["routine", "no_rule_allows"]);
});

test("the manual's example does what it says", () => {
  const { rules } = PolicyInput.parse(JSON.parse(blocksOf("docs/conditions.md")[0].text));
  const reasonOf = (args, tool = "refund") => routed(rules, args, { tool }).verdict.reason;
  expect([20, 120, 4800].map((amount) => reasonOf({ amount }))).toEqual(["routine", "no_rule_allows", "rule"]);
  expect(["a@example.com", "a@other.test"].map((to) => reasonOf({ to }, "send_email"))).toEqual([
    "routine",
    "no_rule_allows",
  ]);
});

test("the index of a policy leaves out no rule that applies", () => {
  const commands = [READS, CHANGES, ...Object.values(RISKY)].flat();
  const patterns = commands.flatMap((command) => {
    const [program, next = ""] = command.split(" ");
    return [command, program, `${program} ${next} *`, `/usr/bin/${program} *`, `*${next}*`];
  });
  const ruleOf = fc.record({
    effect: fc.constantFrom("allow", "ask", "deny"),
    tool: fc.constantFrom(undefined, "Bash", "shell", "b*", "refund"),
  });
  fc.assert(
    fc.property(fc.nat(commands.length - 1), fc.array(ruleOf, { minLength: 15, maxLength: 15 }), (at, bases) => {
      const rules = bases.map((base, index) => ({ ...base, command: patterns[(at * 5 + index) % patterns.length] }));
      const call = { tool: "Bash", args: { command: commands[at] } };
      const { parts } = assess(call, { ...SITE, agent: "", rules }).classing;
      const matcher = new Matcher({ ...call, agent: "", site: siteOf(SITE) }, parts);
      const applies = (each) => matcher.applies(each);
      expect(rulesConcerning(rules, "Bash", parts).filter(applies)).toEqual(rules.filter(applies));
    }),
    { numRuns: 600 },
  );
});
