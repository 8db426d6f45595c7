import fc from "fast-check";
import { expect, test } from "vitest";
import { afterKey, isMeantFor, isStray, NO_TYPING, PAUSE_MS } from "@/lib/client/typing";

const type = (...keys) =>
  keys.reduce(
    (typing, key) => afterKey(typing, { ...key, at: Math.max(typing.lastKeyAt, 0) + (key.after ?? 100) }),
    NO_TYPING,
  );

test("typing that began anywhere else never reaches a card, until a pause", () => {
  const starts = fc.constantFrom(
    { seenCard: "a" },
    { seenCard: "a", field: "of_card" },
    { seenCard: "b", field: "other" },
    {},
  );
  const keys = fc.record({
    character: fc.constantFrom(..."jk123e+ x", undefined),
    seenCard: fc.constantFrom("a", "b", undefined),
    after: fc.integer({ min: 0, max: PAUSE_MS }),
  });
  fc.assert(
    fc.property(starts, fc.array(keys), (start, rest) => {
      const typed = [{ ...start, character: "r" }, ...rest];
      expect(isMeantFor(type(...typed), "b")).toBe(false);
      expect(isMeantFor(type(...typed, { character: "2", seenCard: "b", after: PAUSE_MS + 1 }), "b")).toBe(true);
    }),
  );
});

test("a shortcut that is pressed too early does not block the next key", () => {
  expect(isMeantFor(type({ character: "1" }, { character: "1", seenCard: "b" }), "b")).toBe(true);
});

test("the rest of a sentence whose field has gone is stray, but a shortcut after a search is not", () => {
  const k = { character: "k", seenCard: "a" };
  expect(isStray(type({ ...k, field: "of_card" }, { ...k, fieldGone: true }), "a")).toBe(true);
  expect(isStray(type({ ...k, field: "other" }, k), "a")).toBe(false);
});
