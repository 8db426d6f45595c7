import type { Transport } from "./transport.ts";
import type { CallOptions } from "./types.ts";

type Status = "QUEUED" | "ACTIVE" | "BLOCKED" | "OPERATOR" | "DONE";
type Condition = "COMPLETED" | "IMPLEMENTATION_MERGED" | "STACKED_OR_MERGED";

export type Handoff = {
  /** Give one so that a replay after a crash adds nothing. */
  id?: string;
  task_url: string;
  /** The commit, in 40 hex digits. Only a ticket in Holdpoint can do without. */
  revision?: string;
  owner: string;
  status: Status | `WORK_STATUS_${Status}`;
  next_action: string;
  decisions?: string[];
  blockers?: string[];
  evidence?: { description: string; url: string; result: string }[];
  /** The handoff that you read. If another has followed it since, yours is refused. */
  predecessor_id?: string;
  task_fingerprint?: string;
  trace_context?: { trace_id: string; span_id: string; trace_flags?: number };
};

export type Issue = { number: number; html_url: string; title: string; body: string; state: string };

export type ResumeRecord = {
  condition: `RESUME_CONDITION_${"READY" | "MISSING" | "STALE" | "CONFLICT" | "INVALID" | "SOURCE_ERROR"}`;
  findings: string[];
  checkpoint: (Handoff & { id: string; recorded_at: string }) | null;
  checkpoint_url: string | null;
  issue: Issue | null;
  checked_at: string;
  expected_revision: string | null;
};

export type TicketSpec = {
  title: string;
  goal: string;
  scope: string[];
  acceptance: string[];
  repository?: string;
  dependencies?: { issue_url: string; condition: Condition | `DEPENDENCY_CONDITION_${Condition}` }[];
  source?: "holdpoint" | "github";
  request_id?: string;
};

export type Receipt = {
  ticket_id: string;
  task_url: string;
  issue: Issue;
  linked_dependencies: string[];
  failed_dependencies: { issue_url: string; error: string }[];
};

export class Tickets {
  readonly #transport: Transport;

  constructor(transport: Transport) {
    this.#transport = transport;
  }

  create(spec: TicketSpec, options: CallOptions = {}): Promise<Receipt> {
    return this.#transport.request("POST", "/tickets", {
      ...options,
      body: { ...spec, request_id: spec.request_id ?? crypto.randomUUID() },
    });
  }

  handOff(handoff: Handoff, options: CallOptions = {}): Promise<ResumeRecord> {
    return this.#transport.request("POST", "/handoffs", {
      ...options,
      body: { ...handoff, id: handoff.id ?? crypto.randomUUID() },
    });
  }

  /** Never throws for what it finds: look at `condition`. */
  resume(
    task_url: string,
    options: CallOptions & { revision?: string; max_age_seconds?: number } = {},
  ): Promise<ResumeRecord> {
    const { revision = "", max_age_seconds = "", signal } = options;
    const query = new URLSearchParams({ task_url, revision, max_age_seconds: String(max_age_seconds) });
    return this.#transport.request("GET", `/handoffs/resume?${query}`, { signal });
  }
}
