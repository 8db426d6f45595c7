import fc from "fast-check";
import { expect, test } from "vitest";
import { failuresIn } from "@/cli/policy/test";
import { PolicyInput } from "@/lib/contract/policy";
import { readPolicyFile } from "@/lib/formats/policy-file/read";
import { updatePolicyFile, writePolicyFile } from "@/lib/formats/policy-file/write";
import { wholePolicy } from "@/lib/rules/policy/whole-policy";
import { assess, routeAlone } from "@/lib/rules/recovery/assess";
import { blocksOf } from "../support/manual";

const MANUAL = blocksOf("docs/policy-in-git.md").find(({ language }) => language === "yaml").text;
const read = (text) => readPolicyFile(text, "p.yaml");
const policyOf = (fields, version = 7) => ({ ...wholePolicy(PolicyInput.parse(fields)), version });
const update = (text, fields) => updatePolicyFile(text, "p.yaml", policyOf(fields), "default");

test("the manual's examples pass", () => {
  expect(read(MANUAL).examples).toHaveLength(5);
  expect(failuresIn(read(MANUAL))).toEqual([]);
});

test.each([
  ["value: 50 }", "value: 49.99 }", /^p.yaml:21:43: refund .*expected route allow, but got review.*49.99/],
  [
    "approvers: [finance]\n",
    "approvers: [legal]\n",
    /^p.yaml:23:.*\[finance\], but got \[legal\].*rule at p.yaml:11:5/,
  ],
  ["risk: high\n", "risk: low\n", /^p.yaml:23:.*expected risk high, but got medium/],
  ["max: 30", "max: 29", /^p.yaml:27:.*The 31st .*\(call 30 of 30\)/],
  ["after_seconds: 3600", "after_seconds: 3599", /^p.yaml:29:/],
  ["risk: high }", "approvals: 2 }", /^p.yaml:23:.*expected approvals 2, but got 1/],
])("with %j changed to %j, the failing example's line is named", (from, to, failure) => {
  expect(failuresIn(read(MANUAL.replace(from, to)))).toEqual([expect.stringMatching(failure)]);
});

test("who may approve and who may own keys survive a write and an update", () => {
  const fields = { reviewers: "owner", viewer_keys: true };
  const written = writePolicyFile(policyOf(fields), "default");
  for (const text of [written, update(MANUAL, fields)]) expect(read(text).policy).toMatchObject(fields);
  expect(wholePolicy(read(update(written, {})).policy)).toMatchObject({ reviewers: "anyone", viewer_keys: false });
});

test("an example's numbers are exact", () => {
  const text = `rules: [{ effect: allow, tool: pay, when: [{ arg: n, op: lte, value: 9007199254740993 }] }]
examples:
  - { tool: pay, args: { n: 9007199254740993 }, route: allow }
  - { tool: pay, args: { n: 9007199254740993.01 }, route: ask }`;
  expect(failuresIn(read(text))).toEqual([]);
});

test.each([
  ["", "1:1: Expected the fields"],
  ["rules: []\nrules: []", "2:1: This key appears twice"],
  ["rules: []\n---\nrules: []", "2:1: A second document"],
  ["rules:\n\t- effect: ask", "2:1: Tabs"],
  ["diffs:\u00a0true\nrules: []", '1:1: Expected "name: value", with an ordinary space'],
  ["diffs: true\nrule: []", "2:1: rule: Unknown field"],
  ["rules:\n  - effect: ask\n    tool: a\n    aprovers: [b]", "4:5: aprovers: Unknown field"],
  ["rules:\n  - tool: a", "2:5: effect: "],
  ["rules:\n  - effect: ask\n    tool: *", "3:11: Put quotes"],
  ["rules:\n  - effect: ask\n    path: *.sql", "3:11: There is no anchor"],
  ["rules:\n  - effect: ask\n    command: !x y", "3:14: Put quotes"],
  ["rules: &a [*a]", "1:12: This alias holds itself"],
  [
    "rules:\n  - effect: ask\n    when:\n      - { arg: a, op: matches, value: '(' }",
    "4:32: value: Expected a regular",
  ],
  ["rules:\n  - effect: ask\n    when:\n      - { arg: a, op: gt, value: 1,000 }", "4:36: 000: Unknown field"],
  ["examples:\n  - calls:\n      - { tool: a, route: alow }", "3:20: route: This must be one of"],
  ["examples:\n  - { route: allow }", "2:5: examples: An example needs a tool"],
])("%j is refused at %s", (text, fault) => expect(() => read(text)).toThrow(`p.yaml:${fault}`));

test("an update keeps comments and examples, also around a rule that changed", () => {
  const text = `# The shop
diffs: false # for now
rules:
  # Small ones
  - effect: allow
    tool: pay
    when:
      - { arg: n, op: lte, value: 50 } # agreed in May
  # Obsolete
  - { effect: deny, tool: wire }
  # Never
  - { effect: deny, tool: drop }
examples:
  # Exact
  - { tool: pay, args: { n: 9007199254740993, zip: 01234, x: 1.10, none: null }, route: ask }
`;
  const pay = { effect: "allow", tool: "pay", when: [{ arg: "n", op: "lte", value: 60 }] };
  expect(update(text, { two_person: "always", rules: [{ effect: "deny", tool: "drop" }, pay] })).toBe(`# The shop

project: default
version: 7
diffs: true # for now
two_person: always
rules:
  # Never
  - { effect: deny, tool: drop }
  # Small ones
  - effect: allow
    tool: pay
    when:
      - { arg: n, op: lte, value: 60 } # agreed in May
${text.slice(text.indexOf("examples:"))}`);
});

test("a new version alone changes nothing else in the file", () => {
  const text = MANUAL.replace("[finance]", "[  finance]");
  expect(update(text, read(text).policy)).toBe(text.replace("version: 0", "version: 7"));
});

const words = fc.oneof(
  fc.constantFrom("true", "null", "50", "1e3", "*", "a: b", "#x", "a\nb", "0x1F", "a, b", "~"),
  fc.string({ minLength: 1, unit: "binary" }).map((text) => `x${text}x`),
);
const value = fc.oneof(words, fc.boolean(), fc.integer(), fc.constantFrom(0.1, 1e21, 1e-7, "9007199254740993"));
const condition = fc.record({ arg: fc.constant("a"), op: fc.constantFrom("eq", "in"), value });
const rule = fc.record(
  {
    effect: fc.constant("ask"),
    tool: fc.constantFrom("a", "*"),
    note: words,
    when: fc.array(condition, { maxLength: 2 }),
    approvers: fc.constantFrom(["a"], ["a", "no"]),
  },
  { requiredKeys: ["effect", "tool"] },
);
const fields = fc.record(
  {
    rules: fc.array(rule, { maxLength: 3 }),
    diffs: fc.boolean(),
    deadlines: fc.constantFrom({ tool: 5 }, { step: 9 }),
  },
  { requiredKeys: [] },
);

const SHARING = `rules:
  - &first { effect: ask, tool: a, approvers: &team [a] }
  - { <<: *first, tool: "*" }
  - { effect: ask, tool: a, note: n, approvers: *team }
deadlines:
examples:
  - { tool: a, args: { empty: , list: *team }, route: ask, approvers: *team }
`;

test("whatever a file held, it holds the policy after an update", () => {
  const others = fc.constantFrom(SHARING, MANUAL, '{"rules": [{"effect": "ask", "tool": "a"}]}', "rules:\n");
  const written = fields.map((old) => writePolicyFile(policyOf(old, 1), "old"));
  fc.assert(
    fc.property(fc.oneof(written, others), fields, (text, next) => {
      const { policy, examples, project } = read(update(text, next));
      expect({ ...wholePolicy(policy), version: policy.version }).toEqual(policyOf(next));
      expect([project, examples]).toEqual(["default", read(text).examples]);
    }),
    { seed: 16, numRuns: Number(process.env.FUZZ_RUNS ?? 200) },
  );
});

test.each([
  ["holdpoint policy push policy.yaml", "review"],
  ["npx holdpoint policy push --force policy.yaml", "review"],
  ["holdpoint policy pull", "review"],
  ["holdpoint policy test policy.yaml", "allow"],
])("an agent's %s takes the route %s, although a rule allows everything", (command, route) => {
  const rules = [{ effect: "allow", tool: "Bash" }];
  const assessment = assess({ tool: "Bash", args: { command } }, { agent: "", rules });
  expect(routeAlone(assessment, rules).verdict.route).toBe(route);
});

test("a JSON file stays JSON, with its examples and every digit", () => {
  const example = '{"tool": "refund", "args": {"amount": 9007199254740993}, "route": "review"}';
  const rules = [{ effect: "deny", command: "terraform destroy" }];
  const text = update(`{"rules": [], "pilot": true, "examples": [${example}]}`, { rules });
  expect(JSON.parse(text)).toMatchObject({ project: "default", version: 7, rules, examples: [{ tool: "refund" }] });
  expect(text).toContain("9007199254740993");
  expect(wholePolicy(read(text).policy)).toEqual(wholePolicy(policyOf({ rules })));
});
