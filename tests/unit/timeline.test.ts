import fc from "fast-check";
import { expect, test } from "vitest";
import { asRanges, layOutTimeline } from "@/components/run/layout-timeline";
import { ATTEMPT_STATES, Positions } from "@/lib/contract/timeline";

const states = fc.array(fc.oneof({ arbitrary: fc.constant("clean"), weight: 6 }, fc.constantFrom(...ATTEMPT_STATES)), {
  maxLength: 160,
  size: "max",
});
const range = (from, to) => Array.from({ length: to - from + 1 }, (_, index) => from + index);

test("the timeline holds every attempt once and in order, and folds only clean ones", () => {
  fc.assert(
    fc.property(states, fc.nat(160), (all, after) => {
      const moments = [{ after: Math.min(after, all.length) }];
      const entries = layOutTimeline(all, moments, { problemsOnly: false, isUnfolded: () => false });
      const folded = entries.flatMap((entry) => (entry.type === "fold" ? range(entry.from, entry.to) : []));
      const listed = entries.flatMap((entry) =>
        entry.type === "fold" ? range(entry.from, entry.to) : [entry.position ?? "moment"],
      );
      expect(listed).toEqual(range(1, all.length).toSpliced(moments[0].after, 0, "moment"));
      expect(folded.filter((position) => !["clean", "unconfirmed"].includes(all[position - 1]))).toEqual([]);
    }),
  );
});

test("the ranges that the browser asks for are the positions that the server reads", () => {
  fc.assert(
    fc.property(fc.subarray(range(1, 40), { minLength: 1 }), (positions) => {
      expect(Positions.parse(asRanges(positions)).flatMap(([from, to]) => range(from, to))).toEqual(positions);
    }),
  );
});

test("snapshots fold with the clean steps around them, and are no problems", () => {
  const all = range(1, 300).map((position) => (position === 280 ? "flagged" : "clean"));
  const moments = range(1, 300).map((after) => ({ after, type: after === 290 ? "episode.stopped" : "snapshot.saved" }));
  const laidOut = (problemsOnly) =>
    layOutTimeline(all, moments, { problemsOnly, isUnfolded: () => false }).map(
      (entry) => entry.position ?? entry.moment?.type ?? `${entry.from}-${entry.to}`,
    );
  expect(laidOut(true)).toEqual([280, "episode.stopped"]);
  const saved = "snapshot.saved";
  expect(laidOut(false)).toEqual(["1-279", 280, saved, "281-290", "episode.stopped", "291-299", 300, saved]);
});
