/** The highest priority goes first, and among equals the oldest, which has the lowest `pk`. */
export type Queued = { pk: number; priority: number };

/**
 * The new priorities that put the instruction at `from` directly ahead of the one at `to`, and leave the others in their
 * order. `queue` is in order. Priorities only rise, and by as little as they can.
 */
export function prioritiesToMove<Item extends Queued>(queue: readonly Item[], from: number, to: number): Item[] {
  const [moved, passed] = [queue[from], queue[to]];
  if (!moved || !passed || from <= to) return [];
  const raised: Item[] = [];
  let behind: Queued = passed;
  for (const item of [moved, ...queue.slice(0, to).reverse()]) {
    const least = behind.priority + (item.pk < behind.pk ? 0 : 1);
    if (item.priority >= least) break;
    behind = { pk: item.pk, priority: least };
    raised.push({ ...item, priority: least });
  }
  return raised;
}
