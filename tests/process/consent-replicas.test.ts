import postgres from "postgres";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { ADMIN_TOKEN, httpClient, newProject } from "../support/client";
import { atTheRunsLock, beforeTheBody, RACES, race } from "../support/races";
import { startServer } from "../support/server-process";
import { freshStorage } from "../support/storage";

describe.runIf(process.env.TEST_DATABASE_URL)("a change that one replica has acknowledged holds on another", () => {
  let first;
  let second;
  let sql;
  beforeAll(async () => {
    const { DATABASE_URL } = await freshStorage();
    const env = { DATABASE_URL, HOLDPOINT_SECRET: "s".repeat(32), HOLDPOINT_INIT_ADMIN_TOKEN: ADMIN_TOKEN };
    [first, second] = await Promise.all([startServer({ env }), startServer({ env })]);
    sql = postgres(DATABASE_URL, { max: 2 });
  });
  afterAll(() => Promise.all([first.stop(), second.stop(), sql.end()]));

  const POINTS = {
    "before the body": () => beforeTheBody,
    "at the run's lock": () => atTheRunsLock(sql),
  };
  describe.each(Object.keys(POINTS))("%s", (point) => {
    test.each(Object.keys(RACES))("%s", async (name) => {
      const t = await newProject(first.url);
      await race(t, RACES[name], POINTS[point](), httpClient(second.url, ADMIN_TOKEN, t.slug));
    });
  });

  test("a grant's uses, when both are asked at once", async () => {
    const t = await newProject(first.url);
    const call = { tool: "refund", args: { amount: 120 } };
    await t.decide((await t.propose("", call)).review, "continue_task", { grant: { max_uses: 3 } });
    const agents = [t.agent, httpClient(second.url, t.key, t.slug)];
    const replies = await Promise.all(
      agents.flatMap((agent) =>
        Array.from({ length: 8 }, (_, index) => agent.post("/runs/run/proposals", { ...call, call_id: `c${index}` })),
      ),
    );
    expect(replies.filter(({ route }) => route === "allow")).toHaveLength(6);
    expect((await t.admin.get("/grants?status=all")).items).toMatchObject([{ status: "used_up", uses: 3 }]);
  });

  test("between a yes and its collection", async () => {
    const t = await newProject(first.url);
    const { review } = await t.propose("git push origin main");
    await t.decide(review, "continue");
    await httpClient(second.url, ADMIN_TOKEN, t.slug).post(`/projects/${t.slug}/pause`);
    expect((await t.agent.get(`/reviews/${review.id}`)).outcome).toBe("revise");
  });
});
