import { expect, test } from "vitest";
import { Rule } from "@/lib/contract/policy";
import { rulePhrases, ruleSentence } from "@/lib/wording/rule-sentence";

const over = (value: unknown) => [{ arg: "amount", op: "gt", value }];

test.each<[string, object]>([
  [
    "Ask finance when refund has amount over 1,000",
    { effect: "ask", tool: "refund", when: over(1000), approvers: ["finance"] },
  ],
  [
    "Ask 2 people from finance or legal before wire, as high risk",
    { effect: "ask", tool: "wire", approvers: ["finance", "legal"], approvals: 2, risk: "high" },
  ],
  [
    "Ask a person when mail has “to” outside the domain a.example",
    { effect: "ask", tool: "mail", when: [{ arg: "to", op: "domain_not_in", value: "a.example" }] },
  ],
  ["Ask a person before any call on the path db/**", { effect: "ask", path: "db/**" }],
  ["Deny any call with amount over 9,007,199,254,740,993.10", { effect: "deny", when: over("9007199254740993.10") }],
  [
    "Allow the command git push in Bash by the agent ci",
    { effect: "allow", tool: "Bash", command: "git push", agent: "ci" },
  ],
  [
    "Allow refund, up to 30 calls in 1 hour",
    { effect: "allow", tool: "refund", limit: { max: 30, window_seconds: 3600 } },
  ],
  [
    "Allow refund, up to a total amount of 5,000 in 90 minutes for each customer.id",
    { effect: "allow", tool: "refund", limit: { max: 5000, sum: "amount", per: "customer.id", window_seconds: 5400 } },
  ],
  [
    "Deny ship with zip among 10001, 2, 3, 4, 5 and 2 more",
    { effect: "deny", tool: "ship", when: [{ arg: "zip", op: "in", value: [10001, 2, 3, 4, 5, 6, 7] }] },
  ],
])("%s", (sentence, rule) => {
  expect(ruleSentence(Rule.parse(rule))).toBe(sentence);
});

test("what the author chose is set apart", () => {
  const phrases = rulePhrases(Rule.parse({ effect: "ask", tool: "refund", when: over(1000), approvers: ["finance"] }));
  const values = phrases.flatMap((phrase) => (typeof phrase === "string" ? [] : phrase.value));
  expect(values).toEqual(["finance", "refund", "amount", "1,000"]);
});
