import { randomUUID } from "node:crypto";
import type { Database } from "@/db/database";

/** What a commit tells those who wait: ids, and never content. */
export type News = {
  project: number;
  run?: string;
  review?: string;
  /** The person or key whose access changed. */
  affects?: string;
  /** Whatever a page shows of the project may have changed. */
  everything?: boolean;
};
/** Published after a gap in which this process heard nothing from other replicas, so that everything is read again. */
export const ANYTHING: News = { project: 0 };

export type Bus = ReturnType<typeof createBus>;

// Postgres refuses a NOTIFY payload of 8,000 bytes.
const MAX_MESSAGE_BYTES = 7_500;
/** For changes that only refresh a screen. A NOTIFY for each routine commit would cost as much as the commit. */
const GATHER_MS = 100;

/** Tells this process at once, and other replicas by NOTIFY. A lost message only makes a wait longer. */
export function createBus(peers: Database["peers"], onError: (error: unknown) => void) {
  const self = randomUUID();
  const listeners = new Set<(change: News) => void>();
  const unsent = new Set<string>();
  let sending = false;
  let gathering: NodeJS.Timeout | undefined;

  function deliver(changes: News[]) {
    for (const change of changes) for (const listener of listeners) listener(change);
  }

  // One NOTIFY is in flight at a time, so that under load changes gather into few messages.
  async function send() {
    clearTimeout(gathering);
    gathering = undefined;
    if (sending || !peers) return;
    sending = true;
    while (unsent.size > 0) {
      const batch: string[] = [];
      let bytes = 0;
      for (const change of unsent) {
        bytes += Buffer.byteLength(change) + 1;
        if (bytes > MAX_MESSAGE_BYTES) break;
        batch.push(change);
        unsent.delete(change);
      }
      await peers.send(`${self}[${batch.join(",")}]`).catch(onError);
    }
    sending = false;
  }

  return {
    publish(changes: News[]) {
      deliver(changes);
      if (!peers) return;
      for (const change of changes) unsent.add(JSON.stringify(change));
      if (changes.some(({ review, affects }) => review ?? affects)) void send();
      else if (!gathering) gathering = setTimeout(send, GATHER_MS).unref();
    },
    flush: send,
    subscribe(listener: (change: News) => void) {
      listeners.add(listener);
      return () => void listeners.delete(listener);
    },
    async connect() {
      await peers?.listen(
        (message) => {
          if (message.startsWith(self)) return;
          try {
            deliver(JSON.parse(message.slice(self.length)));
          } catch (error) {
            onError(error);
          }
        },
        () => deliver([ANYTHING]),
      );
    },
  };
}
