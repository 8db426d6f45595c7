import { z } from "zod";
import {
  ActorRef,
  AnyObject,
  anyCase,
  Id,
  integer,
  MAX_INTEGER,
  optional,
  PageQuery,
  Search,
  Timestamp,
} from "./fields";

/** Groups of event types, by which the log is filtered. */
export const TOPICS = {
  decisions: ["review.decided", "review.voted"],
  reviews: [
    "review.opened",
    "review.expired",
    "review.withdrawn",
    "review.collected",
    "review.lapsed",
    "review.passed_on",
    "review.assigned",
    "review.went_on",
    "comment.added",
    "comment.removed",
    "gate.answered_elsewhere",
  ],
  grants: ["grant.made", "grant.used", "grant.ended"],
  tickets: ["ticket.created", "ticket.deleted", "handoff.written"],
  contexts: [
    "snapshot.saved",
    "snapshots.pruned",
    "context.deleted",
    "instruction.added",
    "instruction.changed",
    "instruction.popped",
    "instruction.returned",
    "instruction.removed",
  ],
  controls: [
    "run.paused",
    "run.resumed",
    "run.reopened",
    "run.ended",
    "run.mode_changed",
    "run.budget_extended",
    "message.sent",
    "message.withdrawn",
    "project.paused",
    "project.resumed",
    "key.paused",
    "key.resumed",
  ],
  settings: [
    "project.created",
    "project.removed",
    "policy.changed",
    "pilot.started",
    "pilot.ended",
    "offline.changed",
    "channel.created",
    "channel.changed",
    "channel.removed",
    "delivery.retried",
    "payload.erased",
    "backup.made",
  ],
  access: [
    "member.changed",
    "member.removed",
    "member.restored",
    "person.renamed",
    "person.away",
    "person.back",
    "groups.changed",
    "team.created",
    "team.changed",
    "team.removed",
    "key.created",
    "key.rotated",
    "key.revoked",
    "agent.forgotten",
    "token.created",
    "token.rotated",
    "token.revoked",
    "slack.linked",
    "slack.unlinked",
  ],
  sign_ins: [
    "person.signed_in",
    "person.link_issued",
    "person.signed_out",
    "person.sessions_ended",
    "person.password_set",
    "person.password_removed",
  ],
  work: [
    "run.created",
    "run.updated",
    "run.imported",
    "run.removed",
    "step.pre",
    "step.post",
    "step.reconcile",
    "step.supervise",
    "step.sighted",
    "review.previewed",
    "call.proposed",
    "call.observed",
    "call.passed_offline",
    "message.handed_over",
    "message.delivered",
    "episode.prompted",
    "episode.started",
    "episode.stopped",
  ],
} as const;
export type Topic = keyof typeof TOPICS;
export type EventType = (typeof TOPICS)[Topic][number];

export const AuditEvent = z
  .object({
    id: z.string(),
    project: z.string(),
    at: z.string(),
    type: z.string(),
    actor: ActorRef.extend({ id: z.string() }),
    run_id: z.string().nullable(),
    review_id: z.string().nullable(),
    review_title: z
      .string()
      .nullish()
      .describe("The review's title as it is now, or null once retention has removed it. Not in the signed log."),
    data: AnyObject,
  })
  .meta({ id: "AuditEvent" });
export type AuditEvent = z.infer<typeof AuditEvent>;

export const AuditQuery = PageQuery.extend({
  topic: anyCase(["all", ...(Object.keys(TOPICS) as Topic[])])
    .optional()
    .describe("By default, what people did, and grants"),
  actor: Search,
  q: Search.describe("Finds the events of reviews with these words, such as a command"),
  run: Id.optional(),
  since: Timestamp.optional(),
  until: Timestamp.optional(),
});
export type AuditQuery = z.output<typeof AuditQuery>;

/** Names one attempt, call, review or message of a run, or everything in it. */
export const ErasureInput = z
  .strictObject({
    position: optional(integer(1, MAX_INTEGER)),
    call_id: optional(Id),
    review_id: optional(Id),
    message_id: optional(Id),
    everything: optional(z.literal(true)),
  })
  .refine(
    (input) => Object.values(input).filter(Boolean).length === 1,
    "Give one of position, call_id, review_id, message_id and everything.",
  );
export type ErasureInput = z.output<typeof ErasureInput>;

export const ERASED = "[erased]";
