import { z } from "zod";
import { AnyObject, anyCase, Id, integer, list, MAX_INTEGER, optional, PageQuery, TimeoutSeconds } from "./fields";
import { ReviewSummary } from "./reviews";

export const GATE_ACTIONS = ["approve", "reject", "edit", "abort"] as const;
export type GateAction = (typeof GATE_ACTIONS)[number];

const Place = z.object({ stage: Id, phase: optional(z.union([integer(0, MAX_INTEGER), Id])) });
export type StagePlace = z.output<typeof Place>;

export const GateInput = z.strictObject({
  request_id: Id,
  ...Place.shape,
  stage_output: z.string().describe("The artifact, as Markdown"),
  facts: optional(AnyObject),
  warnings: list(z.string()).refine(({ length }) => length <= 1_000, "At most 1,000 warnings."),
  actions: list(anyCase(GATE_ACTIONS)).describe("The answers that the pipeline takes; empty means all"),
  stages: list(Place)
    .refine(({ length }) => length <= 200, "At most 200 stages.")
    .describe("The whole pipeline, so that stages to come are shown too"),
  bridged: optional(z.boolean()).describe("The answer goes into a file, whose reader may drop its note and edit"),
  timeout_seconds: TimeoutSeconds,
});
export type GateInput = z.output<typeof GateInput>;

/** The `request` of a gate's review. */
export type GateRequest = Omit<GateInput, "timeout_seconds"> & { attempt: number };

export const OutsideAnswerInput = z.strictObject({
  request_id: Id,
  ...Place.shape,
  action: anyCase([...GATE_ACTIONS, "unreadable"]),
  edits: optional(AnyObject),
});
export type OutsideAnswerInput = z.output<typeof OutsideAnswerInput>;

export const GateQuery = PageQuery.extend({
  request_id: Id.optional(),
  stage: Id.optional(),
  phase: Id.optional().describe("With `stage`"),
});
export type GateQuery = z.output<typeof GateQuery>;

/** What a gate's card shows besides its request. */
export const GateContext = z.object({
  strip: z.array(z.object({ label: z.string(), current: z.boolean(), review: ReviewSummary.nullable() })),
  earlier: z.array(ReviewSummary).describe("The answers to this stage's earlier attempts"),
  previous_output: z.string().nullable(),
});
export type GateContext = z.infer<typeof GateContext>;

export const stageLabel = ({ stage, phase }: StagePlace) => (phase === undefined ? stage : `${stage}, phase ${phase}`);
