import { z } from "zod";
import { CALL_CLASSES, ROUTE_REASONS, ROUTES } from "./calls";
import { CardPeople } from "./collaboration";
import { EvidenceSummary, ReviewEvidence } from "./evidence";
import { Excerpt, ListExcerpt } from "./excerpt";
import { ActorRef, MAX_INTEGER, PageQuery, queryInteger } from "./fields";
import { GateContext } from "./gates";
import { IMPORT_SOURCES } from "./imports";
import { Message } from "./messages";
import { ReviewSummary, STOP_REASONS, TRIGGERS } from "./reviews";
import { Run } from "./runs";
import { CardApproval } from "./teams";

/** An attempt's state as one letter, so that the outline of 2,000 steps is 2 KB. */
export const MARKS = {
  clean: "c",
  unconfirmed: "n",
  troubled: "t",
  running: "r",
  unfinished: "u",
  waiting: "w",
  flagged: "f",
  accepted: "a",
  revised: "v",
  stopped: "s",
} as const;
export type AttemptState = keyof typeof MARKS;
export const ATTEMPT_STATES = Object.keys(MARKS) as [AttemptState, ...AttemptState[]];

/** Something that happened to the run between its steps. */
export const Moment = z.object({
  id: z.string(),
  after: z.int().describe("The position of the attempt that it follows; 0 before the first"),
  type: z.string(),
  at: z.string(),
  actor: ActorRef,
  detail: z.string().nullable(),
  review: ReviewSummary.nullable(),
  message: Message.optional(),
  data: z.record(z.string(), z.unknown()).optional().describe("The ids and enums of its event"),
  calls: z
    .object({ call_count: z.int(), failed_call_count: z.int(), unpermitted_count: z.int() })
    .optional()
    .describe("For tool calls outside any step"),
});
export type Moment = z.infer<typeof Moment>;

export const Outline = z.object({
  run: Run,
  source: z.enum(IMPORT_SOURCES).nullable(),
  ticket: z.object({ id: z.string(), title: z.string() }).nullable(),
  marks: z.string().describe("A letter for each attempt, in order"),
  moments: z.array(Moment),
  failures: z
    .array(
      z.object({
        task_id: z.string(),
        action: z.string(),
        error: z.string(),
        stop_reason: z.enum(STOP_REASONS).nullable(),
      }),
    )
    .describe("Each task's last failure, where nothing has worked since"),
  moments_hidden: z.boolean().describe("Whether older moments were left out"),
});
export type Outline = z.infer<typeof Outline>;

export const AttemptRow = z
  .object({
    position: z.int(),
    step_id: z.string(),
    step_number: z.int(),
    attempt: z.int(),
    title: z.string(),
    state: z.enum(ATTEMPT_STATES),
    triggers: z.array(z.enum(TRIGGERS)),
    started_at: z.string(),
    reported_at: z.string().nullable(),
    call_count: z.int(),
    failed_call_count: z.int(),
  })
  .meta({ id: "AttemptRow" });
export type AttemptRow = z.infer<typeof AttemptRow>;

/** What an attempt was understood as, against what happened, in few enough words for a row. */
export const StepLine = AttemptRow.extend({
  understood: z
    .string()
    .nullable()
    .describe("The start of the interpretation; empty if none, null if too long to read here"),
  reported: z.string().nullable().describe("The start of the report, in the same way"),
  evidence: EvidenceSummary.nullable().describe("null for a key that did not make the run"),
  handling: z
    .enum(["marked", "sent_back", "pilot"])
    .nullable()
    .describe(
      "Why nobody was asked: a trigger only marked the step, Holdpoint returned it to the agent, or a pilot passed it",
    ),
}).meta({ id: "StepLine" });
export type StepLine = z.infer<typeof StepLine>;

export const MAX_ROWS = 500;

/** "1-3,40" as [[1, 3], [40, 40]]. */
export const Positions = z
  .string()
  .regex(/^\d{1,9}(-\d{1,9})?(,\d{1,9}(-\d{1,9})?){0,499}$/, 'Expected positions and ranges, such as "1-3,40".')
  .transform((text) =>
    text.split(",").map((range): [number, number] => {
      const [from, to = from] = range.split("-");
      return [Number(from), Number(to)];
    }),
  );

export const AttemptView = AttemptRow.extend({
  run_id: z.string(),
  from_transcript: z.boolean(),
  interpretation_derived: z.boolean(),
  pre: z
    .object({
      instruction: Excerpt,
      interpretation: Excerpt,
      approach: Excerpt,
      predicted_output: Excerpt,
      metadata: Excerpt,
      confidence: z.string(),
      scope_in: ListExcerpt,
      scope_out: ListExcerpt,
      assumptions: ListExcerpt,
      tools_planned: ListExcerpt,
    })
    .nullable(),
  post: z
    .object({
      actual_output: Excerpt,
      met_commitment: z.boolean().nullable(),
      tools_used: ListExcerpt,
      deviations: ListExcerpt,
      concerns: ListExcerpt,
      unexpected: ListExcerpt,
      decisions: ListExcerpt,
    })
    .nullable(),
  unplanned_tools: z.array(z.string()),
  unused_tools: z.array(z.string()),
  observed: z.object({
    unplanned_tools: z.array(z.string()),
    unpermitted: z.boolean().describe("One of its calls ran although it was not allowed"),
    last_check: z.object({ summary: z.string(), passed: z.boolean() }).nullable(),
  }),
  reported: z.object({ verdict: z.string(), correction: Excerpt, question: Excerpt }).nullable(),
  reviews: z.array(ReviewSummary),
  asked_call_count: z.int().describe("How many of its calls were put to a person"),
}).meta({ id: "AttemptView" });
export type AttemptView = z.infer<typeof AttemptView>;

export const CallRow = z
  .object({
    call_id: z.string(),
    tool: z.string(),
    summary: z.string(),
    success: z.boolean().nullable(),
    class: z.enum(CALL_CLASSES),
    interrupted: z.boolean(),
    unpermitted: z.boolean().describe("It ran although nothing had allowed it"),
    allowed_by_rule: z.boolean().describe("It would have been held, but an allow rule covers it"),
    task_id: z.string(),
    generation: z.int(),
    route: z.enum(ROUTES).nullable(),
    reason: z.enum(ROUTE_REASONS).nullable(),
    would_be: z
      .object({ route: z.enum(ROUTES), reason: z.enum(ROUTE_REASONS), why: z.string().optional() })
      .nullable()
      .describe("In a pilot, offline, or in an unsupervised or imported run, what supervision would have done"),
    review: ReviewSummary.nullable(),
    source_agent: z.string().nullable(),
    at: z.string(),
    ended_at: z.string().nullable().describe("When its result arrived"),
  })
  .meta({ id: "CallRow" });
export type CallRow = z.infer<typeof CallRow>;

export const CallQuery = PageQuery.extend({
  position: queryInteger(1, MAX_INTEGER).optional().describe("Only the calls of the attempt at this position"),
  after: queryInteger(0, MAX_INTEGER).optional().describe("Only the calls outside any step that follow this position"),
  notable: z.stringbool().optional().describe("Leave out routine calls that worked"),
});
export type CallQuery = z.output<typeof CallQuery>;

export const CallView = CallRow.extend({
  args: Excerpt,
  edited_args: Excerpt,
  error: Excerpt,
  output: Excerpt,
  passed_at: z.string().optional().describe("When a hook passed it offline. `at` is then when it was reported."),
});
export type CallView = z.infer<typeof CallView>;

/** Everything that a review's card shows. */
export const Card = z.object({
  review: ReviewSummary,
  request_json: z.string().describe("The request as JSON text, so that no number is rounded on the way"),
  edits_json: z.string().nullable().describe("The edit that was decided, or that has a vote"),
  erased: z.boolean(),
  agent_gone: z
    .enum(["key_revoked", "run_ended", "not_waiting"])
    .nullable()
    .describe("Why no agent can be expected to collect the answer, if so"),
  you: z.object({ voted: z.boolean(), barred: z.boolean() }),
  approval: CardApproval.nullable().describe("For a waiting review whose approvers a rule names"),
  people: CardPeople.nullable().describe("Null for an agent's key"),
  call: CallRow.nullable().describe("What became of the call that the review is about"),
  offer_is_rule: z.boolean().describe("Rules of the project now allow all that the review offers to grant"),
  run: Run,
  attempt: AttemptView.nullable(),
  earlier_feedback: z.array(ReviewSummary).describe("Reviews of this step's earlier attempts"),
  earlier_steps: z.array(AttemptRow),
  gate: GateContext.nullable(),
  renewed_as: z.string().nullable(),
  evidence: ReviewEvidence.nullable().describe(
    "For a review of a call or of a reported step, if the caller may read it",
  ),
  recent_calls: z.array(CallRow).describe("The last few calls of the step before the one that the review is about"),
  followed: ReviewSummary.nullable().describe("The review that `review.follows` names"),
  exchange: z
    .array(z.object({ review_id: z.string(), asked_by: z.string(), question: z.string(), answer: Excerpt.nullable() }))
    .describe("What people asked the agent about this call, oldest first"),
});
export type Card = z.infer<typeof Card>;
