import { sql } from "drizzle-orm";
import { boolean, index, integer, pgTable, text, uniqueIndex } from "drizzle-orm/pg-core";
import type { CallClass, CallRoute, Hints, RouteReason } from "@/lib/contract/calls";
import type { PreviewInput, Sightings } from "@/lib/contract/evidence";
import type { Observed } from "@/lib/contract/recovery";
import { attempts } from "./attempts";
import { exactJson, internalKey, primaryInternalKey, time, timeNow } from "./columns";
import { runPk } from "./runs";
import { wordIndex } from "./search";

/** What a call's latest card must remember, in order to apply its answer. */
export type CallCard = {
  refusal?: string;
  question?: string;
  episodeStopped: boolean;
  offer: { key: string; words: string }[];
};

export const calls = pgTable(
  "calls",
  {
    pk: primaryInternalKey(),
    runPk: runPk(),
    attemptPk: internalKey().references(() => attempts.pk),
    /** For a call outside any step: how many attempts the run had then. */
    afterPosition: integer().notNull().default(0),
    id: text().notNull(),
    taskId: text().notNull(),
    taskScopeId: text(),
    tool: text().notNull(),
    summary: text().notNull(),
    sourceAgent: text(),
    args: exactJson<unknown>(),
    editedArgs: exactJson<unknown>(),
    /** What, besides tool and arguments, the classing depended on; and when a hook passed it offline. */
    context: exactJson<
      Hints & { cwd?: string; checkouts?: string[]; absent_files?: string[]; subject?: string; passed_at?: string }
    >().notNull(),
    fingerprint: text().notNull(),
    class: text().$type<CallClass>().notNull(),
    checks: boolean().notNull(),
    /** Whether the tool as such only reads, whatever its arguments. */
    readOnlyTool: boolean().notNull(),
    generation: integer().notNull(),

    /** Null, like the route, when the call was never proposed. */
    proposalDigest: text(),
    route: text().$type<CallRoute>(),
    reason: text().$type<RouteReason>(),
    message: exactJson<string>(),
    /** In a pilot, offline, or in an unsupervised or imported run: what supervision would have done instead of allowing it. */
    wouldBe: exactJson<{ route: CallRoute; reason: RouteReason; why?: string }>(),
    grantIds: exactJson<string[]>(),
    /** The call's latest review. */
    reviewId: text(),
    card: exactJson<CallCard>(),
    /** For a held call: what the harness saw of the step when the card opened, and what the call would do. */
    sightings: exactJson<Omit<Sightings, "usage">>(),
    preview: exactJson<PreviewInput>(),
    /** The one try to which a yes was handed. On the wire this is `claim`. */
    tryId: text(),

    observationDigest: text(),
    /** Null until a result is known. */
    success: boolean(),
    /** Blocked, rejected or cancelled: it did not run to its end, and is no failure. */
    interrupted: boolean().notNull().default(false),
    /** It ran although nothing had allowed it. */
    unpermitted: boolean().notNull().default(false),
    /** An admin erased its text, so a result that arrives later is stored without any. */
    erased: boolean().notNull().default(false),
    error: exactJson<string>(),
    output: exactJson<unknown>(),
    observed: exactJson<Observed>(),
    createdAt: timeNow(),
    observedAt: time(),
  },
  (table) => [
    uniqueIndex().on(table.runPk, table.id),
    index().on(table.attemptPk, table.pk),
    index("calls_outside_steps").on(table.runPk, table.afterPosition, table.pk).where(sql`attempt_pk is null`),
    index("calls_unpermitted").on(table.runPk).where(sql`unpermitted`),
    index().on(table.createdAt, table.pk),
    wordIndex("calls"),
  ],
);

export type CallRecord = typeof calls.$inferSelect;

export const callFailed = sql`(not ${calls.success} and not ${calls.interrupted})`;
