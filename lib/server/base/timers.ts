import { setTimeout as sleep } from "node:timers/promises";

/** Runs `work` until `signal` aborts, never two at a time. */
export async function repeat(
  work: () => Promise<unknown>,
  pauseMs: number,
  signal: AbortSignal,
  onError: (error: unknown) => void,
): Promise<void> {
  while (await sleep(pauseMs, true, { signal }).catch(() => false)) await work().catch(onError);
}
