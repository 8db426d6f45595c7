import { ATTEMPT_STATES, type AttemptState, MARKS, type Moment } from "@/lib/contract/timeline";

export type Entry =
  | { type: "attempt"; position: number; state: AttemptState }
  | { type: "fold"; from: number; to: number }
  | { type: "moment"; moment: Moment };

const STATE_OF = new Map<string, AttemptState>(ATTEMPT_STATES.map((state) => [MARKS[state], state]));

export const statesOf = (marks: string) => [...marks].map((mark) => STATE_OF.get(mark) ?? "flagged");

const isQuiet = (state: AttemptState) => state === "clean" || state === "unconfirmed";

export const isProblem = (state: AttemptState) => !isQuiet(state) && state !== "running";

/** A short run is shown whole, and a few clean steps take no more room than their fold would. */
const SHORT_RUN = 60;
const SHORTEST_FOLD = 3;

type View = { problemsOnly: boolean; isUnfolded(position: number): boolean };

/** The whole run as a list of entries, in which each clean stretch is one entry. */
export function layOutTimeline(states: readonly AttemptState[], moments: readonly Moment[], view: View): Entry[] {
  const entries: Entry[] = [];
  let stretch: number[] = [];
  let nextMoment = 0;

  function endStretch() {
    const [from, to] = [stretch[0] ?? 0, stretch.at(-1) ?? 0];
    if (stretch.length >= SHORTEST_FOLD) entries.push({ type: "fold", from, to });
    else
      entries.push(
        ...stretch.map((position) => ({ type: "attempt", position, state: states[position - 1] ?? "clean" }) as const),
      );
    stretch = [];
  }
  function addMoments(after: number) {
    for (let moment = moments[nextMoment]; moment && moment.after <= after; moment = moments[++nextMoment]) {
      endStretch();
      entries.push({ type: "moment", moment });
    }
  }

  addMoments(0);
  for (const [index, state] of states.entries()) {
    const position = index + 1;
    const folds = isQuiet(state) && states.length > SHORT_RUN && position < states.length && !view.isUnfolded(position);
    if (!view.problemsOnly || isProblem(state)) {
      if (folds) stretch.push(position);
      else {
        endStretch();
        entries.push({ type: "attempt", position, state });
      }
    }
    addMoments(position);
  }
  endStretch();
  return entries;
}

/** [1, 2, 3, 40] as "1-3,40". */
export function asRanges(positions: readonly number[]): string {
  const ranges: [number, number][] = [];
  for (const position of positions) {
    const last = ranges.at(-1);
    if (last && last[1] === position - 1) last[1] = position;
    else ranges.push([position, position]);
  }
  return ranges.map(([from, to]) => (from === to ? from : `${from}-${to}`)).join(",");
}
