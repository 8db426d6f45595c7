import { and, eq, sql } from "drizzle-orm";
import { expect, test } from "vitest";
import { runs } from "@/db/schema";
import { removeOldRuns } from "@/lib/server/runs/retention";
import { runtime } from "@/lib/server/runtime";
import { setUp } from "../support/api-server";
import { expectIntactLog } from "../support/load";
import { objects } from "../support/objects";

test("old ended runs go with all that they hold, the rest stays, and the audit chain still verifies", async () => {
  const t = await setUp();
  const ids = await objects(t, t.admin);
  await t.ran("npm test", false);
  await t.agent.post("/contexts/app/snapshots", { run_id: "run" });
  for (const run of ["recent", "running"]) await t.pre("a", {}, run);
  for (const run of ["run", "recent"]) await t.agent.post(`/runs/${run}/end`, { status: "completed" });
  await expectIntactLog(t.admin);
  const longAgo = sql`now() - interval '20001 days'`;
  const age = (id, dates) =>
    t.db
      .update(runs)
      .set(dates)
      .where(and(eq(runs.projectPk, t.projectPk), eq(runs.id, id)));
  await age("run", { endedAt: longAgo, updatedAt: longAgo });
  await age("running", { updatedAt: longAgo });

  expect((await t.admin.get("/search?q=npm")).items).not.toEqual([]);
  await removeOldRuns(runtime(), 20_000);
  expect((await t.admin.get("/runs")).items.map(({ id }) => id).sort()).toEqual(["recent", "running"]);
  expect((await t.admin.get("/search?q=npm")).items).toEqual([]);
  expect((await t.admin.send("GET", `/reviews/${ids.reviews}`)).status).toBe(404);
  expect((await t.admin.get("/contexts/app/snapshots")).items).toHaveLength(2);
  expect(await expectIntactLog(t.admin)).toContain('"run.removed"');
  expect((await t.admin.get("/audit?topic=decisions")).items).toMatchObject([
    { run_id: "run", review_id: ids.reviews },
  ]);

  await t.pre("b");
  expect((await t.admin.get("/runs/run/outline")).moments.map(({ type }) => type)).not.toContain("review.decided");
});
