import type { Services } from "./ctx";
import { reportBackgroundError } from "./errors";

type Job<Row> = {
  lease(room: number, underWay: Row[]): Promise<Row[]>;
  work(row: Row): Promise<void>;
  atOnce?: number;
};

/**
 * Background work from rows. `wake` leases as many as there is room for, and works on each without waiting for the
 * others. `lease` is also told which rows are under way, so that it can share the room out.
 */
export function createLeaseLoop<Row>(ctx: Services, { lease, work, atOnce = 8 }: Job<Row>) {
  const onError = (error: unknown) => reportBackgroundError(ctx, error);
  const busy = new Map<Promise<void>, Row>();
  let leasing = false;
  let wanted = false;

  const leaseNothing = (error: unknown): Row[] => {
    onError(error);
    return [];
  };

  async function wake(): Promise<void> {
    wanted = true;
    if (leasing) return;
    leasing = true;
    while (wanted && busy.size < atOnce && !ctx.closing.aborted) {
      wanted = false;
      for (const row of await lease(atOnce - busy.size, [...busy.values()]).catch(leaseNothing)) {
        const job: Promise<void> = work(row)
          .catch(onError)
          .finally(() => busy.delete(job) && void wake());
        busy.set(job, row);
      }
    }
    leasing = false;
  }

  return { wake, idle: () => Promise.all(busy.keys()) };
}
