import fc from "fast-check";
import { expect, test } from "vitest";
import { prioritiesToMove } from "@/lib/rules/instruction-order";

const inOrder = (items) => items.toSorted((a, b) => b.priority - a.priority || a.pk - b.pk);

test("an instruction moves directly ahead of another, and no other changes its place", () =>
  fc.assert(
    fc.property(fc.array(fc.integer({ min: -2, max: 2 }), { minLength: 1 }), fc.nat(), fc.nat(), (priorities, a, b) => {
      const queue = inOrder(priorities.map((priority, pk) => ({ pk, priority })));
      const [from, to] = [a % queue.length, b % queue.length];
      const raised = prioritiesToMove(queue, from, to);
      const after = inOrder(queue.map((item) => raised.find(({ pk }) => pk === item.pk) ?? item));
      const wanted = from > to ? queue.toSpliced(from, 1).toSpliced(to, 0, queue[from]) : queue;
      expect(after.map(({ pk }) => pk)).toEqual(wanted.map(({ pk }) => pk));
    }),
  ));
