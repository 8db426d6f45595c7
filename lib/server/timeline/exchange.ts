import { and, eq, gt, lte } from "drizzle-orm";
import { attempts, calls, type ReviewRow, type RunRow, reviews } from "@/db/schema";
import { ERASED } from "@/lib/contract/audit";
import type { CallRequest } from "@/lib/contract/calls";
import { readReport } from "@/lib/contract/checkpoint";
import { excerpt } from "@/lib/contract/excerpt";
import type { Card } from "@/lib/contract/timeline";
import { selfDescriptions } from "@/lib/rules/calls/operation";
import type { Ctx } from "@/lib/server/base/ctx";
import { mayReadEvidence } from "@/lib/server/evidence/of-attempt";
import { asText } from "@/lib/text/plain";

const MAX_ROUNDS = 20;
const MAX_ANSWER_CHARACTERS = 8_000;

type Round = { asked: ReviewRow; next: ReviewRow };

/** What a client sends with every proposal, such as a tool's description, is no answer. */
function newIn({ asked, next }: Round, read: (request: CallRequest) => (string | null)[]): string {
  const before = read(asked.request as CallRequest);
  return read(next.request as CallRequest)
    .filter((text) => text?.trim() && !before.includes(text))
    .join("\n\n");
}

/** What the agent said after the call that was questioned, up to the one that it proposed next. */
async function saidBetween({ db }: Ctx, run: RunRow, { asked, next }: Round): Promise<string> {
  const [from, to] = [asked.callPk ?? 0, next.callPk ?? 0];
  const [call] = await db
    .select({ sightings: calls.sightings, attemptPk: calls.attemptPk, sourceAgent: calls.sourceAgent })
    .from(calls)
    .where(eq(calls.pk, to));
  const since = await db
    .select({ id: calls.id })
    .from(calls)
    .where(and(eq(calls.runPk, run.pk), gt(calls.pk, from), lte(calls.pk, to)));
  const ids = new Set(since.map(({ id }) => id));
  const words = (call?.sightings?.words ?? [])
    .filter(({ source_agent }) => Boolean(source_agent) === Boolean(call?.sourceAgent))
    .filter(({ before_call_id: id }) => id === undefined || ids.has(id));
  // An agent may answer by ending its turn, and propose the call again in a later one.
  const [step] = await db
    .select({ pk: attempts.pk, post: attempts.post })
    .from(calls)
    .innerJoin(attempts, eq(attempts.pk, calls.attemptPk))
    .where(and(eq(calls.pk, from), gt(attempts.reportedAt, asked.createdAt), lte(attempts.reportedAt, next.createdAt)));
  const report = step ? asText(readReport(step.post).actual_output) : "";
  return [report, ...words.map(({ text }) => text)].join("\n\n").trim();
}

async function answerIn(ctx: Ctx, run: RunRow, round: Round): Promise<string> {
  if (round.next.erasedAt) return ERASED;
  return (
    newIn(round, ({ rationale }) => [rationale]) ||
    (mayReadEvidence(ctx.actor, run) && (await saidBetween(ctx, run, round))) ||
    newIn(round, ({ next_tool = "", args }) => selfDescriptions(next_tool, args))
  );
}

/** The questions that led to this review, oldest first, each with the agent's answer. */
export async function exchangeBefore(ctx: Ctx, run: RunRow, review: ReviewRow): Promise<Card["exchange"]> {
  const exchange: Card["exchange"] = [];
  for (let next = review, round = 0; next.follows && round < MAX_ROUNDS; round++) {
    const [asked] = await ctx.db
      .select()
      .from(reviews)
      .where(and(eq(reviews.id, next.follows), eq(reviews.runPk, run.pk)));
    if (!asked) break;
    if (asked.decision?.action === "clarify") {
      const answer = await answerIn(ctx, run, { asked, next });
      exchange.unshift({
        review_id: asked.id,
        asked_by: asked.decision.decided_by.name,
        question: asked.decision.note ?? ERASED,
        answer: answer ? excerpt(answer, MAX_ANSWER_CHARACTERS) : null,
      });
    }
    next = asked;
  }
  return exchange;
}
