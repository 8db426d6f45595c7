import { z } from "zod";
import { ticketKeyOf } from "@/lib/addresses/task-url";
import { anyCase, array, Id, list, optional, PageQuery } from "./fields";
import {
  AnyWorkStatus,
  absentIfEmpty,
  Issue,
  protobufEnum,
  protobufObject,
  RESUME_CONDITIONS,
  ResumeRecord,
  SchemaVersion,
  StoredHandoff,
  TaskUrl,
  WORK_STATUSES,
  Words,
} from "./handoffs";
import { RUN_STATUSES } from "./runs";

export const DEPENDENCY_CONDITIONS = [
  "DEPENDENCY_CONDITION_COMPLETED",
  "DEPENDENCY_CONDITION_IMPLEMENTATION_MERGED",
  "DEPENDENCY_CONDITION_STACKED_OR_MERGED",
] as const;
export type DependencyCondition = (typeof DEPENDENCY_CONDITIONS)[number];

export const DEPENDENCY_TEXT: Record<DependencyCondition, string> = {
  DEPENDENCY_CONDITION_COMPLETED: "Must be completed",
  DEPENDENCY_CONDITION_IMPLEMENTATION_MERGED: "Must be merged",
  DEPENDENCY_CONDITION_STACKED_OR_MERGED: "Can be built on, or merged",
};

export type Dependency = { issue_url: string; condition: DependencyCondition };

/** Work can start on top of a stackable dependency, so that one does not block. */
export const blocks = ({ condition }: Pick<Dependency, "condition">) =>
  condition !== "DEPENDENCY_CONDITION_STACKED_OR_MERGED";

export const MAX_BLOCKERS = 50;
const Items = array(Words(8_192)).refine(({ length }) => length >= 1 && length <= 100, "Give 1 to 100 items.");

export const TicketSpec = protobufObject({
  schema_version: optional(SchemaVersion),
  repository: absentIfEmpty(
    z
      .string()
      .max(200)
      .regex(/^(?!\.+\/)[\w.-]+\/(?!\.+$)[\w.-]+$/, "Expected owner/name."),
  ),
  title: Words(1_024).refine(
    (title) => [...title].length <= 256 && !/\p{Cc}/u.test(title),
    "One line of at most 256 characters.",
  ),
  goal: Words(32_768),
  scope: Items,
  acceptance: Items,
  dependencies: list(
    protobufObject({ issue_url: TaskUrl, condition: protobufEnum("DEPENDENCY_CONDITION_", DEPENDENCY_CONDITIONS) }),
  )
    .refine(
      (all) => all.length <= 100 && all.filter(blocks).length <= MAX_BLOCKERS,
      `At most 100, of which ${MAX_BLOCKERS} block.`,
    )
    .refine(
      (all) => new Set(all.map(({ issue_url }) => ticketKeyOf(issue_url))).size === all.length,
      "A dependency is listed twice.",
    ),
  source: optional(anyCase(["holdpoint", "github"])).describe(
    "Default: github if there is a repository and the server has a token",
  ),
  request_id: optional(Id).describe("Makes a retry safe"),
});
export type TicketSpec = z.output<typeof TicketSpec>;

export const Links = z.object({
  issue: Issue,
  linked_dependencies: z.array(z.string()),
  failed_dependencies: z
    .array(z.object({ issue_url: z.string(), error: z.string() }))
    .describe("The ticket exists without these links"),
});
export type Links = z.infer<typeof Links>;

export const Receipt = Links.extend({ ticket_id: z.string(), task_url: z.string() }).meta({ id: "Receipt" });
export type Receipt = z.infer<typeof Receipt>;

/** As of the last time that its source was read, except that its age and `waits_for` are always current. */
export const Ticket = z
  .object({
    id: z.string(),
    task_url: z.string(),
    source: z.enum(["holdpoint", "github"]),
    title: z.string(),
    status: z.enum(WORK_STATUSES),
    condition: z.enum(RESUME_CONDITIONS),
    owner: z.string().nullable(),
    next_action: z.string().nullable(),
    blocker: z.string().nullable(),
    waits_for: z.int().describe("Of a ticket kept in Holdpoint: how many others there must be done first, and are not"),
    handed_off_at: z.string().nullable().describe("When its latest handoff was written"),
    updated_at: z.string(),
  })
  .meta({ id: "Ticket" });
export type Ticket = z.infer<typeof Ticket>;

export const TicketQuery = PageQuery.extend({ status: AnyWorkStatus.optional() });
export type TicketQuery = z.output<typeof TicketQuery>;

export const ChainLink = z.object({ handoff: StoredHandoff, url: z.string(), author: z.string() });
export type ChainLink = z.infer<typeof ChainLink>;

export const TicketView = z.object({
  ticket: Ticket,
  resume: ResumeRecord,
  chain: z.array(ChainLink).describe("Oldest first; at most the last 100"),
  runs: z.array(z.object({ id: z.string(), title: z.string(), agent: z.string(), status: z.enum(RUN_STATUSES) })),
});
export type TicketView = z.infer<typeof TicketView>;
