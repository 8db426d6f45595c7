import { and, eq, sql } from "drizzle-orm";
import { expect, test } from "vitest";
import { usage } from "@/db/schema";
import { getSpend } from "@/lib/server/insights/get-spend";
import { runtime } from "@/lib/server/runtime";
import { setUp } from "../support/api-server";

const SONNET = { model: "claude-sonnet-4-5", input_tokens: 1_000_000, output_tokens: 100_000 };
const HAIKU = { model: "claude-haiku-4-5", input_tokens: 1_000_000, output_tokens: 0 };
const OURS = { model: "our-own-model", input_tokens: 500, output_tokens: 50 };

async function spend(t, run, agent, models) {
  await t.agent.put(`/runs/${run}`, { agent, goal: `Goal of ${run}` });
  await t.pre("a", {}, run);
  await t.agent.put(`/runs/${run}/steps/a/sightings`, { usage: models });
  await t.post("a", {}, run);
}

test("spend is summed by day, agent and run, and a sum with an unknown price in it has no cost", async () => {
  const [t, elsewhere] = [await setUp(), await setUp()];
  expect((await t.admin.get("/spend")).total).toMatchObject({ runs: 0, input_tokens: 0 });
  await spend(elsewhere, "theirs", "coder", [SONNET]);
  await spend(t, "unpriced", "local", [OURS]);
  await spend(t, "mixed", "coder", [SONNET, OURS]);
  await spend(t, "older", "helper", [HAIKU]);
  await t.db
    .update(usage)
    .set({ recordedAt: sql`recorded_at - interval '48 hours'` })
    .where(and(eq(usage.projectPk, t.projectPk), eq(usage.model, HAIKU.model)));

  const week = await t.admin.get("/spend");
  expect(week).toMatchObject({
    total: { input_tokens: 2_001_000, output_tokens: 100_100, cost_usd: null, known_cost_usd: 5.5, runs: 3 },
    by_agent: [
      { agent: "coder", cost_usd: null, known_cost_usd: 4.5 },
      { agent: "helper", cost_usd: 1 },
      { agent: "local", cost_usd: null, known_cost_usd: 0, input_tokens: 500 },
    ],
    by_run: [
      { run_id: "mixed", title: "Goal of mixed", url: `${t.url}/p/${t.slug}/runs/mixed` },
      { run_id: "older" },
      { run_id: "unpriced" },
    ],
    unpriced_models: [OURS.model],
  });
  expect(week.by_day.map(({ cost_usd }) => cost_usd)).toEqual([0, 0, 0, 0, 1, 0, null]);
  expect((await t.admin.get("/spend?days=2")).total).toMatchObject({ runs: 2, known_cost_usd: 4.5 });

  const actor = { type: "person", role: "viewer", project: { pk: t.projectPk, slug: t.slug } };
  expect(await getSpend({ ...runtime(), actor }, 7, 1)).toEqual(week);
});
