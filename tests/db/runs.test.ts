import { eq } from "drizzle-orm";
import { expect, test } from "vitest";
import { projects } from "@/db/schema";
import { setUp } from "../support/api-server";
import { commitment, httpClient } from "../support/client";

test("a mode is raised to the project's least, and a key can only tighten it", async () => {
  const t = await setUp();
  const modeAfter = async (who, mode) => (await who.put("/runs/run", { mode })).mode;
  expect(await modeAfter(t.agent, "unsupervised")).toBe("supervised");
  expect(await modeAfter(t.agent, "HUMAN")).toBe("human");
  await t.pre("a");
  expect((await t.post("a")).review.reasons).toEqual(["human_mode"]);
  expect(await modeAfter(t.agent, "supervised")).toBe("human");
  expect(await modeAfter(t.admin, "supervised")).toBe("supervised");
});

test("an unsupervised run is reconciled and not held, until a person pauses it", async () => {
  const t = await setUp();
  await t.db.update(projects).set({ leastMode: "unsupervised" }).where(eq(projects.pk, t.projectPk));
  await t.agent.put("/runs/run", { mode: "unsupervised" });
  await t.pre("a");
  expect(await t.post("a", { concerns: ["c"] })).toMatchObject({
    outcome: "proceed",
    reconcile: { triggers: ["concerns_raised"] },
    review: null,
  });
  await t.admin.post("/runs/run/pause");
  await t.pre("b");
  expect((await t.post("b")).review.reasons).toEqual(["run_paused"]);
  expect((await t.agent.put("/runs/run", {})).paused).toBe(true);
  expect((await t.admin.post("/runs/run/resume")).paused).toBe(false);
});

test("a workspace is set once, and never to a home folder", async () => {
  const t = await setUp();
  const workspaces = [];
  for (const workspace of ["/home/dev", "/home/dev/app", "/srv/other"])
    workspaces.push((await t.agent.put("/runs/run", { workspace })).workspace);
  expect(workspaces).toEqual([null, "/home/dev/app", "/home/dev/app"]);
});

test("an ended run refuses new work, records a late report, and is reopened by its agent", async () => {
  const t = await setUp();
  await t.pre("a");
  await t.agent.post("/runs/run/end", { status: "completed" });
  for (const step of ["a", "b"])
    expect((await t.agent.send("POST", "/runs/run/steps/pre", commitment(step))).body.code).toBe("run_ended");
  expect(
    (await t.agent.send("POST", "/runs/run/questions", { request_id: "q", questions: [{ text: "?" }] })).body.code,
  ).toBe("run_ended");
  expect(await t.post("a", { met_commitment: false })).toMatchObject({
    review: null,
    reconcile: { triggers: ["commitment_not_met"] },
  });
  expect((await t.agent.put("/runs/run", {})).status).toBe("running");
});

test("only a person reopens a stopped run", async () => {
  const t = await setUp();
  await t.pre("a");
  await t.admin.post("/runs/run/stop");
  expect((await t.post("a")).outcome).toBe("stop");
  expect((await t.agent.post("/runs/run/end", { status: "completed" })).status).toBe("stopped");
  expect((await t.agent.put("/runs/run", {})).status).toBe("stopped");
  expect((await t.agent.send("POST", "/runs/run/reopen")).status).toBe(403);
  expect((await t.admin.post("/runs/run/reopen")).status).toBe("running");
  expect((await t.admin.get("/runs/run/outline")).moments.map(({ type, after }) => [type, after])).toEqual([
    ["run.ended", 1],
    ["run.reopened", 1],
  ]);
});

test("a key writes only to its own runs, keeps them when rotated, and ends when revoked", async () => {
  const t = await setUp();
  const review = await t.drift("a");
  const keys = `/projects/${t.slug}/keys`;
  const other = httpClient(t.url, (await t.admin.post(keys, { name: "other" })).key);
  expect((await other.get("/runs/run")).id).toBe("run");
  expect((await other.send("POST", "/runs/run/steps/pre", commitment("b"))).status).toBe(403);
  expect((await other.send("POST", `/reviews/${review.id}/withdraw`)).status).toBe(403);

  const rotated = httpClient(t.url, (await t.admin.post(`${keys}/${t.keyId}/rotate`)).key);
  expect((await t.agent.send("GET", "/runs")).status).toBe(401);
  expect((await rotated.send("POST", "/runs/run/steps/pre", commitment("b"))).status).toBe(200);
  await t.admin.delete(`${keys}/${t.keyId}`);
  expect((await rotated.send("GET", "/runs")).status).toBe(401);
});

test("runs are listed newest first, searched and paged", async () => {
  const t = await setUp();
  for (const id of ["a", "b", "c"]) await t.agent.put(`/runs/${id}`, { goal: `Goal-${id}` });
  const first = await t.agent.get("/runs?limit=2");
  const second = await t.agent.get(`/runs?limit=2&cursor=${first.next_cursor}`);
  expect([...first.items, ...second.items].map(({ id }) => id)).toEqual(["c", "b", "a"]);
  expect(second.next_cursor).toBeNull();
  expect((await t.agent.get("/runs?q=goal-b")).items).toHaveLength(1);
});

test("drift reported to a stopped run gets its review when the run is reopened", async () => {
  const t = await setUp();
  await t.pre("a");
  await t.admin.post("/runs/run/stop");
  await t.post("a", { deviations: ["d"] });
  await t.admin.post("/runs/run/reopen");
  expect(await t.agent.get("/runs/run/steps/a")).toMatchObject({
    outcome: null,
    review: { reasons: ["scope_deviation"] },
  });
});

test("an agent that runs under a person's token cannot undo a stop by restarting", async () => {
  const t = await setUp();
  const person = await t.person("supervisor");
  await person.put("/runs/run", {});
  await t.admin.post("/runs/run/stop");
  expect((await person.put("/runs/run", {})).status).toBe("stopped");
});
