import fc from "fast-check";
import { expect, test } from "vitest";
import { approvalUnder, countVotes, isIn, unmetQuorums } from "@/lib/rules/reviews/approvers";
import { describeQuorums } from "@/lib/wording/approvers";

const TEAMS = ["finance", "legal", "ops"];
const rule = fc.record(
  { approvers: fc.subarray(TEAMS, { minLength: 1 }), approvals: fc.integer({ min: 1, max: 3 }) },
  { requiredKeys: [] },
);
const rules = fc.array(rule, { maxLength: 3 });
const voters = fc.array(fc.record({ teams: fc.subarray(TEAMS) }), { minLength: 1, maxLength: 5 });

test("nothing is missing exactly when every rule has its approvals, from people who may approve", () => {
  fc.assert(
    fc.property(rules, rules, fc.constantFrom(1, 2), voters, (proposed, edited, leastPeople, all) => {
      const approval = approvalUnder({ proposed, edited }, leastPeople);
      fc.pre(approval !== null);
      const counted = all.filter((voter) => isIn(voter, approval.restrictedTo));
      const isSatisfied = [...proposed, ...edited, { approvals: leastPeople }].every(
        ({ approvers, approvals = 1 }) =>
          counted.filter(({ teams }) => !approvers || teams.some((team) => approvers.includes(team))).length >=
          approvals,
      );
      expect(unmetQuorums(countVotes(approval, counted)).length === 0).toBe(isSatisfied);
    }),
    { numRuns: 500 },
  );
});

test.each([
  [[{ approvers: ["finance"] }, { approvers: ["legal"] }], "finance and legal"],
  [[{ approvers: ["finance", "legal"] }, { approvers: ["finance"] }], "finance"],
  [[{ approvers: ["finance", "legal"], approvals: 2 }, { approvers: ["ops"] }], "2 from finance or legal, and for ops"],
  [[{ approvals: 3 }], "3 supervisors"],
])("%j waits for %s", (proposed, words) => {
  expect(describeQuorums(approvalUnder({ proposed, edited: [] }, 1).quorums)).toBe(words);
});
