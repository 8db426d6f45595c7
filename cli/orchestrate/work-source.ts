import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { say } from "@/cli/output";
import type { Context } from "@/sdk/context";
import { hasCode } from "@/sdk/errors";

const LEASE_SECONDS = 15;
const RENEW_EVERY_MS = 3_000;

/** One instruction to carry out. `confirm` makes sure that it is still wanted. `settle` says whether it is done; a queued one that is not goes back. */
export type Taken = { instruction: string; confirm(): Promise<unknown>; settle(done: boolean): Promise<void> };

export async function* givenInstructions(instructions: string[]): AsyncGenerator<Taken> {
  for (const instruction of instructions) yield { instruction, confirm: async () => {}, settle: async () => {} };
}

/**
 * Waits for the leases that a crash left behind, so that their instructions keep their place. A lease that gets renewed
 * belongs to a live worker.
 */
async function waitOutDeadLeases(context: Context, signal: AbortSignal): Promise<void> {
  const leases = async () =>
    (await context.queue.list({ signal })).items.flatMap(({ id, leased_until }) =>
      leased_until ? [`${id} ${leased_until}`] : [],
    );
  const first = await leases();
  if (first.length > 0) say("An instruction is under way, or was when a run crashed. Waiting to see which.");
  for (let waited = 0; waited <= LEASE_SECONDS && (await leases()).some((lease) => first.includes(lease)); waited++)
    await sleep(1_000, undefined, { signal });
}

/** Each stays in the queue, under a lease, until it is done. If it is removed or lost meanwhile, `stop` is aborted. */
export async function* queuedInstructions(context: Context, stop: AbortController): AsyncGenerator<Taken> {
  await waitOutDeadLeases(context, stop.signal);
  for (;;) {
    const request_id = randomUUID();
    const item = await context.queue.pop({ request_id, lease_seconds: LEASE_SECONDS, signal: stop.signal });
    if (!item) return;
    const lease = (lease_seconds: number) =>
      context.queue.renew(item.id, { request_id, lease_seconds, signal: AbortSignal.timeout(RENEW_EVERY_MS) });
    let renewing: Promise<unknown> | undefined;
    const confirm = () => {
      renewing = lease(LEASE_SECONDS).catch((error) => hasCode(error, "conflict") && stop.abort(error));
      return renewing;
    };
    const timer = setInterval(confirm, RENEW_EVERY_MS);
    yield {
      instruction: item.instruction,
      confirm,
      async settle(done) {
        clearInterval(timer);
        await renewing;
        // If giving it back fails, its lease runs out.
        await (done ? context.queue.remove(item.id) : lease(0).catch(() => {}));
      },
    };
  }
}
