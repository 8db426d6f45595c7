import { drizzle } from "drizzle-orm/postgres-js";
import postgres from "postgres";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { credentials } from "@/db/schema";
import { secretColumns } from "@/lib/server/credentials/owner";
import { ADMIN_TOKEN, httpClient, newProject, unique } from "../support/client";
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

  test("a team's votes, when they reach both at once, and a member's leaving", async () => {
    const t = await newProject(first.url);
    async function member(name, { url }) {
      const [{ person_id: id }, token] = [await t.invite(name, "supervisor"), unique("token")];
      await drizzle(sql, { casing: "snake_case" })
        .insert(credentials)
        .values({ id: unique("token"), personId: id, name, ...secretColumns(token) });
      const client = httpClient(url, token, t.slug);
      return { id, approve: (review) => client.send("POST", `/reviews/${review.id}/decision`, { action: "continue" }) };
    }
    const [cfo, controller] = [await member("CFO", first), await member("Controller", second)];
    const setTeam = (...people) =>
      t.admin.put(`/projects/${t.slug}/teams/finance`, { members: people.map(({ id }) => id) });
    await setTeam(cfo, controller);
    await t.admin.put(`/projects/${t.slug}/policy`, {
      rules: [{ effect: "ask", tool: "refund", approvers: ["finance"], approvals: 2 }],
    });
    const refund = async (amount) => (await t.propose("", { tool: "refund", args: { amount } })).review;
    const [both, later] = [await refund(1), await refund(2)];
    const replies = await Promise.all([cfo.approve(both), controller.approve(both)]);
    expect(replies.map(({ body }) => body.status).sort()).toEqual(["decided", "pending"]);

    await cfo.approve(later);
    await setTeam(cfo);
    expect((await controller.approve(later)).status).toBe(403);
  });

  test("between a yes and its collection", async () => {
    const t = await newProject(first.url);
    const { review } = await t.propose("git push origin main");
    await t.decide(review, "continue");
    await httpClient(second.url, ADMIN_TOKEN, t.slug).post(`/projects/${t.slug}/pause`);
    expect((await t.agent.get(`/reviews/${review.id}`)).outcome).toBe("revise");
  });
});
