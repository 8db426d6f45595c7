import { setTimeout as sleep } from "node:timers/promises";
import pLimit, { type LimitFunction } from "p-limit";
import { MAX_BODY_BYTES } from "@/lib/contract/limits";
import { Problem } from "@/lib/contract/problem";

/** A body up to this size costs about as much as its connection does, so it needs no room and waits for no turn. */
export const SMALL_BODY_BYTES = 64 * 1024;

const LIMITS = {
  totalBytes: 8 * MAX_BODY_BYTES,
  bytesForOneSender: 2 * MAX_BODY_BYTES,
  /** How long a body may wait for room. */
  waitMs: 10_000,
  /** How long a body that has room may send nothing. */
  silenceMs: 20_000,
  /** A request that takes longer is waiting for something else, such as a lock or a person, and the next one may begin. */
  turnMs: 3_000,
};
export type BodyLimits = typeof LIMITS;

const MAX_REST_MS = 100;

type Sender = { bytes: number; inTurn: LimitFunction };
type Waiter = { name: string; bytes: number; admit(): void };

/** Room for one large body. */
export type Room = {
  /** Resolves when the body may be parsed and handled. The turn lasts until `release`. */
  takeTurn(): Promise<void>;
  release(): void;
};

/** Bounds the memory that large request bodies hold, and has them handled one at a time. Each replica counts for itself. */
export class BodyBudget {
  readonly limits: BodyLimits;
  readonly #senders = new Map<string, Sender>();
  readonly #waiters = new Set<Waiter>();
  readonly #inTurn = pLimit(1);
  #bytes = 0;

  constructor(limits: Partial<BodyLimits> = {}) {
    this.limits = { ...LIMITS, ...limits };
  }

  /** Waits for room. The caller leaves the body unread meanwhile, so that it stays with its sender. */
  reserve(name: string, bytes: number): Promise<Room> {
    return new Promise((resolve, reject) => {
      const timer = setTimeout(() => {
        this.#waiters.delete(waiter);
        reject(this.#refusal(waiter));
        this.#admitWaiters();
      }, this.limits.waitMs);
      const admit = () => {
        clearTimeout(timer);
        resolve(this.#occupy(name, bytes));
      };
      const waiter = { name, bytes, admit };
      this.#waiters.add(waiter);
      this.#admitWaiters();
    });
  }

  #exceedsShare({ name, bytes }: Waiter): boolean {
    return (this.#senders.get(name)?.bytes ?? 0) + bytes > this.limits.bytesForOneSender;
  }

  #refusal(waiter: Waiter): Problem {
    return this.#exceedsShare(waiter)
      ? new Problem("rate_limited", "You are sending too many large requests at once. Wait, and send it again.")
      : new Problem("busy", "The server is receiving too many large requests. Send it again shortly.");
  }

  #admitWaiters(): void {
    for (const waiter of this.#waiters) {
      if (this.#exceedsShare(waiter) || this.#bytes + waiter.bytes > this.limits.totalBytes) continue;
      this.#waiters.delete(waiter);
      waiter.admit();
    }
  }

  #occupy(name: string, bytes: number): Room {
    const sender = this.#senders.get(name) ?? { bytes: 0, inTurn: pLimit(1) };
    this.#senders.set(name, sender);
    sender.bytes += bytes;
    this.#bytes += bytes;
    let release = () => {};
    const released = new Promise<void>((resolve) => {
      release = resolve;
    }).then(() => {
      sender.bytes -= bytes;
      this.#bytes -= bytes;
      if (sender.bytes === 0) this.#senders.delete(name);
      this.#admitWaiters();
    });
    // A sender has only one body in the common line, so another's never waits behind all of them.
    const takeTurn = () =>
      new Promise<void>((begin) => void sender.inTurn(() => this.#inTurn(() => this.#turn(begin, released))));
    return { takeTurn, release };
  }

  async #turn(begin: () => void, released: Promise<void>): Promise<void> {
    const began = performance.now();
    begin();
    await Promise.race([released, sleep(this.limits.turnMs, undefined, { ref: false })]);
    // A small request needs several trips to the database. The rest lets it finish before the next large one begins.
    await sleep(Math.min((performance.now() - began) / 4, MAX_REST_MS));
  }
}
