import { sql } from "drizzle-orm";
import { boolean, index, pgTable, smallint, text, uniqueIndex } from "drizzle-orm/pg-core";
import type { PassCause, PersonRef } from "@/lib/contract/collaboration";
import type { Action, Decision, Outcome, Reason, ReviewKind, ReviewStatus, Vote } from "@/lib/contract/reviews";
import type { Approval } from "@/lib/contract/teams";
import type { JsonObject } from "@/lib/text/json";
import { attempts } from "./attempts";
import { calls } from "./calls";
import { exactJson, internalKey, primaryInternalKey, time, timeNow } from "./columns";
import { runPk } from "./runs";
import { wordIndex } from "./search";

export const reviews = pgTable(
  "reviews",
  {
    pk: primaryInternalKey(),
    id: text().notNull().unique(),
    projectPk: internalKey().notNull(),
    runPk: runPk(),
    attemptPk: internalKey().references(() => attempts.pk),
    callPk: internalKey().references(() => calls.pk),
    /** What a retry of the request would say again, such as "question:<request_id>". A renewal keeps it. */
    identity: text(),
    /** Shared by the attempts at one thing, such as one stage's gates. A renewal keeps it. */
    series: text(),
    kind: text().$type<ReviewKind>().notNull(),
    status: text().$type<ReviewStatus>().notNull().default("pending"),
    title: text().notNull(),
    reasons: exactJson<Reason[]>().notNull(),
    /** A sentence that is shown in place of the first reason, where there is something more exact to say. */
    why: text(),
    /** An index into RISKS, so that the queue's order is an index scan. */
    riskRank: smallint().notNull(),
    actions: exactJson<Action[]>().notNull(),
    request: exactJson<JsonObject>().notNull(),
    searchText: text().notNull(),
    deadline: time().notNull(),
    /** Fixed at opening, so that expiry needs no knowledge of the kind. */
    unansweredOutcome: text().$type<Outcome>().notNull(),
    outcome: text().$type<Outcome>(),
    message: exactJson<string>(),
    decision: exactJson<Omit<Decision, "decided_at">>(),
    /** The decision's action again, for queries: Postgres cannot read `decision` as JSON when a note holds a NUL. */
    action: text().$type<Action>(),
    decidedById: text(),
    approvalsRequired: smallint().notNull().default(1),
    /** For lists and notifications. A vote is judged by the policy and the teams themselves, never by this copy. */
    approval: exactJson<Approval>(),
    votes: exactJson<Vote[]>().notNull().default(sql`'[]'`),
    assignee: exactJson<PersonRef>(),
    /** When the assignee or the run's owner stops having it alone, and afterwards why. */
    passOnAt: time(),
    passedOn: text().$type<PassCause>(),
    erasedAt: time(),
    /** When a yes stopped being one. The decision stays on record, and `outcome` no longer says proceed. */
    takenBackAt: time(),
    renewedFrom: text(),
    follows: text(),
    /** The agent counts as waiting until then. Each of its requests for the answer moves this on. */
    waitedUntil: time(),
    /** When an approval lapses if the agent has not collected it. Only an approval of a tool call has one. */
    collectBy: time(),
    /** Set while a model has the review. At this time it goes to people, whatever became of the model. */
    modelUntil: time(),
    modelLeased: boolean().notNull().default(false),
    modelNote: exactJson<string>(),
    createdAt: timeNow(),
    closedAt: time(),
    collectedAt: time(),
  },
  (table) => [
    index("reviews_queue").on(table.projectPk, table.riskRank, table.pk).where(sql`status = 'pending'`),
    index("reviews_waiting").on(table.runPk).where(sql`status = 'pending'`),
    index("reviews_due").on(table.deadline).where(sql`status = 'pending'`),
    index("reviews_closed").on(table.projectPk, table.closedAt, table.pk).where(sql`status <> 'pending'`),
    index().on(table.projectPk, table.pk),
    // Holds every column by which Insights counts, so that it need not read the wide rows.
    index("reviews_figures").on(
      table.projectPk,
      table.createdAt,
      table.runPk,
      table.callPk,
      table.closedAt,
      table.modelUntil,
      table.status,
      table.reasons,
      table.action,
      table.decidedById,
    ),
    index().on(table.runPk, table.identity),
    index().on(table.attemptPk),
    index().on(table.callPk),
    index("reviews_lapsing").on(table.collectBy).where(sql`collect_by is not null`),
    index("reviews_with_model").on(table.modelUntil).where(sql`model_until is not null`),
    index("reviews_passing_on").on(table.passOnAt).where(sql`status = 'pending'`),
    uniqueIndex().on(table.renewedFrom),
    wordIndex("reviews"),
  ],
);

export type ReviewRow = typeof reviews.$inferSelect;
