import { parse as parseCsv } from "csv-parse/sync";
import { eq, is, sql } from "drizzle-orm";
import { getTableConfig, PgTable } from "drizzle-orm/pg-core";
import { expect, test } from "vitest";
import * as schema from "@/db/schema";
import { ChainVerifier } from "@/lib/rules/audit/chain";
import { setUp } from "../support/api-server";
import { unique } from "../support/client";

async function verify(t) {
  const verifier = new ChainVerifier((await t.admin.get("/audit/public-key")).public_key);
  for (const line of (await t.admin.send("GET", "/audit/export.jsonl")).text.trim().split("\n")) verifier.add(line);
  return verifier.finish();
}

async function tablesHolding(t, text) {
  const found = [];
  for (const table of Object.values(schema).filter((each) => is(each, PgTable))) {
    const { name } = getTableConfig(table);
    if (await t.db.$count(table, sql`strpos(${sql.identifier(name)}::text, ${text}) > 0`)) found.push(name);
  }
  return found.sort();
}

test("a decision is logged with who made it and a digest of what was shown", async () => {
  const t = await setUp();
  const review = await t.drift("a");
  await t.decide(review, "continue");
  expect((await t.admin.get("/audit?topic=decisions&actor=adm&run=run")).items).toMatchObject([
    {
      type: "review.decided",
      actor: { name: "Admin" },
      review_id: review.id,
      data: { action: "continue", request_digest: expect.stringMatching(/^[0-9a-f]{64}$/) },
    },
  ]);
  expect((await t.admin.get("/audit?until=2020-01-01T00:00:00Z")).items).toEqual([]);
});

test("an event that commits late with an early key is still chained, and a change in the database is found", async () => {
  const t = await setUp();
  await t.drift("a");
  const [taken] = await t.db
    .insert(schema.events)
    .values({ projectPk: -1, type: "run.created", actorType: "system", actorId: "", actorName: "", data: {} })
    .returning();
  await t.db.delete(schema.events).where(eq(schema.events.pk, taken.pk));
  await t.drift("b");
  const { rows } = await verify(t);
  await t.db.insert(schema.events).values({ ...taken, projectPk: t.projectPk });
  expect((await verify(t)).rows).toBe(rows + 1);
  await t.db.update(schema.events).set({ actorName: "Someone else" }).where(eq(schema.events.pk, taken.pk));
  await expect(verify(t)).rejects.toThrow(`Row ${rows + 1} was changed`);
});

test("CSV holds no formula", async () => {
  const t = await setUp();
  await (await t.person("supervisor", '=HYPERLINK("x")')).put(`/runs/${encodeURIComponent("@SUM(1,2)")}`, {});
  const [row] = parseCsv((await t.admin.send("GET", "/audit/export.csv")).text, { columns: true, bom: true });
  expect([row.actor, row.run]).toEqual([`'=HYPERLINK("x")`, "'@SUM(1,2)"]);
});

test("an erased attempt or call is gone from every table, and the chain still verifies", async () => {
  const t = await setUp();
  const [inStep, inCall, inGoal] = [unique("leak"), unique("leak"), unique("leak")];
  await t.agent.put("/runs/run", { goal: inGoal });
  const review = await t.drift("a", { pre: { instruction: inStep }, post: { actual_output: inStep } });
  const call = await t.propose(`wrap ${inCall}`);
  await t.decide(call.review, "continue_task", { note: inCall });
  await t.admin.post(`/grants/${(await t.agent.get("/grants")).items[0].id}/rule`);
  await t.observe(call, false, { err_summary: inCall, output: inCall });
  const later = await t.propose("git push");
  await verify(t);
  expect([await tablesHolding(t, inStep), await tablesHolding(t, inCall)]).toEqual([
    ["attempts", "reviews"],
    ["calls", "grants", "policy_versions", "projects", "reviews", "task_episodes"],
  ]);

  const erase = (target) => t.admin.post("/runs/run/erasures", target);
  expect((await erase({ review_id: review.id })).digests).toContain(review.request.digests.post);
  await erase({ call_id: call.call_id });
  expect([await tablesHolding(t, inStep), await tablesHolding(t, inCall)]).toEqual([[], []]);
  expect((await t.admin.get(`/reviews/${review.id}/card`)).review.status).toBe("withdrawn");
  expect((await t.decide(later.review, "continue")).outcome).toBe("proceed");
  await erase({ everything: true });
  await t.agent.put("/runs/run", { goal: inGoal });
  expect([await tablesHolding(t, inGoal), (await t.events("payload.erased")).length]).toEqual([[], 3]);
  expect((await verify(t)).project).toBe(t.slug);
});

test("a channel's secrets are not stored in the clear, and a private address is refused", async () => {
  const t = await setUp();
  const secret = unique("secret");
  const path = `/projects/${t.slug}/channels`;
  for (const destination of [
    { type: "webhook", url: `http://localhost:1/${secret}` },
    { type: "email", url: `smtp://u:${secret}@127.0.0.1:1`, from: "a@example.com", to: ["b@example.com"] },
  ]) {
    const { id } = await t.admin.post(path, { name: "Local", destination });
    expect(await t.admin.post(`${path}/${id}/test`)).toEqual({
      sent: false,
      error: expect.stringContaining("private or local address"),
    });
  }
  expect(await tablesHolding(t, secret)).toEqual([]);
  expect((await t.admin.send("GET", path)).text).not.toMatch(new RegExp(`${secret}|whsec_`));
});

test("a log that was unsealed and signed again shows it, and a row outside every seal fails the export", async () => {
  const t = await setUp();
  const { events, seals } = schema;
  expect((await verify(t)).sealed_late).toBeNull();
  await t.db.inTransaction(async (tx) => {
    await tx.delete(seals).where(eq(seals.projectPk, t.projectPk));
    await tx
      .update(events)
      .set({ seq: null, createdAt: new Date("2020-01-01") })
      .where(eq(events.projectPk, t.projectPk));
  });
  expect((await verify(t)).sealed_late).toMatchObject({ row: 1, at: "2020-01-01T00:00:00.000Z" });
  await t.db.update(events).set({ seq: 0 }).where(eq(events.projectPk, t.projectPk));
  expect((await t.admin.send("GET", "/audit/export.jsonl")).body.detail).toContain("no seal covers");
});
