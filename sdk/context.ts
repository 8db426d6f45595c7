import { segment, type Transport } from "./transport.ts";
import type { CallOptions, Page } from "./types.ts";

export type Task = { id: string; title: string; status: "pending" | "in_progress" | "completed" | "blocked" };

export type SnapshotState = {
  agent: string | null;
  notes: string | null;
  phase: string | null;
  tasks: Task[];
  dependencies: { name: string; status: string }[];
  variables: Record<string, unknown>;
  recent_outputs: string[];
  revision: string | null;
};

export type Snapshot = SnapshotState & { id: string; context: string; created_at: string; tokens: number };

export type SnapshotChanges = Partial<SnapshotState> & {
  /** Changes these variables and keeps the rest; `null` removes one. */
  set_variables?: Record<string, unknown>;
  /** Take tasks and outputs from this run. */
  run_id?: string;
  /** With `run_id`: keep the earlier tasks that came from no run. */
  keep_tasks?: boolean;
  request_id?: string;
};

export type SnapshotDiff = {
  from: string | null;
  to: string;
  changes: {
    field: "phase" | "tasks" | "variables" | "dependencies";
    name: string | null;
    change: "added" | "removed" | "changed";
    before: unknown;
    after: unknown;
  }[];
};

export type SummaryLevel = "minimal" | "compact" | "standard" | "full";

export type Summary = {
  snapshot_id: string;
  level: SummaryLevel;
  text: string;
  tokens: number;
  limit: number;
  left_out: Record<string, number>;
};

export type Instruction = {
  id: string;
  instruction: string;
  priority: number;
  added_by: string;
  created_at: string;
  leased_until: string | null;
};

type Paging = CallOptions & { limit?: number; cursor?: string };
type Lease = { request_id?: string; lease_seconds?: number };

/** An agent's named working memory: its snapshots, and its queue of instructions. */
export class Context {
  readonly #transport: Transport;

  constructor(
    transport: Transport,
    readonly name: string,
  ) {
    this.#transport = transport;
  }

  #send<Result>(
    method: string,
    path: string,
    { signal, ...fields }: CallOptions & Record<string, unknown>,
  ): Promise<Result> {
    const given = Object.entries(fields).flatMap(([name, value]): [string, string][] =>
      value === undefined ? [] : [[name, String(value)]],
    );
    const [query, body] = method === "POST" ? ["", fields] : [`?${new URLSearchParams(given)}`, undefined];
    return this.#transport.request(method, `/contexts/${segment(this.name)}${path}${query}`, { body, signal });
  }

  /** What is not given carries over from the snapshot before, notes aside. */
  save(changes: SnapshotChanges = {}, options: CallOptions = {}): Promise<Snapshot> {
    return this.#send("POST", "/snapshots", {
      ...changes,
      request_id: changes.request_id ?? crypto.randomUUID(),
      ...options,
    });
  }

  load(id = "latest", options: CallOptions = {}): Promise<Snapshot> {
    return this.#send("GET", `/snapshots/${segment(id)}`, options);
  }

  list(
    options: Paging = {},
  ): Promise<Page<Pick<Snapshot, "id" | "context" | "created_at" | "agent" | "notes" | "phase" | "tokens">>> {
    return this.#send("GET", "/snapshots", options);
  }

  diff(options: CallOptions & { from?: string; to?: string } = {}): Promise<SnapshotDiff> {
    return this.#send("GET", "/diff", options);
  }

  /** Of the latest snapshot, of another, or of the latest that was taken from a run. */
  summary(
    level: SummaryLevel = "compact",
    options: CallOptions & { snapshot?: string; run?: string } = {},
  ): Promise<Summary> {
    return this.#send("GET", "/summary", { level, ...options });
  }

  prune(keep?: number, options: CallOptions = {}): Promise<{ removed: string[] }> {
    return this.#send("POST", "/prune", { keep, ...options });
  }

  readonly queue = {
    list: (options: Paging = {}): Promise<Page<Instruction>> => this.#send("GET", "/instructions", options),

    add: (instruction: string, options: CallOptions & { priority?: number } = {}): Promise<Instruction> =>
      this.#send("POST", "/instructions", { instruction, request_id: crypto.randomUUID(), ...options }),

    /** With `lease_seconds` it stays queued, and comes back unless you `renew` or `remove` it in that time. */
    pop: async (options: CallOptions & Lease = {}): Promise<Instruction | null> =>
      (
        await this.#send<{ item: Instruction | null }>("POST", "/instructions/pop", {
          request_id: crypto.randomUUID(),
          ...options,
        })
      ).item,

    /** Under the `request_id` that popped it. A lease of 0 gives it back. */
    renew: (id: string, options: CallOptions & Required<Lease>): Promise<Instruction> =>
      this.#send("POST", `/instructions/${segment(id)}/lease`, options),

    remove: (id: string, options: CallOptions = {}): Promise<{ removed: string[] }> =>
      this.#send("DELETE", `/instructions/${segment(id)}`, options),

    clear: (options: CallOptions = {}): Promise<{ removed: string[] }> =>
      this.#send("DELETE", "/instructions", options),
  };
}
