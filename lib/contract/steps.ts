import { z } from "zod";
import {
  AnyJson,
  AnyObject,
  anyCase,
  Id,
  integer,
  list,
  MAX_INTEGER,
  optional,
  TimeoutSeconds,
  Timestamp,
} from "./fields";
import { HandedMessage } from "./messages";
import { OUTCOMES, Review, TRIGGERS } from "./reviews";

const Texts = list(z.string());
const Attempt = optional(integer(1, MAX_INTEGER));

export const VERDICTS = ["CONTINUE", "REORIENT", "PAUSE"] as const;

const Commitment = z.object({
  step_id: Id,
  instruction: z.string(),
  interpretation: z.string().nullable(),
  step_type: optional(z.string()),
  scope_in: Texts,
  scope_out: Texts,
  approach: optional(z.string()),
  tools_planned: Texts,
  predicted_output: optional(z.string()),
  confidence: optional(z.string()),
  assumptions: Texts,
  metadata: optional(AnyObject),
  timestamp: optional(Timestamp),
});

const Report = z.object({
  step_id: Id,
  actual_output: AnyJson.describe("Text, or any JSON"),
  met_commitment: z.boolean({ error: "Send true, false, or null for not reported." }).nullable(),
  tools_used: Texts,
  deviations: Texts,
  concerns: Texts,
  unexpected: Texts,
  decisions: list(z.object({ choice: z.string(), reason: z.string() })),
  interpretation: optional(z.string()),
  error: optional(z.string()).describe("Set when the work threw instead of returning"),
  output_cut: optional(z.boolean()).describe("Set when the sender shortened actual_output"),
  timestamp: optional(Timestamp),
});

export const PreInput = z.strictObject({
  ...Commitment.shape,
  attempt: Attempt,
  hold: z.boolean().nullish().transform(Boolean),
  timeout_seconds: TimeoutSeconds,
});
export type PreInput = z.output<typeof PreInput>;

export const PostInput = z.strictObject({ ...Report.shape, attempt: Attempt, timeout_seconds: TimeoutSeconds });
export type PostInput = z.output<typeof PostInput>;

export const ReconcileInput = z.strictObject({
  step_id: Id,
  triggers: Texts,
  supervise: z.boolean(),
  timestamp: optional(Timestamp),
  attempt: Attempt,
});
export type ReconcileInput = z.output<typeof ReconcileInput>;

export const SuperviseInput = z.strictObject({
  step_id: Id,
  verdict: anyCase(VERDICTS),
  correction: optional(z.string()),
  question: optional(z.string()),
  timestamp: optional(Timestamp),
  attempt: Attempt,
  timeout_seconds: TimeoutSeconds,
});
export type SuperviseInput = z.output<typeof SuperviseInput>;

export const PHASES = ["pre", "post", "reconcile", "supervise"] as const;
export type Phase = (typeof PHASES)[number];

export const Step = z
  .object({
    step_id: z.string(),
    attempt: z.int(),
    outcome: z.enum(OUTCOMES).nullable().describe("null while the review is pending"),
    pre: AnyObject.nullable().describe("The commitment. null only for an imported attempt whose file lost it."),
    post: AnyObject.nullable().describe("The report"),
    interpretation_derived: z.boolean(),
    reconcile: z.object({ triggers: z.array(z.enum(TRIGGERS)), supervise: z.boolean() }).nullable(),
    supervise: z
      .object({ verdict: z.enum(VERDICTS), correction: z.string().nullable(), question: z.string().nullable() })
      .nullable(),
    reported: z.object({ reconcile: AnyObject.nullable(), supervise: AnyObject.nullable() }),
    review: Review.nullable(),
    messages: z.array(HandedMessage).optional().describe("In the reply to a commitment: what supervisors have sent"),
  })
  .meta({ id: "Step" });
export type Step = z.infer<typeof Step>;
