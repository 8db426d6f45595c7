import { z } from "zod";
import { isTaskUrl, readIssueUrl } from "@/lib/addresses/task-url";
import { isJsonObject } from "@/lib/text/json";
import { integer, list, MAX_INTEGER, optional, queryInteger, Timestamp } from "./fields";

// The shapes are protobuf's JSON, since another tool reads and writes the same comments.

/** A name in any letter case, with or without its prefix, or its number, which counts from 1. */
export function protobufEnum<const Values extends readonly [string, ...string[]]>(prefix: string, values: Values) {
  const match = (input: unknown) =>
    (typeof input === "number"
      ? values[input - 1]
      : values.find(
          (value) => typeof input === "string" && [value, value.slice(prefix.length)].includes(input.toUpperCase()),
        )) ?? input;
  return z.preprocess(match, z.enum(values));
}

/** Refuses unknown fields, and takes the known ones in camelCase too. */
export function protobufObject<Shape extends z.ZodRawShape>(shape: Shape) {
  const snakeCase = (input: unknown) =>
    isJsonObject(input)
      ? Object.fromEntries(
          Object.entries(input).map(([name, value]) => {
            const snake = name.replace(/(?<=[a-z])(?=[A-Z])/g, "_").toLowerCase();
            return [snake in input ? name : snake, value];
          }),
        )
      : input;
  return z.preprocess(snakeCase, z.strictObject(shape));
}

const utf8 = new TextEncoder();

export const Words = (maxBytes: number) =>
  z
    .string()
    .regex(/\S/, "It cannot be blank.")
    .refine((text) => !/\p{Cs}/u.test(text), "It holds half a surrogate pair.")
    .refine((text) => text.length <= maxBytes && utf8.encode(text).length <= maxBytes, `At most ${maxBytes} bytes.`);

/** Protobuf takes an empty string for none. */
export const absentIfEmpty = <Schema extends z.ZodType>(schema: Schema) =>
  z.preprocess((input) => (input === "" ? undefined : input), optional(schema)).optional();

const hex = (digits: number) =>
  z.string().regex(new RegExp(`^[0-9a-f]{${digits}}$`), `Expected ${digits} lower-case hex digits.`);
const traceId = (digits: number) => hex(digits).regex(/[^0]/, "It cannot be all zeros.");

export const WORK_STATUSES = [
  "WORK_STATUS_QUEUED",
  "WORK_STATUS_ACTIVE",
  "WORK_STATUS_BLOCKED",
  "WORK_STATUS_OPERATOR",
  "WORK_STATUS_DONE",
] as const;
export type WorkStatus = (typeof WORK_STATUSES)[number];
export const AnyWorkStatus = protobufEnum("WORK_STATUS_", WORK_STATUSES);

export const SchemaVersion = z.preprocess((input) => (input === "1" ? 1 : input), z.literal(1));

export const MAX_HANDOFF_BYTES = 60_000;

export const TaskUrl = z
  .string()
  .max(2_048)
  .refine(
    isTaskUrl,
    "Expected https://github.com/<owner>/<repo>/issues/<n> exactly, or a ticket's address in Holdpoint.",
  );

const HandoffId = z
  .string()
  .regex(
    /^[A-Za-z0-9][\w.-]{0,127}$/,
    "1 to 128 letters, digits, dots, underscores and hyphens, starting with a letter or digit.",
  );

/** What is absent of version, predecessor, time, fingerprint and trace is filled in when it is written. */
export const Handoff = protobufObject({
  schema_version: optional(SchemaVersion),
  id: HandoffId,
  task_url: TaskUrl,
  revision: absentIfEmpty(hex(40)),
  owner: Words(128),
  status: AnyWorkStatus,
  next_action: Words(8_192),
  decisions: list(Words(MAX_HANDOFF_BYTES).or(z.literal(""))),
  blockers: list(Words(MAX_HANDOFF_BYTES).or(z.literal(""))),
  evidence: list(
    protobufObject({
      description: Words(4_096),
      url: Words(4_096).refine(
        (url) => /^https?:\/\/\S+$/.test(url) && URL.canParse(url),
        "Expected an http or https address.",
      ),
      result: Words(4_096),
    }),
  ),
  predecessor_id: absentIfEmpty(HandoffId),
  recorded_at: optional(Timestamp),
  task_fingerprint: absentIfEmpty(hex(64)),
  trace_context: optional(
    protobufObject({
      trace_id: traceId(32),
      span_id: traceId(16),
      trace_flags: optional(integer(0, 255))
        .transform((flags) => flags || undefined)
        .optional(),
    }),
  ),
}).superRefine(({ status, blockers, evidence, task_url, revision }, context) => {
  const need = (field: string, message: string) => context.addIssue({ code: "custom", path: [field], message });
  if (/BLOCKED|OPERATOR/.test(status) && !blockers.some((text) => text.trim()))
    need("blockers", "Say what blocks the work.");
  if (status === "WORK_STATUS_DONE" && evidence.length === 0) need("evidence", "Work that is done needs evidence.");
  if (!revision && readIssueUrl(task_url)) need("revision", "A handoff on GitHub names its commit, in 40 hex digits.");
});
export type Handoff = z.output<typeof Handoff>;

export const RESUME_CONDITIONS = [
  "RESUME_CONDITION_READY",
  "RESUME_CONDITION_MISSING",
  "RESUME_CONDITION_STALE",
  "RESUME_CONDITION_CONFLICT",
  "RESUME_CONDITION_INVALID",
  "RESUME_CONDITION_SOURCE_ERROR",
] as const;
export type ResumeCondition = (typeof RESUME_CONDITIONS)[number];

export const Issue = z.object({
  id: z.number().describe("GitHub's id, by which an issue is named as a blocker"),
  number: z.int(),
  html_url: z.string(),
  title: z.string(),
  body: z.string(),
  state: z.string(),
});
export type Issue = z.infer<typeof Issue>;

export const StoredHandoff = z
  .custom<Handoff>()
  .meta({ type: "object", description: "A Handoff, with nothing left to fill in" });

const UnfinishedDependency = z.object({ issue_url: z.string(), reason: z.string() });
export type UnfinishedDependency = z.infer<typeof UnfinishedDependency>;

export const ResumeRecord = z
  .object({
    condition: z.enum(RESUME_CONDITIONS).describe("READY means that the data is current. It is no permission."),
    findings: z.array(z.string()),
    checkpoint: StoredHandoff.nullable(),
    checkpoint_url: z.string().nullable(),
    issue: Issue.nullable(),
    checked_at: z.string(),
    expected_revision: z.string().nullable(),
    unfinished_dependencies: z
      .array(UnfinishedDependency)
      .optional()
      .describe(
        "What must be finished first. Absent where it was not looked up: after a write, and for work that is done.",
      ),
  })
  .meta({ id: "ResumeRecord" });
export type ResumeRecord = z.infer<typeof ResumeRecord>;

export const ResumeQuery = z.strictObject({
  task_url: z.string().max(2_048),
  revision: z.string().max(100).toLowerCase().optional().describe("The commit that you have checked out"),
  max_age_seconds: queryInteger(0, MAX_INTEGER).optional().describe("Default: a day"),
});
export type ResumeQuery = z.output<typeof ResumeQuery>;
