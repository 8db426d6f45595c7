import type { ReviewSummary } from "@/lib/contract/reviews";

/** One reading of a list from the server. */
export type Reading = {
  items: ReviewSummary[];
  /** There is no further page. */
  complete: boolean;
  /** The newest waiting reviews, for a waiting list whose arrivals may sort beyond the pages that are loaded. */
  newest?: ReviewSummary[];
  /** Floods are left out, so a row that is not in this reading may still be waiting. */
  grouped?: boolean;
};

export type Steady = {
  reading: Reading;
  rows: ReviewSummary[];
  /** Reviews that have arrived, and that wait for the person to ask for them. */
  held: ReadonlySet<string>;
  /** When the newest review that the rows account for was opened. Unknown until `newest` has been read. */
  knownUntil: string | undefined;
};

type View = { waiting: boolean; personName: string };

const idsOf = (reviews: ReviewSummary[]) => new Set(reviews.map(({ id }) => id));

const latestOf = (reviews: ReviewSummary[]) =>
  reviews
    .map(({ created_at }) => created_at)
    .sort()
    .at(-1) ?? "";

function knownBy({ items, complete, newest }: Reading): string | undefined {
  if (complete) return latestOf(items);
  return newest && latestOf(newest);
}

/** Every review of a reading, each once, in the list's order as far as it is loaded. */
export function everythingIn({ items, newest = [] }: Reading): ReviewSummary[] {
  const loaded = idsOf(items);
  return [...items, ...newest.filter(({ id }) => !loaded.has(id)).reverse()];
}

export const firstRows = (reading: Reading): Steady => ({
  reading,
  rows: reading.items,
  held: new Set(),
  knownUntil: knownBy(reading),
});

/** Takes in a new reading without moving a row. Older reviews that come into reach join the end; arrivals are held. */
export function advance(before: Steady, reading: Reading, { waiting, personName }: View): Steady {
  const shown = idsOf(before.rows);
  const loaded = idsOf(reading.items);
  const knownUntil = before.knownUntil ?? knownBy(reading);
  // With nothing left to work on, there is nothing to disturb.
  if (((waiting && !reading.grouped) || shown.size === 0) && !everythingIn(reading).some(({ id }) => shown.has(id)))
    return { ...firstRows(reading), rows: [...before.rows, ...reading.items] };

  const readBefore = idsOf(before.reading.items);
  const lastReadBefore = reading.items.findLastIndex(({ id }) => readBefore.has(id));
  const held = new Set(before.held);
  const own: ReviewSummary[] = [];
  const older: ReviewSummary[] = [];
  everythingIn(reading).forEach((review, index) => {
    if (shown.has(review.id) || held.has(review.id)) return;
    const inKnownStretch =
      loaded.has(review.id) && (before.reading.complete || index < lastReadBefore || (!waiting && lastReadBefore < 0));
    const openedSince = waiting && knownUntil !== undefined && review.created_at > knownUntil;
    if (!inKnownStretch && !openedSince) {
      if (loaded.has(review.id)) older.push(review);
    } else if (review.decision?.decided_by.name === personName) own.push(review);
    else held.add(review.id);
  });
  return { reading, rows: [...own, ...before.rows, ...older], held, knownUntil };
}

export const arrivalsOf = ({ reading, held }: Steady) => everythingIn(reading).filter(({ id }) => held.has(id));

/** An arrival that sorts beyond the loaded pages is shown after them. */
export function withArrivals(steady: Steady): Steady {
  const wanted = new Set([...idsOf(steady.reading.items), ...idsOf(steady.rows), ...steady.held]);
  return { ...firstRows(steady.reading), rows: everythingIn(steady.reading).filter(({ id }) => wanted.has(id)) };
}
