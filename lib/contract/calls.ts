import { z } from "zod";
import { RunBudget } from "./budgets";
import { AnyJson, anyCase, Id, integer, MAX_INTEGER, optional, TimeoutSeconds } from "./fields";
import { MAX_ABSENT_FILES } from "./limits";
import { Review, STOP_REASONS } from "./reviews";
import { Checkout } from "./runs";

export const CALL_CLASSES = ["read", "check", "change", "unknown", "risky"] as const;
export type CallClass = (typeof CALL_CLASSES)[number];

export const HAZARDS = [
  "remote",
  "history",
  "delete",
  "database",
  "privilege",
  "install",
  "outside",
  "secrets",
  "process",
  "downloaded",
  "code",
  // The call bears on Holdpoint itself. The name is released, and has nothing to do with a pipeline's gates.
  "gate",
  "unresolved",
  "unparsable",
  "flagged",
] as const;
export type Hazard = (typeof HAZARDS)[number];

export const ROUTES = ["allow", "review", "deny", "stop"] as const;
export type CallRoute = (typeof ROUTES)[number];

export const ROUTE_REASONS = [
  "run_ended",
  "rule",
  "unsupervised",
  "pilot",
  "routine",
  "run_paused",
  "refused_before",
  "asked_before",
  ...STOP_REASONS,
  "operation_failures",
  "plan_change",
  "grant",
  "high_risk",
  "unknown",
  "no_rule_allows",
  "over_limit",
  "safe_retry",
  "strategy_change",
  "repeated_change",
  "harness_asks",
  "over_budget",
  "already_run",
  "approval_lapsed",
  "too_many_waiting",
  "offline",
  "approved_at_hook",
] as const;
export type RouteReason = (typeof ROUTE_REASONS)[number];

export const ROOT_TASK = "root";

const Flag = optional(z.boolean());
const Words = optional(z.string());
export const ToolName = z.string().min(1).max(256);
export const Folder = optional(z.string().max(4_096));

export const Hints = z.object({
  read_only: Flag,
  mutates: Flag,
  verification: Flag,
  high_risk: Flag,
  expanded_scope: Flag,
  strategy_changed: Flag,
});
export type Hints = z.output<typeof Hints>;

/** What an MCP server says about one of its tools. */
export const ToolAnnotations = z.strictObject({
  readOnlyHint: Flag,
  destructiveHint: Flag,
  idempotentHint: Flag,
  openWorldHint: Flag,
});
export type ToolAnnotations = z.output<typeof ToolAnnotations>;

export const ProposalInput = z.strictObject({
  call_id: Id,
  tool: ToolName,
  args: AnyJson,
  cwd: Folder,
  task_id: optional(Id),
  task_scope_id: optional(Id),
  step_id: optional(Id),
  source_agent: optional(z.string().max(256)),
  subject: Words,
  preview: Words,
  rationale: Words,
  diagnosis: Words,
  plan_before: optional(z.unknown()),
  plan_after: optional(z.unknown()),
  editable: Flag,
  timeout_seconds: TimeoutSeconds,
  claim: optional(Id).describe(
    "Names one try at running the call. Once a yes has gone to one claim, any other is denied.",
  ),
  hold: Flag.describe("The agent's harness wants a person's word, whatever the rules say"),
  workspace: Folder.describe("The run's workspace, if it has none yet; `cwd` then does not serve as one"),
  checkout: optional(Checkout).describe(
    "Its `worktrees` belong to the workspace for this call, if the run started with the same `git_dir`",
  ),
  absent_files: optional(z.array(z.string().max(4_096)).max(MAX_ABSENT_FILES)).describe(
    "Files that the call would make from a template, as `cp .env.example .env` does, and that are not there yet",
  ),
  follows: optional(Id).describe(
    "An approved review of this run whose preview is out of date. Its yes is taken back, and this call is held.",
  ),
  proxy: optional(
    z.strictObject({
      annotations: optional(ToolAnnotations),
      name_guessed: Flag.describe("A hook may know the server in `tool` by another name"),
    }),
  ).describe(
    "Sent by the MCP proxy. A person's approval of the same call at a hook then covers it. Annotations are only shown.",
  ),
  scope_to_step: Flag.describe("Take the id of the step under way as `task_scope_id`"),
  ...Hints.shape,
});
export type ProposalInput = z.output<typeof ProposalInput>;

export const Routing = z
  .object({
    route: z.enum(ROUTES),
    reason: z.enum(ROUTE_REASONS),
    message: z.string().describe("What to tell the model"),
    generation: z.int(),
    grant_ids: z.array(z.string()),
    review: Review.nullable(),
  })
  .meta({ id: "Routing" });
export type Routing = z.infer<typeof Routing>;

export const ObservationInput = z.strictObject({
  call_id: Id,
  success: z.boolean(),
  err_summary: Words,
  output: optional(z.unknown()),
  generation: optional(integer(0, MAX_INTEGER)),
  blocked: Flag,
  user_rejected: Flag,
  cancelled: Flag,
  provider_error: Flag,
  tool: optional(ToolName).describe("With `args`, required if there was no proposal"),
  args: optional(z.unknown()),
  cwd: Folder,
  task_id: optional(Id),
  task_scope_id: optional(Id),
  step_id: optional(Id),
  source_agent: optional(z.string().max(256)),
  ...Hints.pick({ read_only: true, mutates: true, verification: true }).shape,
});
export type ObservationInput = z.output<typeof ObservationInput>;

export const EpisodeInput = z.strictObject({ request_id: Id, reason: anyCase(["user_message", "restore"]) });
export type EpisodeInput = z.output<typeof EpisodeInput>;

/** One reason why a call needs consent. */
export const Concern = z.object({
  hazard: z.enum(HAZARDS).nullable().describe("null when the part is merely unknown"),
  sentence: z.string(),
  span: z.tuple([z.int(), z.int()]).nullable().describe("Where in the command, in UTF-16 code units"),
  covered_by: z.enum(["grant", "rule"]).nullable(),
});
export type Concern = z.infer<typeof Concern>;

/** How one argument of a call stands to a rule, such as "amount 4,800 is over 1,000". */
export const Finding = z.object({ arg: z.string(), sentence: z.string() });
export type Finding = z.infer<typeof Finding>;

/** How much of a rule's limit was used when a call was proposed. The amounts are exact decimals. */
export const LimitTotal = z.object({
  max: z.string(),
  sum: z.string().nullable().describe("The argument that is added up; null where calls are counted"),
  per: z.string().nullable(),
  window_seconds: z.int(),
  where: z.string().nullable().describe("The rule's conditions, in words"),
  used: z.string().describe("Without this call"),
  adds: z.string().nullable().describe("What this call would add; null if it does not meet the rule's conditions"),
  over: z.boolean(),
});
export type LimitTotal = z.infer<typeof LimitTotal>;

/** Why a grant for the same tool or command does not cover a call. */
export const MissedGrant = z.object({ grant_id: z.string(), used_up: z.boolean(), findings: z.array(Finding) });
export type MissedGrant = z.infer<typeof MissedGrant>;

export const CHANGE_KINDS = ["same_strategy", "strategy", "scope", "risk", "uncertain"] as const;

/** The `request` of every review that a proposal opens. */
export const CallRequest = z.object({
  call_id: z.string(),
  task_id: z.string(),
  task_scope_id: z.string().nullable(),
  cwd: z.string().nullable(),
  next_tool: z.string(),
  next_action: z.string().describe("The whole command, or else a summary of the call"),
  args: z.unknown(),
  source_agent: z.string().nullable(),
  subject: z.string().nullable(),
  preview: z.string().nullable(),
  rationale: z.string().nullable(),
  risks: z.array(Concern),
  rule_note: z.string().nullable(),
  annotations: ToolAnnotations.optional().describe(
    "What the MCP server claims about the tool, which nothing relies on",
  ),
  findings: z.array(Finding).optional().describe("The arguments that met a rule, or kept one from allowing the call"),
  limits: z.array(LimitTotal).optional().describe("The totals so far of the limits on calls like this one"),
  over_budget: z.array(RunBudget).optional().describe("The budgets that the run was past, which a yes extends"),
  failed_tool: z.string().nullable(),
  failed_summary: z.string().nullable(),
  failure: z
    .object({
      call_id: z.string().nullable(),
      action: z.string(),
      output: z.string(),
      repeat_count: z.int(),
      notes: z.array(z.string()),
    })
    .nullable(),
  budgets: z.array(z.object({ name: z.string(), used: z.int(), limit: z.int() })),
  diagnosis: z.string().nullable(),
  change_kind: z.enum(CHANGE_KINDS),
  change_rationale: z.string().nullable(),
  review_rationale: z.string(),
  plan_before: z.unknown(),
  plan_after: z.unknown(),
  can_grant_task: z.boolean(),
  can_grant_run: z
    .boolean()
    .optional()
    .describe("The call is only unknown, and not risky, so its grant may last for the whole run"),
  can_bound_grant: z.boolean().optional().describe("Its grant has bounds on the arguments, which a person may change"),
  missed_grant: MissedGrant.optional(),
  task_grant_scope: z.string().nullable(),
});
export type CallRequest = z.infer<typeof CallRequest>;

/** A call with nothing left out, in the form that `holdpoint replay` reads. */
export const LoggedCall = z.object({
  session: z.string(),
  call_id: z.string(),
  tool: z.string(),
  args: z.unknown(),
  edited_args: z.unknown().optional().describe("What a person approved in place of `args`"),
  cwd: z.string().optional(),
  root: z.string().optional(),
  checkouts: z.array(z.string()).optional().describe("The further folders that belonged to the workspace"),
  route: z.enum(ROUTES).nullable(),
  ok: z.boolean().nullable(),
  timestamp: z.string().describe("When it was proposed, by which a replay counts towards limits"),
  error: z.string().optional(),
  offline: z
    .object({ passed_at: z.string().optional(), would_be: z.enum(ROUTES) })
    .optional()
    .describe(
      "Set if a hook passed it while the server was away, with its route under the policy when it was reported",
    ),
});
export type LoggedCall = z.infer<typeof LoggedCall>;

/** A call as a recording has it, for `holdpoint replay`. */
export type RecordedCall = {
  session: string;
  /** Changes with each prompt, where the recording has prompts. */
  turn?: string;
  taskId?: string;
  tool: string;
  args: unknown;
  cwd?: string;
  workspace?: string;
  checkouts?: string[];
  success?: boolean;
  output?: string;
  error?: string;
  label?: string;
  at?: Date;
};
