import { z } from "zod";
import { Budgets } from "./budgets";
import { PersonRef } from "./collaboration";
import {
  ActorRef,
  AnyObject,
  anyCase,
  array,
  Id,
  list,
  MAX_INTEGER,
  optional,
  PageQuery,
  pageOf,
  queryInteger,
  Search,
  TimeoutSeconds,
  Timestamp,
} from "./fields";
import { GrantTerms } from "./grants";
import { MAX_NOTE_LENGTH, MAX_WAIT_SECONDS } from "./limits";
import { Quorum } from "./teams";

export const REVIEW_KINDS = ["step", "plan", "tool", "recovery", "gate", "question"] as const;
export type ReviewKind = (typeof REVIEW_KINDS)[number];

export const REVIEW_STATUSES = ["pending", "decided", "expired", "withdrawn"] as const;
export type ReviewStatus = (typeof REVIEW_STATUSES)[number];

export const OUTCOMES = ["proceed", "revise", "stop"] as const;
export type Outcome = (typeof OUTCOMES)[number];

/** What became of a review. `approved`, `refused` and `asked` are a person's. */
export const RESULTS = [
  "approved",
  "refused",
  "asked",
  "by_model",
  "sent_back",
  "expired",
  "withdrawn",
  "waiting",
] as const;
export type Result = (typeof RESULTS)[number];

/** In the order of the queue. */
export const RISKS = ["high", "medium", "low"] as const;
export type Risk = (typeof RISKS)[number];

export const ACTIONS = [
  "continue",
  "continue_task",
  "edit",
  "answer",
  "reorient",
  "revise",
  "stop",
  "approve",
  "reject",
  "abort",
  "clarify",
] as const;
export type Action = (typeof ACTIONS)[number];

/** The triggers that rest on what was observed, and not on the agent's own account. */
export const EVIDENCE_TRIGGERS = [
  "failing_check",
  "unpermitted_call",
  "contradicted_claim",
  "weakened_check",
  "unsupported_claim",
  "repetition",
] as const;

export const TRIGGERS = [
  "concerns_raised",
  "commitment_not_met",
  "scope_deviation",
  "unexpected_results",
  "low_confidence",
  "excess_assumptions",
  "unplanned_tools",
  ...EVIDENCE_TRIGGERS,
] as const;
export type Trigger = (typeof TRIGGERS)[number];

/** Why an episode stops. */
export const STOP_REASONS = ["episode_failures", "check_loop", "review_rejects", "stopped_op_retries"] as const;
export type StopReason = (typeof STOP_REASONS)[number];

export const REASONS = [
  ...TRIGGERS,
  ...STOP_REASONS,
  "human_mode",
  "run_paused",
  "plan_held",
  "agent_paused",
  "question",
  "refused_before",
  "asked_before",
  "plan_change",
  "rule",
  "high_risk",
  "unknown",
  "no_rule_allows",
  "over_limit",
  "strategy_change",
  "repeated_change",
  "harness_asks",
  "over_budget",
  "stage_gate",
] as const;
export type Reason = (typeof REASONS)[number];

const Note = z.string().max(MAX_NOTE_LENGTH, `At most ${MAX_NOTE_LENGTH} characters.`);

export const DecisionInput = z.strictObject({
  action: anyCase(ACTIONS),
  note: optional(Note.transform((note) => (note.trim() ? note : undefined))),
  edits: optional(AnyObject),
  answers: optional(array(list(Note)).transform((answers) => (answers.length ? answers : undefined))),
  grant: optional(GrantTerms).describe("With `continue_task`, or with `edit` where the request has `can_bound_grant`"),
  extend: optional(Budgets).describe("With a yes to a call that is past a budget: how much more the run may spend"),
});
export type DecisionInput = z.output<typeof DecisionInput>;

/** One person's yes, where a review may take several. */
export type Vote = DecisionInput & { by: { id: string; name: string; via?: "slack" }; at: string };

export const Decision = z.object({
  action: z.enum(ACTIONS),
  note: z.string().nullable(),
  edits: AnyObject.nullable(),
  answers: z.array(z.array(z.string())).nullable(),
  grant: GrantTerms.optional(),
  extend: z.custom<Budgets>().meta({ type: "object" }).optional(),
  decided_by: ActorRef.extend({ via: z.literal("slack").optional().describe("Set if they answered in Slack") }),
  decided_at: z.string(),
});
export type Decision = z.infer<typeof Decision>;

export const Review = z
  .object({
    id: z.string(),
    url: z.string(),
    kind: z.enum(REVIEW_KINDS),
    status: z.enum(REVIEW_STATUSES),
    run_id: z.string(),
    agent: z.string(),
    title: z.string(),
    reasons: z.array(z.enum(REASONS)),
    why: z.string().describe("The main reason, as a sentence"),
    with_model: z.boolean().describe("A model is looking at it first, and people have not been asked yet"),
    model_note: z.string().nullable().describe("Why the model passed it on"),
    risk: z.enum(RISKS),
    actions: z.array(z.enum(ACTIONS)),
    request: AnyObject,
    deadline: z.string(),
    assignee: PersonRef.nullable().describe("To whom it was handed. That changes nobody's right to approve it."),
    approvals_required: z.int(),
    approvers: z.array(z.string()).describe("The teams that the project's rules name for it"),
    waiting_for: z.array(Quorum).describe("While it is pending, the approvals that those rules still need"),
    votes: z.array(
      Decision.pick({ action: true, note: true, grant: true, extend: true, decided_by: true, decided_at: true }),
    ),
    outcome: z.enum(OUTCOMES).nullable(),
    message: z.string().nullable().describe("What to tell the model"),
    decision: Decision.nullable(),
    created_at: z.string(),
    closed_at: z.string().nullable(),
    collected_at: z.string().nullable().describe("When the agent first read the answer"),
    taken_back_at: z
      .string()
      .nullable()
      .describe("When a yes stopped being one. `decision` still says yes, so always go by `outcome`."),
    renewed_from: z.string().nullable(),
    follows: z
      .string()
      .nullable()
      .describe("The review in which a person asked the agent about this call, or whose approval no longer held"),
    agent_waiting: z.boolean().describe("It is pending, and its agent is asking for the answer or did so seconds ago"),
  })
  .meta({ id: "Review" });
export type Review = z.infer<typeof Review>;

/** A review without its request, for lists. */
export const ReviewSummary = Review.omit({ request: true, decision: true })
  .extend({
    decision: Decision.omit({ edits: true }).nullable(),
    repository: z.string().nullish().describe("Its run's. Only the queue gives it."),
    owner: z.object({ id: z.string(), name: z.string() }).nullish().describe("Its run's. Only the queue gives it."),
  })
  .meta({ id: "ReviewSummary" });
export type ReviewSummary = z.infer<typeof ReviewSummary>;

export const ReviewId = z.string().regex(/^rev_[\w-]{1,40}$/);

export const ReviewQuery = PageQuery.extend({
  status: anyCase([...REVIEW_STATUSES, "closed"])
    .optional()
    .describe('"closed" is everything but pending'),
  for: anyCase(["me", "me_or_anyone"])
    .optional()
    .describe(
      "`me`: assigned or passed on to the caller, and unassigned ones of their runs or for their teams. `me_or_anyone` adds those that are nobody's in particular.",
    ),
  kind: anyCase(REVIEW_KINDS).optional(),
  risk: anyCase(RISKS).optional(),
  run: Id.optional(),
  agent: Id.optional(),
  q: Search,
  ids: z
    .string()
    .transform((ids) => ids.split(","))
    .pipe(z.array(ReviewId).max(200))
    .optional(),
  reason: anyCase(REASONS).optional(),
  result: anyCase(RESULTS).optional(),
  about: anyCase(["calls", "grants"]).optional().describe("Reviews of tool calls, or those that made a grant"),
  since: Timestamp.optional().describe("Opened at or after"),
  until: Timestamp.optional().describe("Opened before"),
  from_seconds: queryInteger(0, MAX_INTEGER).optional().describe("A person took at least this long to decide"),
  to_seconds: queryInteger(0, MAX_INTEGER).optional().describe("A person decided sooner than this"),
});
export type ReviewQuery = z.output<typeof ReviewQuery>;

export const QueueQuery = ReviewQuery.extend({
  key: Id.optional().describe("The id of the key or person that created the run"),
  grouped: z
    .stringbool()
    .optional()
    .describe("Leave floods of waiting reviews out of `items`, and count them in `groups`"),
});
export type QueueQuery = z.output<typeof QueueQuery>;

/** A flood of waiting reviews. Its `key`, `agent` and `run`, as far as it has them, are the filter that lists it. */
export const ReviewGroup = z.object({
  key: z.string(),
  agent: z.string().nullable(),
  run: z.string().nullable(),
  count: z.int(),
  risk: z.enum(RISKS).describe("The highest in the group"),
});
export type ReviewGroup = z.infer<typeof ReviewGroup>;

export const QueuePage = pageOf(ReviewSummary).extend({ groups: z.array(ReviewGroup) });
export type QueuePage = z.infer<typeof QueuePage>;

export const WaitQuery = z.object({
  wait: queryInteger(0, Number.MAX_SAFE_INTEGER)
    .transform((seconds) => Math.min(seconds, MAX_WAIT_SECONDS))
    .default(0)
    .describe(`Seconds to wait for an answer; more than ${MAX_WAIT_SECONDS} counts as ${MAX_WAIT_SECONDS}`),
});

export const Question = z.strictObject({
  text: z.string().max(MAX_NOTE_LENGTH).regex(/\S/, "A question needs text."),
  options: list(z.string().min(1).max(2_000)).refine((options) => options.length <= 100, "At most 100 options."),
  multiple: z.boolean().nullish().transform(Boolean),
});
export type Question = z.output<typeof Question>;

export const QuestionRequest = z.object({
  request_id: Id,
  questions: array(Question).refine(({ length }) => length >= 1 && length <= 50, "Ask 1 to 50 questions."),
});

export const QuestionsInput = z.strictObject({ ...QuestionRequest.shape, timeout_seconds: TimeoutSeconds });
export type QuestionsInput = z.output<typeof QuestionsInput>;
