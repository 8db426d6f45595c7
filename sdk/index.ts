import { Context } from "./context.ts";
import { Reviews } from "./reviews.ts";
import { Run } from "./run.ts";
import { Tickets } from "./tickets.ts";
import { type ConnectionOptions, segment, Transport } from "./transport.ts";
import type { CallOptions, RunInfo, RunOptions } from "./types.ts";

export { HoldpointError, RefusedError, StoppedError } from "./errors.ts";
export type { Consent, GuardOptions } from "./guard.ts";
export type { Confirm, Inbox } from "./inbox.ts";
export type { Reviews, SettledReview, WaitOptions } from "./reviews.ts";
export type { Run } from "./run.ts";
export type { AttemptContext, CommitmentSource, StepOptions, Work } from "./step.ts";
export type { ConnectionOptions } from "./transport.ts";
export type * from "./types.ts";
export type { UsageOptions } from "./usage.ts";

export class Holdpoint {
  readonly reviews: Reviews;
  readonly tickets: Tickets;
  readonly #transport: Transport;

  constructor(options: ConnectionOptions = {}) {
    this.#transport = new Transport({ ...options, harness: options.harness ?? "typescript" });
    this.tickets = new Tickets(this.#transport);
    this.reviews = new Reviews(this.#transport);
  }

  /** A context is made by its first snapshot or instruction. */
  context(name: string): Context {
    return new Context(this.#transport, name);
  }

  /** Starts a run, or picks up the one with this id. */
  async run(id: string, details: RunOptions = {}, { signal }: CallOptions = {}): Promise<Run> {
    return new Run(
      this.#transport,
      await this.#transport.request<RunInfo>("PUT", `/runs/${segment(id)}`, { body: details, signal }),
    );
  }
}
export type * from "./context.ts";
export type { Gate, GateResult, Stage, StageContext, StagesOptions } from "./gates.ts";
export type * from "./tickets.ts";
