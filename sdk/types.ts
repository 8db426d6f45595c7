export type Outcome = "proceed" | "revise" | "stop";
export type Mode = "unsupervised" | "supervised" | "human";

export type Page<Item> = { items: Item[]; next_cursor: string | null };

export type CallOptions = { signal?: AbortSignal };

/** The git repository around a run's workspace, with every folder absolute. */
export type Checkout = {
  /** The git folder that all its worktrees share. */
  git_dir: string;
  /** The top of the worktree in which the run started. */
  root: string;
  worktrees?: string[];
};

export type RunOptions = {
  agent?: string;
  goal?: string;
  mode?: Mode;
  workspace?: string;
  /** Widens the workspace to its repository. It counts only in the request that first names the workspace. */
  checkout?: Checkout;
  task_url?: string;
  on_behalf_of?: string;
  repository?: string;
  branch?: string;
};

export type RunInfo = {
  id: string;
  url: string;
  status: "running" | "completed" | "failed" | "aborted" | "stopped";
  paused: boolean;
  imported: boolean;
  mode: Mode;
  goal: string | null;
  /** This and the fields below are absent if the server is older than the SDK. */
  owner?: { id: string; name: string } | null;
  repository?: string | null;
  branch?: string | null;
  last_seen_at?: string;
  call_count?: number;
  /** `cost_usd` is null if the price of any model is unknown. */
  usage?: { input_tokens: number; output_tokens: number; cost_usd: number | null } | null;
};

/** The tokens that one model used. */
export type ModelUsage = {
  model: string;
  /** All input, including what was read from or written to a cache. */
  input_tokens?: number;
  output_tokens?: number;
  cache_read_tokens?: number;
  cache_write_tokens?: number;
};

/** What the agent understood, and what it will do. */
export type Commitment = {
  step_id: string;
  instruction: string;
  interpretation: string | null;
  step_type?: string;
  scope_in?: string[];
  scope_out?: string[];
  approach?: string;
  tools_planned?: string[];
  predicted_output?: string;
  confidence?: string;
  assumptions?: string[];
  metadata?: Record<string, unknown>;
  /** Wait for a person to approve the plan before the work starts. */
  hold?: boolean;
  /** How long people have to answer a review of this step. An hour by default. */
  timeout_seconds?: number;
};

/** What the agent did. */
export type Report<Output = unknown> = {
  actual_output: Output;
  met_commitment: boolean | null;
  tools_used?: string[];
  deviations?: string[];
  concerns?: string[];
  unexpected?: string[];
  decisions?: { choice: string; reason: string }[];
  interpretation?: string;
};

export type StoredReport = Report & { error?: string; output_cut?: boolean; erased?: boolean };

export type Review = {
  id: string;
  url: string;
  kind: string;
  status: "pending" | "decided" | "expired" | "withdrawn";
  run_id: string;
  title: string;
  reasons: string[];
  risk: string;
  actions: string[];
  request: Record<string, unknown>;
  created_at: string;
  deadline: string;
  outcome: Outcome | null;
  /** The teams that the project's rules name as its approvers. */
  approvers?: string[];
  /** Whether its agent is still asking for the answer. */
  agent_waiting?: boolean;
  /** The review in which a person asked the agent about this call, or whose approval no longer held. */
  follows?: string | null;
  /** What to tell the model. */
  message: string | null;
  decision: {
    action: string;
    note: string | null;
    edits: Record<string, unknown> | null;
    answers: string[][] | null;
    decided_by: { type: string; name: string };
    decided_at: string;
  } | null;
};

/** What a supervisor told the running agent. */
export type Message = {
  id: string;
  text: string;
  author: string;
  /** The message as the model should hear it. */
  guidance: string;
};

export type Step = {
  step_id: string;
  attempt: number;
  /** `null` while the review is pending. */
  outcome: Outcome | null;
  pre: Commitment | null;
  post: StoredReport | null;
  reconcile: { triggers: string[]; supervise: boolean } | null;
  supervise: { verdict: string; correction: string | null; question: string | null } | null;
  reported: { reconcile: Record<string, unknown> | null; supervise: Record<string, unknown> | null };
  review: Review | null;
  /** In the reply to a commitment. */
  messages?: Message[];
};

export type Question = { text: string; options?: string[]; multiple?: boolean };

/** A tool call that is about to run. */
export type Proposal = {
  call_id: string;
  tool: string;
  args: unknown;
  cwd?: string;
  /** The agent or sub-agent at work. Default `root`. */
  task_id?: string;
  /** The turn or goal that it works on. */
  task_scope_id?: string;
  step_id?: string;
  source_agent?: string;
  subject?: string;
  preview?: string;
  rationale?: string;
  diagnosis?: string;
  plan_before?: unknown;
  plan_after?: unknown;
  /** Whether a person may change the arguments. */
  editable?: boolean;
  timeout_seconds?: number;
  /** Names one try at running the call. Once a yes has gone to one claim, any other is denied. */
  claim?: string;
  /** Ask a person, whatever the rules say. */
  hold?: boolean;
  /** The run's workspace, if it has none yet. */
  workspace?: string;
  /** Its `worktrees` belong to the workspace for this call, if the run started with the same `git_dir`. */
  checkout?: Checkout;
  /** Files that the call would make from a template, as `cp .env.example .env` does, and that are not there yet. */
  absent_files?: string[];
  /** Take the id of the step under way as `task_scope_id`. */
  scope_to_step?: boolean;
  /** An approved review whose preview is out of date. Its yes is taken back, and this call is held. */
  follows?: string;
  read_only?: boolean;
  mutates?: boolean;
  verification?: boolean;
  high_risk?: boolean;
  expanded_scope?: boolean;
  strategy_changed?: boolean;
};

export type Routing = {
  route: "allow" | "review" | "deny" | "stop";
  reason: string;
  message: string;
  generation: number;
  grant_ids: string[];
  review: Review | null;
};

/** A tool call's result. `tool` and `args` are needed only if it was never proposed. */
export type Observation = Partial<
  Pick<
    Proposal,
    | "tool"
    | "args"
    | "cwd"
    | "task_id"
    | "task_scope_id"
    | "step_id"
    | "source_agent"
    | "read_only"
    | "mutates"
    | "verification"
  >
> & {
  call_id: string;
  success: boolean;
  err_summary?: string;
  output?: unknown;
  generation?: number;
  blocked?: boolean;
  user_rejected?: boolean;
  cancelled?: boolean;
  provider_error?: boolean;
};

export type Episode = {
  id: string;
  generation: number;
  phase: "idle" | "diagnosing" | "awaiting_decision";
  failures: number;
  stopped: boolean;
  stop_reason: string | null;
};
