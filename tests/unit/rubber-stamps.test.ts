import fc from "fast-check";
import { expect, test } from "vitest";
import { share } from "@/components/insights/words";
import { suggestRules } from "@/lib/rules/insights/rubber-stamps";

const SCOPE = { key: "push", words: "push to docs" };
const cards = (count, more = {}) =>
  Array.from({ length: count }, (_, id) => ({
    id,
    result: "approved",
    edited: false,
    seconds: 5,
    fingerprint: "same",
    offer: [SCOPE],
    ...more,
  }));

test.each([
  ["ten quick approvals", cards(10), 1],
  ["nine", cards(9), 0],
  ["slow approvals", cards(10, { seconds: 31 }), 0],
  ["one refusal in nineteen", [...cards(1, { result: "refused" }), ...cards(18)], 0],
  ["one refusal in twenty", [...cards(1, { result: "refused" }), ...cards(19)], 1],
  ["two edits in twenty", [...cards(2, { edited: true }), ...cards(18)], 0],
  ["refusals of late, after a long run of approvals", [...cards(6, { result: "refused" }), ...cards(900)], 0],
  [
    "refusals of the same call on cards with no offer",
    [...cards(2, { result: "refused", offer: [] }), ...cards(18)],
    0,
  ],
  ["cards that offered no grant", cards(50, { offer: [] }), 0],
])("after %s", (_, decided, suggested) => expect(suggestRules(decided, [])).toHaveLength(suggested));

test("a share reads as all or none only when it is", () => {
  fc.assert(
    fc.property(fc.nat(3), fc.nat(100_000), (few, many) => {
      fc.pre(few + many > 0);
      expect([share(many, few + many) === "100%", share(few, few + many) === "0%"]).toEqual([few === 0, few === 0]);
    }),
  );
});
