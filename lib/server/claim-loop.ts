import { runtime } from "./runtime";

const AT_ONCE = 8;

/** Background work from rows. `wake` claims as many as there is room for, and works on each without waiting for the others. */
export function createClaimLoop<Row>(
  claim: (room: number) => Promise<Row[]>,
  work: (row: Row) => Promise<void>,
  onError: (error: unknown) => void,
) {
  const busy = new Set<Promise<void>>();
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
    while (wanted && busy.size < AT_ONCE && !runtime().closing.aborted) {
      wanted = false;
      for (const row of await claim(AT_ONCE - busy.size).catch(claimNothing)) {
        const job: Promise<void> = work(row)
          .catch(onError)
          .finally(() => busy.delete(job) && void wake());
        busy.add(job);
      }
    }
    claiming = false;
  }

  return { wake, idle: () => Promise.all(busy) };
}
