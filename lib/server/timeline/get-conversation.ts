import { type AnyColumn, and, eq, inArray, type SQL, sql } from "drizzle-orm";
import { attempts, calls, type RunRow, reviews } from "@/db/schema";
import { ROOT_TASK } from "@/lib/contract/calls";
import { readCommitment, readReport } from "@/lib/contract/checkpoint";
import {
  CONVERSATION_PAGE_SIZE,
  type ConversationEntry,
  type ConversationPage,
  type ConversationQuery,
} from "@/lib/contract/conversation";
import { excerpt } from "@/lib/contract/excerpt";
import { Problem } from "@/lib/contract/problem";
import type { Moment } from "@/lib/contract/timeline";
import type { Ctx } from "@/lib/server/base/ctx";
import { isAnyOf } from "@/lib/server/base/queries";
import { requireEvidenceReader } from "@/lib/server/evidence/of-attempt";
import { summaryColumns, toSummary } from "@/lib/server/reviews/shape";
import { findRun } from "@/lib/server/runs/load";
import { asText } from "@/lib/text/plain";
import { selectAttemptRows } from "./attempt-rows";
import { type CallOutline, layOutConversation, type Slot } from "./lay-out-conversation";
import { selectMoments } from "./moments";
import { isNotable, selectCallRows } from "./read-calls";
import { placeWords } from "./words";

const MAX_REVIEWS = 200;

const milliseconds = (time: AnyColumn): SQL<number> => sql`floor(date_part('epoch', ${time}) * 1000)`.mapWith(Number);

/** The order of the whole run comes from a few narrow columns. Content is read only for the page. */
export async function getConversation(ctx: Ctx, runId: string, query: ConversationQuery): Promise<ConversationPage> {
  const { db } = ctx;
  const run = await findRun(ctx, runId);
  requireEvidenceReader(ctx.actor, run);
  // Calls first, so that the step of each is among those that are read next.
  const outlines = await db
    .select({
      id: calls.id,
      attemptPk: calls.attemptPk,
      afterPosition: calls.afterPosition,
      at: milliseconds(calls.createdAt),
      folds: sql<boolean>`${calls.class} = 'read' and not ${calls.unpermitted} and not ${calls.interrupted}
        and ${calls.success} is not null and ${isNotable} is not true`,
      task: calls.taskId,
      subAgent: sql<string | null>`case when ${calls.taskId} <> ${ROOT_TASK} then ${calls.sourceAgent} end`,
    })
    .from(calls)
    .where(eq(calls.runPk, run.pk))
    .orderBy(calls.createdAt, calls.pk);
  const [steps, { moments, hidden }] = await Promise.all([
    db
      .select({
        pk: attempts.pk,
        position: attempts.position,
        startedAt: milliseconds(attempts.startedAt),
        reportedAt: milliseconds(attempts.reportedAt),
      })
      .from(attempts)
      .where(eq(attempts.runPk, run.pk))
      .orderBy(attempts.position),
    selectMoments(ctx, run),
  ]);
  // The calls outside any step, and the prompt that began an episode, are in the story themselves.
  const told = moments.filter(({ type, detail }) => type !== "calls" && detail !== "user_message");
  const slots = layOutConversation({ steps, calls: outlines, moments: told });

  const page = query.call === undefined ? query.page : pageOfCall(slots, query.call);
  const shown = slots.slice(page * CONVERSATION_PAGE_SIZE, (page + 1) * CONVERSATION_PAGE_SIZE);
  return {
    page,
    total: slots.length,
    entries: await fill(ctx, run, shown, outlines),
    moments_hidden: hidden,
  };
}

function pageOfCall(slots: Slot<unknown>[], callId: string): number {
  const index = slots.findIndex((slot) => slot.type === "calls" && slot.calls.some(({ id }) => id === callId));
  if (index === -1) throw new Problem("not_found", "This run has no call with that id.");
  return Math.floor(index / CONVERSATION_PAGE_SIZE);
}

/** One attempt at a time, of which only excerpts are kept, since each can be megabytes. */
async function readTexts(ctx: Ctx, attemptPks: number[], callIds: Set<string>) {
  const texts = new Map<number, ReturnType<typeof textsOf>>();
  const textsOf = ({ pre, post, sightings }: Pick<typeof attempts.$inferSelect, "pre" | "post" | "sightings">) => {
    const { actual_output } = readReport(post);
    return {
      prompt: excerpt(readCommitment(pre).instruction),
      report: excerpt(actual_output),
      words: placeWords(sightings?.words ?? [], callIds, asText(actual_output)),
    };
  };
  for (const pk of attemptPks) {
    const [attempt] = await ctx.db
      .select({ pre: attempts.pre, post: attempts.post, sightings: attempts.sightings })
      .from(attempts)
      .where(eq(attempts.pk, pk));
    if (attempt) texts.set(pk, textsOf(attempt));
  }
  return texts;
}

async function fill(ctx: Ctx, run: RunRow, slots: Slot<Omit<Moment, "after">>[], allCalls: CallOutline[]) {
  const attemptPks = [...new Set(slots.flatMap((slot) => ("step" in slot && slot.step ? slot.step.pk : [])))];
  const framed = slots.flatMap((slot) => (slot.type === "prompt" || slot.type === "report" ? slot.step.pk : []));
  const callIds = slots.flatMap((slot) => (slot.type === "calls" ? slot.calls.map(({ id }) => id) : []));
  const [texts, stepRows, callRows, stepReviews] = await Promise.all([
    readTexts(ctx, attemptPks, new Set(allCalls.map(({ id }) => id))),
    selectAttemptRows(ctx, run, inArray(attempts.pk, framed)),
    selectCallRows(ctx, run, isAnyOf(calls.id, callIds), callIds.length),
    ctx.db
      .select(summaryColumns)
      .from(reviews)
      .where(and(inArray(reviews.attemptPk, framed), inArray(reviews.kind, ["plan", "step"])))
      .orderBy(reviews.pk)
      .limit(MAX_REVIEWS),
  ]);
  const rowOf = new Map(callRows.map(({ row }) => [row.call_id, row]));

  // Retention may delete the run between two of these reads, and its entries are then left out.
  return slots.flatMap((slot): ConversationEntry[] => {
    if (slot.type === "moment") return [{ type: "moment", id: slot.moment.id, moment: slot.moment }];
    if (slot.type === "sub_agent")
      return [
        { type: "sub_agent", id: `agent-${slot.first.id}`, name: slot.first.subAgent ?? "", call_count: slot.count },
      ];
    const text = slot.step && texts.get(slot.step.pk);
    if (slot.type === "calls") {
      const spoken = slot.calls.flatMap(({ id }) => {
        const row = rowOf.get(id);
        return row ? { ...row, words: text?.words.before.get(id) ?? null } : [];
      });
      const position = slot.step?.position ?? null;
      return [{ type: "calls", id: `call-${slot.calls[0]?.id}`, position, nested: slot.nested, calls: spoken }];
    }
    const step = stepRows.find(({ position }) => position === slot.step.position);
    if (!step || !text) return [];
    const itsReviews = stepReviews
      .filter(({ attemptPk, kind }) => attemptPk === slot.step.pk && (kind === "plan") === (slot.type === "prompt"))
      .map((review) => toSummary(ctx, review, run));
    const entry = { id: `${slot.type}-${step.position}`, step, reviews: itsReviews };
    return slot.type === "prompt"
      ? [{ type: "prompt", ...entry, text: text.prompt }]
      : [{ type: "report", ...entry, text: text.report, words: text.words.last }];
  });
}
