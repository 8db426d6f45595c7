import { eq, sql } from "drizzle-orm";
import fc from "fast-check";
import { expect, test } from "vitest";
import { reviews } from "@/db/schema";
import { CallRequest } from "@/lib/contract/calls";
import { setUp } from "../support/api-server";

const PUSH = "git push origin fix";
const said = ({ route, reason }) => `${route} ${reason}`;

test("a routine call passes, a risky one waits, and the first cwd becomes the workspace", async () => {
  const t = await setUp();
  expect(await t.propose("npm test")).toMatchObject({
    route: "allow",
    reason: "routine",
    generation: 1,
    grant_ids: [],
    review: null,
  });
  const { review, reason } = await t.propose("rm -rf build", { cwd: "/home/dev/other", rationale: "Tidy" });
  expect([reason, review.kind, review.risk, review.actions]).toEqual([
    "high_risk",
    "tool",
    "high",
    ["continue", "revise", "stop", "clarify"],
  ]);
  expect(CallRequest.parse(review.request)).toMatchObject({
    next_tool: "Bash",
    next_action: "rm -rf build",
    change_kind: "risk",
    can_grant_task: false,
  });
});

test("two calls with the same arguments never share an answer, and one id never carries two calls", async () => {
  const t = await setUp();
  const [first, second] = [await t.propose(PUSH), await t.propose(PUSH)];
  await t.decide(first.review, "continue_task");
  expect((await t.propose(PUSH, { call_id: first.call_id })).review.outcome).toBe("proceed");
  expect((await t.propose(PUSH, { call_id: second.call_id })).review.status).toBe("pending");
  await expect(t.propose("git push origin main", { call_id: first.call_id })).rejects.toThrow(/409/);
});

test("a yes is good for one execution", async () => {
  const t = await setUp();
  const call = await t.propose(PUSH);
  await t.decide(call.review, "continue");
  const again = (claim) => t.propose(PUSH, { call_id: call.call_id, claim }).then(said);
  expect([await again("a"), await again("a"), await again("b")]).toEqual([
    "review high_risk",
    "review high_risk",
    "deny already_run",
  ]);
  await t.observe(call, true);
  expect(await again(undefined)).toBe("deny already_run");
});

test("decided, collected and executed are separate facts", async () => {
  const t = await setUp();
  const call = await t.propose(PUSH);
  const facts = async () => {
    const card = await t.admin.get(`/reviews/${call.review.id}/card`);
    return [card.review.status, card.review.collected_at !== null, card.call.success];
  };
  await t.decide(call.review, "continue");
  expect(await facts()).toEqual(["decided", false, null]);
  await t.agent.get(`/reviews/${call.review.id}`);
  expect(await facts()).toEqual(["decided", true, null]);
  await t.observe(call, true);
  expect(await facts()).toEqual(["decided", true, true]);
});

test("an uncollected yes lapses after an hour or with its run, and the decision stays on record", async () => {
  const t = await setUp();
  const [old, late, collected] = [await t.propose(PUSH), await t.propose(PUSH), await t.propose(PUSH)];
  for (const { review } of [old, late, collected]) await t.decide(review, "continue");
  const read = ({ review }) => t.agent.get(`/reviews/${review.id}`);
  await read(collected);
  await t.db
    .update(reviews)
    .set({ collectBy: sql`collect_by - interval '61 minutes'` })
    .where(eq(reviews.id, old.review.id));
  expect(await read(old)).toMatchObject({ status: "decided", outcome: "revise", decision: { action: "continue" } });
  await t.agent.post("/runs/run/end", { status: "completed" });
  expect([(await read(late)).outcome, (await read(collected)).outcome]).toEqual(["stop", "proceed"]);
  expect(said(await t.propose(PUSH, { call_id: collected.call_id }))).toBe("stop run_ended");
});

test("an approval after the deadline makes no grant", async () => {
  const t = await setUp();
  const { review } = await t.propose(PUSH);
  await t.lapse(review);
  await expect(t.decide(review, "continue_task")).rejects.toThrow(/review_expired/);
  expect((await t.agent.get("/grants?status=all")).items).toEqual([]);
});

test("a pause holds all but reads, also a call that had been allowed", async () => {
  const t = await setUp();
  const { call_id } = await t.propose("npm test");
  await t.admin.post("/runs/run/pause");
  expect(said(await t.propose("ls"))).toBe("allow routine");
  expect(said(await t.propose("npm test", { call_id }))).toBe("review run_paused");
  const { review } = await t.propose("git push -f");
  expect([review.reasons, review.request.risks[0].hazard]).toEqual([["run_paused", "high_risk"], "history"]);
});

test("a refusal stands against an older card's grant, until a later card is allowed", async () => {
  const t = await setUp();
  const [first, second] = [await t.propose(PUSH), await t.propose(PUSH)];
  expect((await t.decide(second.review, "revise")).message).toMatch(/Do not retry.*narrower/);
  await t.decide(first.review, "continue_task");
  expect((await t.propose(PUSH, { call_id: second.call_id })).review.outcome).toBe("revise");
  const third = await t.propose(PUSH, { args: { command: PUSH, description: "Reworded" } });
  expect(said(third)).toBe("review refused_before");
  await t.decide(third.review, "continue");
  expect(said(await t.propose(PUSH))).toBe("allow grant");
});

test("an edit keeps digits and types in the answer and the export, and is classed again", async () => {
  const t = await setUp();
  const args = (note) => `{"account":9007199254740993,"amount":50,"rate":1.0,"note":"${note}"}`;
  const proposed = await t.agent.send(
    "POST",
    "/runs/run/proposals",
    `{"call_id":"c","tool":"pay","editable":true,"args":${args("a")}}`,
  );
  expect(proposed.text).toContain(args("a"));
  const { id } = proposed.body.review;
  await expect(t.decide({ id }, "edit")).rejects.toThrow(/422/);
  await t.admin.post(`/reviews/${id}/decision`, `{"action":"edit","edits":${args("b")}}`);
  expect((await t.agent.send("GET", `/reviews/${id}`)).text).toContain(`"edits":${args("b")}`);
  expect((await t.agent.send("GET", "/runs/run/call-log")).text).toContain(
    `"args":${args("a")},"edited_args":${args("b")}`,
  );

  await t.admin.put(`/projects/${t.slug}/policy`, { rules: [{ effect: "deny", command: "git push -f" }] });
  const { review } = await t.propose(PUSH, { editable: true });
  await expect(t.decide(review, "edit", { edits: { command: "git push -f origin fix" } })).rejects.toThrow(
    /denies the edited call/,
  );
  expect((await t.agent.get(`/reviews/${review.id}`)).status).toBe("pending");
});

test("a changed plan is a plan review, and a ticked one is not", async () => {
  const t = await setUp();
  const todo = (plan_after) => t.propose("", { tool: "TodoWrite", args: {}, plan_before: "- [ ] a", plan_after });
  expect(said(await todo("- [x] a"))).toBe("allow routine");
  expect((await todo("- [ ] b")).review).toMatchObject({
    kind: "plan",
    reasons: ["plan_change"],
    request: { plan_after: "- [ ] b" },
  });
});

test("observed calls fire failing_check and unplanned_tools in their step", async () => {
  const t = await setUp();
  await t.pre("a", { tools_planned: ["Edit"] });
  await t.ran("npm test", false);
  expect((await t.post("a")).reconcile.triggers).toEqual(["unplanned_tools", "failing_check"]);
  await t.pre("b");
  await t.ran("npm run lint", false);
  await t.ran("npm run lint", true);
  await t.observe(await t.propose("npm test"), false, { cancelled: true });
  expect((await t.post("b")).reconcile.triggers).toEqual([]);
});

test("a result for a call that nobody allowed is recorded as such, and withdraws its card", async () => {
  const t = await setUp();
  const call = await t.propose(PUSH);
  expect(await t.observe(call, true)).toEqual(await t.observe(call, true));
  await expect(t.observe(call, false)).rejects.toThrow(/409/);
  await expect(t.observe({ call_id: "never" }, true)).rejects.toThrow(/422/);
  expect((await t.agent.get("/runs/run/calls")).items).toMatchObject([
    { unpermitted: true, review: { status: "withdrawn" } },
  ]);
});

test("no sequence of events lets a refused or expired call proceed, or an approved one proceed twice", async () => {
  const t = await setUp();
  const EVENTS = [
    "propose",
    "propose",
    "propose",
    "continue",
    "continue_task",
    "revise",
    "lapse",
    "withdraw",
    "observe",
    "restore",
    "user_message",
    "pause",
    "resume",
    "end",
    "reopen",
  ];
  let runs = 0;
  await fc.assert(
    fc.asyncProperty(
      fc.array(fc.tuple(fc.constantFrom(...EVENTS), fc.nat(1)), { minLength: 12, maxLength: 24 }),
      async (events) => {
        const run = `r${runs++}`;
        const calls = [0, 1].map((index) => ({
          call_id: `c${index}`,
          review: undefined,
          barred: false,
          executions: 0,
        }));
        const post = (who, path, body?) => who.send("POST", path.replace("RUN", `/runs/${run}`), body);
        for (const [step, [event, which]] of [
          ["propose", 0],
          ["propose", 1],
          ...events,
          ["propose", 0],
          ["propose", 1],
        ].entries()) {
          const call = calls[which];
          const pending = call.review && (await t.admin.get(`/reviews/${call.review.id}`)).status === "pending";
          if (event === "propose") {
            const { route, review } = await t.propose(PUSH, { run, call_id: call.call_id, claim: `try-${step}` });
            call.review = review ?? call.review;
            if (route === "allow" || (route === "review" && review.outcome === "proceed")) call.executions++;
          } else if (/^(continue|revise)/.test(event))
            await post(t.admin, `/reviews/${call.review.id}/decision`, { action: event });
          else if (event === "lapse" && pending) await t.lapse(call.review);
          else if (event === "withdraw") await post(t.agent, `/reviews/${call.review.id}/withdraw`);
          else if (event === "observe")
            await post(t.agent, "RUN/observations", { call_id: call.call_id, success: false });
          else if (event === "end") await post(t.agent, "RUN/end", { status: "failed" });
          else if (/^(restore|user_message)$/.test(event))
            await post(t.agent, "RUN/episodes", { request_id: `e${step}`, reason: event });
          else if (event !== "lapse") await post(t.admin, `RUN/${event}`);
          call.barred ||= pending && /^(revise|lapse|withdraw)$/.test(event);
          expect(call.executions).toBeLessThanOrEqual(call.barred ? 0 : 1);
        }
      },
    ),
    { numRuns: 25 },
  );
}, 120_000);

test("a collected yes does not outlive a restart, and no yes overrules a newer deny rule", async () => {
  const t = await setUp();
  const call = await t.propose(PUSH);
  await t.decide(call.review, "continue");
  await t.agent.get(`/reviews/${call.review.id}`);
  await t.agent.post("/runs/run/episodes", { request_id: "r", reason: "restore" });
  expect(said(await t.propose(PUSH, { call_id: call.call_id }))).toBe("deny approval_lapsed");

  const { review } = await t.propose(PUSH);
  await t.admin.put(`/projects/${t.slug}/policy`, { rules: [{ effect: "deny", command: "git push" }] });
  await expect(t.decide(review, "continue")).rejects.toThrow(/denies this call/);
});
