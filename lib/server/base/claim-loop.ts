import type { Services } from "./ctx";
import { reportBackgroundError } from "./errors";

type Job<Row> = {
  claim(room: number, underWay: Row[]): Promise<Row[]>;
  work(row: Row): Promise<void>;
  atOnce?: number;
};

/**
 * Background work from rows. `wake` claims as many as there is room for, and works on each without waiting for the
 * others. `claim` is also told which rows are under way, so that it can share the room out.
 */
export function createClaimLoop<Row>(ctx: Services, { claim, work, atOnce = 8 }: Job<Row>) {
  const onError = (error: unknown) => reportBackgroundError(ctx, error);
  const busy = new Map<Promise<void>, Row>();
  let claiming = false;
  let wanted = false;

  const claimNothing = (error: unknown): Row[] => {
    onError(error);
    return [];
  };

  async function wake(): Promise<void> {
    wanted = true;
    if (claiming) return;
    claiming = true;
    while (wanted && busy.size < atOnce && !ctx.closing.aborted) {
      wanted = false;
      for (const row of await claim(atOnce - busy.size, [...busy.values()]).catch(claimNothing)) {
        const job: Promise<void> = work(row)
          .catch(onError)
          .finally(() => busy.delete(job) && void wake());
        busy.set(job, row);
      }
    }
    claiming = false;
  }

  return { wake, idle: () => Promise.all(busy.keys()) };
}
