import fc from "fast-check";
import { expect, test } from "vitest";
import { advance, arrivalsOf, firstRows } from "@/components/queue/steady-rows";
import { createNoticeBudget } from "@/lib/client/notice-budget";
import { findFloods } from "@/lib/rules/reviews/floods";

const part = fc.record({
  key: fc.constantFrom("k", "l"),
  agent: fc.constantFrom(..."abcdef"),
  flooding: fc.boolean(),
  count: fc.integer({ min: 31, max: 70 }),
});

test("groups count truly, share no review, and are never the whole list", () => {
  fc.assert(
    fc.property(fc.array(part, { maxLength: 12 }), (parts) => {
      const all = parts.map(({ flooding, ...rest }, index) => ({
        ...rest,
        risk: "low",
        run: flooding ? `r${index}` : null,
      }));
      const inside = (group) =>
        all.filter((one) => ["key", "agent", "run"].every((by) => [null, one[by]].includes(group[by])));
      const groups = findFloods(all);
      for (const group of groups) {
        expect(group.count).toBe(inside(group).reduce((sum, { count }) => sum + count, 0));
        expect(inside(group).length).toBeLessThan(all.length);
      }
      expect(new Set(groups.flatMap(inside)).size).toBe(groups.flatMap(inside).length);
    }),
    { seed: 1 },
  );
});

test("a review that arrives behind a flood is counted as new", () => {
  const reading = (id, grouped) => ({ items: [{ id, created_at: id }], complete: true, grouped });
  const steady = advance(firstRows(reading("1", false)), reading("2", true), { waiting: true, personName: "P" });
  expect([steady.rows, arrivalsOf(steady)]).toMatchObject([[{ id: "1" }], [{ id: "2" }]]);
});

test("a runaway agent uses up only its own browser notifications, and summaries are a minute apart", () => {
  const budget = createNoticeBudget();
  expect(Array.from({ length: 500 }, (_, at) => budget.allowsReview("runaway", at)).filter(Boolean)).toHaveLength(3);
  expect([budget.allowsReview("calm", 600), budget.allowsReview("runaway", 61_000)]).toEqual([true, true]);
  expect([budget.bookSummary(0), budget.bookSummary(1_000)]).toEqual([0, 59_000]);
});
