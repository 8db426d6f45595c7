import { expect, test } from "vitest";
import { setUp } from "../support/api-server";

async function project(rules: object[] = []) {
  const t = await setUp();
  const path = `/projects/${t.slug}/policy`;
  await t.admin.put(path, { rules });
  return {
    ...t,
    path,
    call: (tool: string, args: object) => t.propose("", { tool, args }),
    preview: (draft: object[]) => t.admin.post(`${path}/preview`, { rules: draft }),
    draftFor: ({ review }) => t.admin.get(`/reviews/${review.id}/rule`),
  };
}

const amount = (op: string, value: unknown) => [{ arg: "amount", op, value }];

test("a preview counts a call as allowed only while its grant stood", async () => {
  const t = await project();
  await t.decide((await t.propose("git push origin a")).review, "continue_task");
  expect((await t.propose("git push origin a")).reason).toBe("grant");
  const [grant] = (await t.admin.get("/grants")).items;
  await t.admin.delete(`/grants/${grant.id}`);
  await t.propose("git push origin a");
  await t.propose("git push origin a", { run: "other" });

  expect(await t.preview([{ effect: "allow", command: "git push origin a" }])).toMatchObject({ calls: 4, changed: 3 });
  expect((await t.preview([{ effect: "ask", command: "git push" }])).changes).toMatchObject([
    { count: 1, before: { route: "allow", reason: "grant" }, after: { route: "review", reason: "rule" } },
  ]);
});

test("a preview keeps to a grant's bounds and its number of uses", async () => {
  const t = await project();
  const { review } = await t.call("refund", { amount: 120 });
  await t.admin.post(`/reviews/${review.id}/decision`, { action: "continue_task", grant: { max_uses: 1 } });
  const reasons = [];
  for (const each of [121, 100, 90]) reasons.push((await t.call("refund", { amount: each })).reason);
  expect(reasons.map((reason) => reason === "grant")).toEqual([false, true, false]);
  expect((await t.preview([{ effect: "ask", tool: "refund" }])).changes).toMatchObject([{ summary: "100", count: 1 }]);
});

test("a preview uses up limits in the calls' order, and notices other approvers", async () => {
  const t = await project([{ effect: "allow", tool: "refund", when: amount("lte", 50) }]);
  for (const each of [30, 40, 50, 4800]) await t.call("refund", { amount: each });
  const { changes } = await t.preview([
    { effect: "allow", tool: "refund", when: amount("lte", 50), limit: { max: 90, sum: "amount", window_seconds: 60 } },
    { effect: "ask", tool: "refund", when: amount("gt", 1000), approvers: ["finance"], approvals: 2 },
  ]);
  expect(changes).toMatchObject([
    { summary: expect.stringContaining("50"), after: { route: "review", reason: "over_limit" } },
    { before: { route: "review" }, after: { route: "review", approvers: "2 people from finance" } },
  ]);
});

test("a try names every rule that holds the call, and a limit that one call would pass", async () => {
  const t = await project();
  const rules = [
    { effect: "allow", tool: "refund", limit: { max: 100, sum: "amount", window_seconds: 60 } },
    { effect: "ask", tool: "refund", when: amount("gt", 1000) },
    { effect: "ask", tool: "refund", when: amount("gt", 4000) },
  ];
  const tried = (each: number) => t.admin.post(`${t.path}/try`, { tool: "refund", args: { amount: each }, rules });
  expect(await tried(4800)).toMatchObject({ route: "review", rule: 1, further_rules: [2] });
  expect(await tried(101)).toMatchObject({ reason: "over_limit", rule: 0, further_rules: [] });
});

test("suggestions hold this project's tools, commonest first, with the paths of their arguments", async () => {
  const t = await project();
  await (await project()).call("elsewhere", { secret: 1 });
  await t.call("upload", { body: "x".repeat(9_000) });
  await t.call("refund", { customer: { id: 7 }, items: [{ price: 1 }], "not.a.path": 1 });
  await t.call("refund", { amount: 5, tags: ["a", "b"] });
  expect((await t.admin.get(`${t.path}/tools`)).items).toEqual([
    {
      tool: "refund",
      args: ["amount", "tags", "customer.id", "items.*.price"],
      example_json: expect.stringContaining('"amount": 5'),
    },
    { tool: "upload", args: [], example_json: null },
  ]);
});

test("a drafted rule allows its call, and no larger amount or other recipient", async () => {
  const t = await project();
  const args = { order_id: 7, amount: "9007199254740993", to: "acct_1" };
  const { rules, caution } = await t.draftFor(await t.call("refund", args));
  expect([rules, caution]).toEqual([
    [
      {
        effect: "allow",
        tool: "refund",
        when: [...amount("lte", args.amount), { arg: "to", op: "eq", value: args.to }],
      },
    ],
    null,
  ]);
  const pushing = await t.draftFor(await t.propose("git push origin a"));
  await t.admin.put(t.path, { rules: [...rules, ...pushing.rules] });
  const replies = [
    await t.call("refund", { ...args, order_id: 8 }),
    await t.call("refund", { ...args, amount: "9007199254740994" }),
    await t.call("refund", { ...args, to: "acct_2" }),
    await t.propose("git push origin a"),
    await t.propose("git push origin b"),
  ];
  expect(replies.map(({ route }) => route)).toEqual(["allow", "review", "review", "allow", "review"]);
});

test("a draft keeps a list's total, which conditions cannot state", async () => {
  const t = await project();
  const items = (...amounts: number[]) => ({ items: amounts.map((each) => ({ amount: each })) });
  await t.admin.put(t.path, { rules: (await t.draftFor(await t.call("refund", items(10, 20)))).rules });
  const replies = [await t.call("refund", items(20, 5)), await t.call("refund", items(20, 20))];
  expect(replies.map(({ route }) => route)).toEqual(["allow", "review"]);
});

test("a draft for a mail lets no further recipient through", async () => {
  const t = await project();
  const mail = { to: "a@shop.example" };
  await t.admin.put(t.path, { rules: (await t.draftFor(await t.call("send_email", mail))).rules });
  const replies = [await t.call("send_email", mail), await t.call("send_email", { ...mail, bcc: "b@other.example" })];
  expect(replies.map(({ route }) => route)).toEqual(["allow", "review"]);
});

test("where no allow rule would help, the draft asks and says why", async () => {
  const t = await project([{ effect: "ask", tool: "refund" }]);
  expect(await t.draftFor(await t.call("refund", { amount: 120 }))).toEqual({
    rules: [{ effect: "ask", tool: "refund", when: amount("gte", "120") }],
    caution: expect.stringContaining("Rule 1, “Ask a person before refund”, beats any allow rule"),
  });
  expect(await t.draftFor(await t.propose("npm run deploy", { high_risk: true }))).toMatchObject({
    rules: [{ effect: "ask" }],
    caution: expect.stringContaining("could not draft"),
  });
});

test("a draft that bounds no argument says that it allows the whole tool", async () => {
  const t = await project();
  const { rules, caution } = await t.draftFor(await t.call("close_ticket", { ticket_id: 7 }));
  expect(caution).toContain("allows close_ticket whatever it is used on");
  await t.admin.put(t.path, { rules });
  expect((await t.call("close_ticket", { ticket_id: 8 })).route).toBe("allow");
});
