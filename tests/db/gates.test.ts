import { expect, test } from "vitest";
import { Holdpoint, StoppedError } from "@/sdk";
import { setUp } from "../support/api-server";

const gate = (t, request_id, more = {}) =>
  t.agent.post("/runs/run/gates", { request_id, stage: "plan", stage_output: request_id, ...more });

test("a gate takes only its own actions, a reason to reject, and a whole artifact as an edit", async () => {
  const t = await setUp();
  const review = await gate(t, "a", { actions: ["REJECT", "edit"] });
  for (const decision of [
    { action: "approve" },
    { action: "reject" },
    { action: "edit" },
    { action: "edit", edits: { other: "x" } },
  ])
    expect((await t.admin.send("POST", `/reviews/${review.id}/decision`, decision)).status).toBe(422);
  expect(
    (await t.agent.send("POST", "/runs/run/gates", { request_id: "a", stage: "plan", stage_output: "other" })).status,
  ).toBe(409);
});

test("attempts are counted by stage and phase, and a new one replaces the one that waits", async () => {
  const t = await setUp();
  await t.decide(await gate(t, "a"), "reject", { note: "Shorter" });
  const [second, phased, third] = [
    await gate(t, "b"),
    await gate(t, "c", { phase: 1 }),
    await gate(t, "d", { stages: [{ stage: "ship" }] }),
  ];
  expect([second, phased, third].map(({ request }) => request.attempt)).toEqual([2, 1, 3]);
  expect((await t.agent.get(`/reviews/${second.id}`)).status).toBe("withdrawn");
  expect((await t.admin.get(`/reviews/${third.id}/card`)).gate).toMatchObject({
    previous_output: "b",
    earlier: [{ decision: { note: "Shorter" } }],
    strip: [{ label: "plan", current: true }, { label: "plan, phase 1" }, { label: "ship", review: null }],
  });
});

test("stages repeat on a reject, pass on an edit, and resume after an abort and a crash without redoing work", async () => {
  const t = await setUp();
  const [worked, seen] = [[], new Set()];
  const stage = (name) => ({
    stage: name,
    work: ({ input, feedback }) => `${name} ${worked.push([name, input, feedback])}`,
  });
  const start = async (signal = undefined) =>
    (await new Holdpoint({ url: t.url, key: t.key }).run("run")).stages([stage("plan"), stage("build")], { signal });
  const answer = async (...decision) => t.decide(await t.nextReview(seen), ...decision);

  const first = start().catch((error) => error);
  await answer("reject", { note: "Shorter" });
  await answer("edit", { edits: { stage_output: "Edited plan" } });
  await answer("abort");
  expect(await first).toBeInstanceOf(StoppedError);
  expect((await t.agent.get("/runs/run")).status).toBe("aborted");

  const crash = new AbortController();
  const second = start(crash.signal).catch(() => "crashed");
  const again = await t.nextReview(seen);
  crash.abort();
  expect(await second).toBe("crashed");
  const third = start();
  await t.decide(again, "approve");
  expect(await third).toEqual(["Edited plan", "build 3"]);
  expect(worked).toEqual([
    ["plan", undefined, null],
    ["plan", undefined, "Shorter"],
    ["build", "Edited plan", null],
  ]);
});
