import fc from "fast-check";
import { expect, test } from "vitest";
import { median } from "@/lib/rules/insights/median";

test("the median is that of the sorted values, with or without repeats", () => {
  const values = fc.oneof(...[3, 1e9].map((most) => fc.array(fc.nat(most), { minLength: 1, size: "medium" })));
  fc.assert(
    fc.property(values, (some) => {
      const sorted = some.toSorted((a, b) => a - b);
      const middle = (some.length - 1) / 2;
      expect(median(some)).toBe((sorted[Math.floor(middle)] + sorted[Math.ceil(middle)]) / 2);
    }),
    { seed: 13, numRuns: 500 },
  );
  expect(median([])).toBeNull();
});
