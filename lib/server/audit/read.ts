import { stringify as toCsv } from "csv-stringify/sync";
import { and, between, desc, eq, gt, inArray, lt, lte, or, sql } from "drizzle-orm";
import { events, reviews, runs, seals } from "@/db/schema";
import { type AuditEvent, type AuditQuery, TOPICS } from "@/lib/contract/audit";
import type { Page } from "@/lib/contract/fields";
import { Problem } from "@/lib/contract/problem";
import { publicKeyOf, signed, signingKeyOf } from "@/lib/rules/audit/chain";
import { requireRole } from "@/lib/server/base/actor";
import type { Ctx, Services } from "@/lib/server/base/ctx";
import { containsWords, instant, toPage } from "@/lib/server/base/queries";
import { runNamed } from "@/lib/server/runs/load";
import { stringifyExact } from "@/lib/text/json";
import { sealEvents, toAuditEvent } from "./seal";

/** By the run's key, which has an index; only a run that retention has removed is looked for by its id. */
async function ofRun(ctx: Ctx, id: string) {
  const [run] = await ctx.db.select({ pk: runs.pk }).from(runs).where(runNamed(ctx.actor, id));
  return run ? eq(events.runPk, run.pk) : eq(events.runId, id);
}

/** Newest first. A review's title is looked up here and never stored with the event, so that erasing reaches it. */
export async function listEvents(
  ctx: Ctx,
  { topic, actor: who, q, run, since, until, cursor, limit }: AuditQuery,
): Promise<Page<AuditEvent>> {
  const { actor } = ctx;
  requireRole(actor, "viewer");
  const byDefault = or(
    inArray(events.actorType, ["person", "model"]),
    inArray(events.type, [...TOPICS.grants, ...TOPICS.access, "review.lapsed"]),
  );
  const rows = await ctx.db
    .select({ event: events, title: reviews.title })
    .from(events)
    .leftJoin(reviews, and(eq(reviews.id, events.reviewId), eq(reviews.projectPk, actor.project.pk)))
    .where(
      and(
        eq(events.projectPk, actor.project.pk),
        topic === undefined ? byDefault : topic === "all" ? undefined : inArray(events.type, [...TOPICS[topic]]),
        run ? await ofRun(ctx, run) : undefined,
        since ? sql`${events.createdAt} >= ${instant(since)}` : undefined,
        until ? sql`${events.createdAt} < ${instant(until)}` : undefined,
        cursor === undefined ? undefined : lt(events.pk, cursor),
        ...containsWords(events.actorName, who),
        ...containsWords(reviews.searchText, q),
      ),
    )
    .orderBy(desc(events.pk))
    .limit(limit + 1);
  return toPage(
    rows,
    limit,
    ({ event }) => event.pk,
    ({ event, title }) => ({ ...toAuditEvent(event, actor.project.slug), review_title: title }),
  );
}

export function auditPublicKey(ctx: Services): { public_key: string } {
  return { public_key: publicKeyOf(signingKeyOf(ctx.secret)) };
}

const SEALS_AT_ONCE = 20;

/** The whole chain as JSON Lines, in pieces. A batch's first row carries its seal, and the last row of all a closing signature. */
export async function exportChain(ctx: Ctx): Promise<AsyncIterable<string>> {
  requireRole(ctx.actor, "viewer");
  await sealEvents(ctx);
  const { db, secret } = ctx;
  const { pk, slug } = ctx.actor.project;
  const [newest] = await db.select().from(seals).where(eq(seals.projectPk, pk)).orderBy(desc(seals.lastSeq)).limit(1);
  const last = newest?.lastSeq ?? 0;
  // Such a row would show on the Audit page, and be missing from an export that verifies.
  const lastSealed = sql`(select coalesce(max(${seals.lastSeq}), 0) from ${seals} where ${seals.projectPk} = ${pk})`;
  const [stray] = await db
    .select({ pk: events.pk })
    .from(events)
    .where(and(eq(events.projectPk, pk), or(lt(events.seq, 1), gt(events.seq, lastSealed))))
    .limit(1);
  if (stray)
    throw new Problem(
      "conflict",
      `Event evt_${stray.pk} claims a place that no seal covers. The log was changed in the database.`,
    );
  const end = signed(
    { project: slug, last, hash: newest?.seal.hash, exported_at: new Date().toISOString() },
    signingKeyOf(secret),
  );

  return (async function* () {
    for (let done = 0; done < last; ) {
      const batch = await db
        .select()
        .from(seals)
        .where(and(eq(seals.projectPk, pk), gt(seals.lastSeq, done), lte(seals.lastSeq, last)))
        .orderBy(seals.lastSeq)
        .limit(SEALS_AT_ONCE);
      const upTo = batch.at(-1)?.lastSeq ?? last;
      const rows = await db
        .select()
        .from(events)
        .where(and(eq(events.projectPk, pk), between(events.seq, done + 1, upTo)))
        .orderBy(events.seq);
      const lines = rows.map((event) => {
        const seal = batch.find((each) => each.seal.from === event.seq)?.seal;
        return `${stringifyExact({ seq: event.seq, ...toAuditEvent(event, slug), seal, end: event.seq === last ? end : undefined })}\n`;
      });
      yield lines.join("");
      done = upTo;
    }
  })();
}

/** What a filter finds, for a spreadsheet. A cell that would be read as a formula gets a leading apostrophe. */
export async function exportCsv(ctx: Ctx, query: AuditQuery): Promise<AsyncIterable<string>> {
  let page = await listEvents(ctx, { ...query, limit: 1_000 });
  return (async function* () {
    yield toCsv([["time", "event", "actor_type", "actor", "run", "review", "details", "review_title"]], {
      bom: true,
      record_delimiter: "windows",
    });
    for (;;) {
      const cells = page.items.map(({ at, type, actor, run_id, review_id, review_title, data }) => [
        at,
        type,
        actor.type,
        actor.name,
        run_id?.trimStart(),
        review_id,
        stringifyExact(data),
        review_title,
      ]);
      yield toCsv(cells, { escape_formulas: true, quoted: true, record_delimiter: "windows" });
      if (!page.next_cursor) return;
      page = await listEvents(ctx, { ...query, limit: 1_000, cursor: Number(page.next_cursor) });
    }
  })();
}
