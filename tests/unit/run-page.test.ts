import fc from "fast-check";
import { expect, test } from "vitest";
import { layOutConversation, MAX_FOLDED_READS } from "@/lib/server/timeline/lay-out-conversation";
import { firstWords, titleOf } from "@/lib/text/title";

test.each([
  ["\n## Fix the **tax** test\n\nIt fails.", "Fix the tax test"],
  ["Implement the following plan:\n\n# Add `--json`\n\n## Context", "Implement the following plan: Add --json"],
  ["Implement the following plan: # Add tabs ## Context The user", "Implement the following plan: Add tabs"],
  ["---\n- [ ] Read [the docs](https://example.com/a) *first*", "Read the docs first"],
  ["```sh\nnpm test\n```", "npm test"],
  ["Lint **/*.ts and src/__init__.py, 2 * 3 * 4, issue # 5", "Lint **/*.ts and src/__init__.py, 2 * 3 * 4, issue # 5"],
  ["https://example.com/7\nFind the cause\nThen stop", "https://example.com/7 Find the cause"],
  [
    `Hi. Find out why the build is slow, e.g. the cache. Then ${"go on ".repeat(20)}`,
    "Hi. Find out why the build is slow, e.g. the cache.",
  ],
  ["***", "***"],
])("the title of %j is %j", (text, title) => expect(titleOf(text)).toBe(title));

test("first words run on past a heading", () => {
  expect(firstWords("## Done\n\nAll **12** tests pass.\n- `a.ts`\n- b.ts")).toBe(
    "Done · All 12 tests pass. a.ts · b.ts",
  );
});

test("a title is one bounded line, and is empty only if the text is", () => {
  const marks = fc.string({ unit: fc.constantFrom(..."#*`-[]():> \na\u0000"), maxLength: 600, size: "max" });
  fc.assert(
    fc.property(marks, (text) => {
      expect(titleOf(text)).toMatch(/^\P{Cc}{0,200}$/u);
      if (text.includes("a")) expect(titleOf(text)).not.toBe("");
    }),
  );
});

const STEPS = [1, 2].map((n) => ({ pk: n, position: n, startedAt: n * 100, reportedAt: n * 100 + 99 }));
const someCalls = fc
  .array(
    fc.record({
      attemptPk: fc.constantFrom(null, 1, 1, 2),
      afterPosition: fc.nat(3),
      folds: fc.oneof({ arbitrary: fc.constant(true), weight: 8 }, fc.constant(false)),
      task: fc.constantFrom("root", "root", "root", "a", "b"),
    }),
    { maxLength: 200, size: "max" },
  )
  .map((calls) =>
    calls.map((call, at) => ({ ...call, id: `c${at}`, at, subAgent: call.task === "root" ? null : "Explore" })),
  );

test("a conversation holds every call and moment once, under its own sub-agent, and folds only reads", () => {
  fc.assert(
    fc.property(someCalls, fc.nat(400), (calls, time) => {
      const slots = layOutConversation({ steps: STEPS, calls, moments: [{ at: new Date(time).toISOString() }] });
      const listed = slots.flatMap((slot) => slot.calls ?? []);
      expect(listed.toSorted((a, b) => a.at - b.at)).toEqual(calls);
      expect(slots.filter(({ type }) => type === "moment")).toHaveLength(1);
      const own = (list) => list.filter(({ attemptPk, task }) => attemptPk === 1 && task === "root");
      expect(own(listed)).toEqual(own(calls));
      let named: string;
      for (const slot of slots) {
        if (slot.type === "sub_agent") named = slot.first.task;
        if (slot.type !== "calls") continue;
        expect(slot.calls.every(({ task }) => task === (slot.nested ? named : "root"))).toBe(true);
        expect(slot.calls.length).toBeLessThanOrEqual(slot.calls.every(({ folds }) => folds) ? MAX_FOLDED_READS : 1);
      }
    }),
  );
});
