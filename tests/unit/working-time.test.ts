import fc from "fast-check";
import { expect, test } from "vitest";
import { SILENCE_MS, workingMs } from "@/lib/rules/budgets/working-time";

const MINUTE = 60_000;
const time = fc.integer({ min: 0, max: 60 }).map((minutes) => minutes * MINUTE);
const spans = fc.array(fc.record({ from: time, to: fc.oneof(time, fc.constant(Number.POSITIVE_INFINITY)) }), {
  maxLength: 4,
});
const activities = fc.record({ steps: spans, waits: spans, signs: fc.array(time) });

test("working time is the minutes with an open step, a recent sign and no wait, wherever it is summed up", () => {
  fc.assert(
    fc.property(activities, time, (activity, split) => {
      const covers = (all, at) => all.some(({ from, to }) => from <= at && at < to);
      const worked = Array.from({ length: 60 }, (_, minute) => minute * MINUTE).filter(
        (at) =>
          covers(activity.steps, at) &&
          !covers(activity.waits, at) &&
          activity.signs.some((sign) => sign <= at && at < sign + SILENCE_MS),
      );
      const inParts =
        workingMs({ from: 0, to: split }, activity) + workingMs({ from: split, to: 60 * MINUTE }, activity);
      expect(inParts).toBe(worked.length * MINUTE);
    }),
  );
});
