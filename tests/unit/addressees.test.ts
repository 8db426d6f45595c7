import fc from "fast-check";
import { expect, test } from "vitest";
import { addresseesUnder, whomToTell } from "@/lib/rules/reviews/addressees";
import { findMentions, mentionBeingTyped } from "@/lib/text/mentions";

const IDS = ["a", "b", "c", "d"];
const someone = fc.option(fc.constantFrom(...IDS, "gone"));
const teams = fc.subarray(["finance", "legal"]);

const addressing = fc
  .record({
    traits: fc.tuple(...IDS.map(() => fc.record({ teams, away: fc.boolean() }))),
    approverIds: fc.subarray(IDS),
    voterIds: fc.subarray(IDS),
    awaited: fc.array(fc.record({ teams, approvals: fc.constant(2), missing: fc.constantFrom(1, 2) }), {
      maxLength: 2,
    }),
    assigneeId: someone,
    ownerId: someone,
    passedOn: fc.constantFrom(null, "waited"),
  })
  .map(({ traits, approverIds, ...facts }) => {
    const deciders = IDS.map((id, index) => ({ id, name: id, email: null, ...traits[index] }));
    return { ...facts, deciders, approvers: deciders.filter(({ id }) => approverIds.includes(id)) };
  });

test("someone always hears of a review, and passing it on takes it from nobody", () => {
  fc.assert(
    fc.property(addressing, (facts) => {
      const now = addresseesUnder(facts);
      expect(whomToTell(now)).not.toEqual([]);
      expect(addresseesUnder({ ...facts, passedOn: "waited" }).people).toEqual(expect.arrayContaining(now.people));
    }),
    { seed: 1, numRuns: 500 },
  );
});

const PEOPLE = ["Ann", "Ann Lee", "Bo (ops)", "Cy One", "Cy Two"].map((name) => ({ id: name, name }));

test.each([
  ["@ann lee, and @ANN.", ["Ann Lee", "Ann"]],
  ["@Ann Leeds", ["Ann"]],
  ["@Bo (ops) or @bo", ["Bo (ops)", "Bo (ops)"]],
  ["@Cy, @Anna, me@ann.example, @", []],
])("%s mentions %j", (text, ids) => {
  expect(findMentions(text, PEOPLE).flatMap((mention) => mention.ids)).toEqual(ids);
});

test("a mention that is being typed is no e-mail address", () => {
  expect(["ask @Ann L", "@", "me@ann"].map(mentionBeingTyped)).toEqual(["Ann L", "", undefined]);
});
