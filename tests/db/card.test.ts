import { expect, test } from "vitest";
import { setUp } from "../support/api-server";
import { httpClient } from "../support/client";

const NOTES = { path: "notes.md", change: "modified", additions: 1, deletions: 0, diff: "@@ -0,0 +1 @@\n+private\n" };

async function heldPush(t) {
  await t.pre("fix");
  for (const name of "abcde") await t.ran(`cat ${name}`, true);
  const { review } = await t.propose("git push origin fix");
  await t.agent.put(`/reviews/${review.id}/preview`, { kind: "push", files: [NOTES] });
  return review;
}

test("a card holds its review's evidence, and the last calls before the held one", async () => {
  const t = await setUp();
  const { id } = await heldPush(t);
  await t.ran("cat later", true);
  const { evidence, recent_calls } = await t.admin.get(`/reviews/${id}/card`);
  expect(evidence).toEqual(await t.admin.get(`/reviews/${id}/evidence`));
  expect(evidence).toMatchObject({ instruction: "Do fix", preview: { files: [NOTES] } });
  expect(recent_calls.map(({ summary }) => summary)).toEqual(["cat b", "cat c", "cat d", "cat e"]);
});

test("a card gives no evidence to a key that did not make the run", async () => {
  const t = await setUp();
  const { id } = await heldPush(t);
  const { key } = await t.admin.post(`/projects/${t.slug}/keys`, { name: "colleague" });
  const { status, text, body } = await httpClient(t.url, key).send("GET", `/reviews/${id}/card`);
  expect([status, body.evidence]).toEqual([200, null]);
  expect(text).not.toContain("private");
});

test("the queue names a review's repository, and titles a business call in words", async () => {
  const t = await setUp();
  await t.agent.put("/runs/run", { repository: "acme/shop" });
  const { review } = await t.propose("", { tool: "refund", args: { order_id: "A-3", amount: 4800 } });
  expect(review.request.next_action).toBe('refund {"order_id":"A-3","amount":4800}');
  expect((await t.admin.get("/queue")).items).toMatchObject([
    { title: "refund · order A-3 · 4,800", repository: "acme/shop" },
  ]);
});
