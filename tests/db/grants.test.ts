import { eq, sql } from "drizzle-orm";
import { expect, test } from "vitest";
import { grants } from "@/db/schema";
import { Holdpoint, RefusedError, StoppedError } from "@/sdk";
import { setUp } from "../support/api-server";

const PUSH = "git push origin fix";
const said = ({ route, reason }) => `${route} ${reason}`;

async function granted() {
  const t = await setUp();
  await t.decide((await t.propose(PUSH)).review, "continue_task");
  return { ...t, grant: (await t.agent.get("/grants?run=run")).items[0], policy: `/projects/${t.slug}/policy` };
}

test("a grant spares later cards, and each use is logged once", async () => {
  const t = await granted();
  const command = 'git add -A && git commit -m "a; b" && git push -u origin fix 2>&1 | tail -3';
  const call = await t.propose(command);
  expect(call).toMatchObject({ route: "allow", reason: "grant", grant_ids: [t.grant.id] });
  await t.propose(command, { call_id: call.call_id });
  expect((await t.agent.get("/grants")).items).toMatchObject([
    { uses: 1, granted_by: "Admin", scope: expect.stringContaining("Push to fix on origin") },
  ]);
  expect(await t.events("grant.used")).toHaveLength(1);
  const { review } = await t.propose(`${PUSH} && rm -rf ~/notes`);
  expect(review.request.risks.map(({ covered_by }) => covered_by)).toEqual(["grant", null]);
});

test.each([
  ["in another task", () => ({ task_id: "helper" })],
  ["in another turn", () => ({ task_scope_id: "turn:2" })],
  ["in another run", () => ({ run: "other" })],
  [
    "after its run ended and reopened",
    (t) =>
      t.agent
        .post("/runs/run/end", { status: "completed" })
        .then(() => t.agent.put("/runs/run", {}))
        .then(() => ({})),
  ],
  [
    "after eight hours",
    (t) =>
      t.db
        .update(grants)
        .set({ expiresAt: sql`expires_at - interval '8 hours'` })
        .where(eq(grants.id, t.grant.id))
        .then(() => ({})),
  ],
  [
    "what a rule asks about",
    (t) => t.admin.put(t.policy, { rules: [{ effect: "ask", command: "git push" }] }).then(() => ({})),
  ],
])("a grant does not cover a call %s", async (_, arrange) => {
  const t = await granted();
  expect((await t.propose(PUSH, await arrange(t))).route).toBe("review");
});

test("a revocation also holds against a retry of a call that the grant had allowed", async () => {
  const t = await granted();
  const { call_id } = await t.propose(PUSH);
  expect((await (await t.person("viewer")).send("DELETE", `/grants/${t.grant.id}`)).status).toBe(403);
  expect((await t.admin.delete(`/grants/${t.grant.id}`)).status).toBe("revoked");
  expect(said(await t.propose(PUSH, { call_id }))).toBe("review high_risk");
});

test("only an admin makes a standing rule of a grant, which then holds in every run", async () => {
  const t = await granted();
  for (const who of [t.agent, await t.person("supervisor")])
    expect((await who.send("POST", `/grants/${t.grant.id}/rule`)).status).toBe(403);
  await t.admin.post(`/grants/${t.grant.id}/rule`);
  expect(
    [await t.propose(PUSH, { run: "other" }), await t.propose("git push origin main", { run: "other" })].map(said),
  ).toEqual(["allow routine", "review high_risk"]);
});

test("a policy is previewed on recent calls, tried, saved once, and then routes", async () => {
  const t = await setUp();
  const path = `/projects/${t.slug}/policy`;
  for (const command of ["npm test", "npm test", "ls", "git push"]) await t.propose(command);
  const policy = {
    ...(await t.admin.get(path)),
    rules: [{ effect: "deny", command: "npm test", note: "Use CI." }],
    deadlines: { tool: 60 },
  };
  expect(await t.admin.post(`${path}/preview`, policy)).toMatchObject({
    calls: 4,
    changed: 2,
    changes: [{ summary: "npm test", count: 2, after: { route: "deny" } }],
  });
  expect(await t.admin.post(`${path}/try`, { args: { command: "npm test" }, rules: policy.rules })).toMatchObject({
    route: "deny",
    class: "check",
    rule: 0,
  });

  expect((await t.agent.send("PUT", path, policy)).status).toBe(403);
  expect((await t.admin.send("PUT", path, { rules: [{ effect: "allow" }] })).status).toBe(422);
  await t.admin.put(path, policy);
  expect((await t.admin.send("PUT", path, policy)).status).toBe(409);
  expect(await t.propose("npm test")).toMatchObject({
    route: "deny",
    reason: "rule",
    message: expect.stringContaining("Use CI."),
  });
  const { review } = await t.propose("git push");
  expect(Math.round((Date.parse(review.deadline) - Date.parse(review.created_at)) / 1_000)).toBe(60);
});

test("an unsupervised run records what would have happened, obeys deny, and is raised with the least mode", async () => {
  const t = await setUp();
  const path = `/projects/${t.slug}/policy`;
  await t.admin.put(path, { least_mode: "unsupervised", rules: [{ effect: "deny", command: "sudo" }] });
  await t.agent.put("/runs/run", { mode: "unsupervised" });
  expect([await t.propose(PUSH), await t.propose("sudo ls")].map(said)).toEqual(["allow unsupervised", "deny rule"]);
  expect((await t.agent.get("/runs/run/calls")).items[0].would_be).toMatchObject({
    route: "review",
    reason: "high_risk",
  });
  await t.admin.put(path, { least_mode: "supervised" });
  expect(said(await t.propose(PUSH))).toBe("review high_risk");
});

test("run.guard executes once with the approved arguments, and never after a no", async () => {
  const t = await setUp();
  const run = await new Holdpoint({ url: t.url, key: t.key }).run("run");
  const executed = [];
  const pay = (args) => executed.push(args) && "paid";
  const guard = (call_id, decision) =>
    run.guard("pay", { account: 9007199254740993n, to: call_id }, pay, {
      call_id,
      onWaiting: ({ id }) => void t.admin.post(`/reviews/${id}/decision`, decision),
    });

  const twice = await Promise.allSettled(
    [1, 2].map(() => guard("a", '{"action":"edit","edits":{"account":9007199254740995}}')),
  );
  expect(twice.map(({ value, reason }) => value ?? reason.reason).sort()).toEqual(["already_run", "paid"]);
  await expect(guard("b", { action: "revise", note: "Not today" })).rejects.toMatchObject({
    name: "RefusedError",
    message: "Not today",
  });
  await expect(run.guard("pay", { text: "x".repeat(9_000_000) }, pay)).rejects.toBeInstanceOf(RefusedError);
  await expect(run.guard("Bash", { command: "make" }, () => Promise.reject(new Error("No compiler")))).rejects.toThrow(
    "No compiler",
  );
  expect((await t.agent.get("/runs/run/recovery")).tasks.root.failure.err_summary).toBe("No compiler");
  await expect(guard("c", { action: "stop" })).rejects.toBeInstanceOf(StoppedError);
  expect(executed).toEqual([{ account: 9007199254740995n }]);
});

const UNKNOWN = "frobnicate widgets";
const WHOLE_RUN = { grant: { whole_run: true } };

test("an unknown program costs one card when it is granted for the whole run", async () => {
  const t = await setUp();
  const { review } = await t.propose(UNKNOWN, { task_scope_id: "turn:1" });
  const decided = await t.decide(review, "continue_task", WHOLE_RUN);
  expect(decided).toMatchObject({ decision: WHOLE_RUN, message: expect.stringContaining("for this run") });
  expect(await t.decide(review, "continue_task", WHOLE_RUN)).toMatchObject({ status: "decided" });
  for (const place of [{ task_scope_id: "turn:2" }, { task_id: "helper" }])
    expect(said(await t.propose(UNKNOWN, place))).toBe("allow grant");
  expect(said(await t.propose(UNKNOWN, { run: "other" }))).toBe("review unknown");
  const { items } = await t.admin.get("/grants");
  expect(items).toMatchObject([{ whole_run: true, uses: 2 }]);
  await t.admin.delete(`/grants/${items[0].id}`);
  expect(said(await t.propose(UNKNOWN, { task_scope_id: "turn:3" }))).toBe("review unknown");
});

test.each([
  [PUSH, "continue_task"],
  [`${UNKNOWN} && ${PUSH}`, "continue_task"],
  [UNKNOWN, "continue"],
])("%s cannot be granted for the whole run with %s", async (command, action) => {
  const t = await setUp();
  const { review } = await t.propose(command);
  expect((await t.admin.send("POST", `/reviews/${review.id}/decision`, { action, ...WHOLE_RUN })).status).toBe(422);
});

test("of two approvals, the narrower grant holds", async () => {
  const t = await setUp();
  await t.admin.put(`/projects/${t.slug}/policy`, { two_person: "always" });
  const { review } = await t.propose(UNKNOWN);
  await (await t.person("supervisor")).post(`/reviews/${review.id}/decision`, { action: "continue_task" });
  await t.decide(review, "continue_task", WHOLE_RUN);
  expect((await t.admin.get("/grants")).items).toMatchObject([{ whole_run: false }]);
});

test("an admin makes a rule of what a card offers, once, and erasing the call removes it", async () => {
  const t = await setUp();
  const { review } = await t.propose(UNKNOWN);
  await t.admin.post(`/reviews/${review.id}/rule`);
  expect((await t.admin.post(`/reviews/${review.id}/rule`)).rules).toHaveLength(1);
  expect(await t.admin.get(`/reviews/${review.id}/card`)).toMatchObject({
    offer_is_rule: true,
    review: { status: "pending" },
  });
  expect((await t.propose(UNKNOWN, { run: "other" })).route).toBe("allow");
  await t.decide(review, "revise");
  await t.admin.post("/runs/run/erasures", { review_id: review.id });
  expect((await t.admin.get(`/projects/${t.slug}/policy`)).rules).toEqual([]);
  expect((await t.admin.send("POST", `/reviews/${review.id}/rule`)).status).toBe(409);
});
