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

/** An agent may save a snapshot after every step, and every prompt starts an episode. These fold with the steps around them. */
const isRoutine = ({ type, detail }: Moment) =>
  type === "snapshot.saved" || (type === "episode.started" && detail === "user_message");

function showsProblem({ type, detail, data, calls, review }: Moment): boolean {
  if (calls) return calls.failed_call_count + calls.unpermitted_count > 0;
  if (review) return review.outcome !== "proceed";
  if (type === "run.ended") return detail === "failed" || detail === "stopped";
  return type === "episode.stopped" || Boolean(data?.contradicts);
}

type View = { problemsOnly: boolean; isUnfolded(position: number): boolean };

/** The whole run as a list of entries, in which each clean stretch is one entry. */
export function layOutTimeline(states: readonly AttemptState[], moments: readonly Moment[], view: View): Entry[] {
  const entries: Entry[] = [];
  let stretch: Entry[] = [];
  let nextMoment = 0;

  function endStretch() {
    const positions = stretch.flatMap((entry) => (entry.type === "attempt" ? entry.position : []));
    if (positions.length < SHORTEST_FOLD) entries.push(...stretch);
    else entries.push({ type: "fold", from: positions[0] ?? 0, to: positions.at(-1) ?? 0 });
    stretch = [];
  }
  function add(entry: Entry, folds: boolean) {
    if (!folds) endStretch();
    (folds ? stretch : entries).push(entry);
  }
  function addMoments(after: number) {
    for (let moment = moments[nextMoment]; moment && moment.after <= after; moment = moments[++nextMoment])
      if (!view.problemsOnly || showsProblem(moment))
        add({ type: "moment", moment }, stretch.length > 0 && isRoutine(moment));
  }

  addMoments(0);
  for (const [index, state] of states.entries()) {
    const position = index + 1;
    const folds = isQuiet(state) && states.length > SHORT_RUN && position < states.length && !view.isUnfolded(position);
    if (!view.problemsOnly || isProblem(state)) add({ type: "attempt", position, state }, folds);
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
