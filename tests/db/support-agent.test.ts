import { expect, test } from "vitest";
import { setUp } from "../support/api-server";
import { blocksOf } from "../support/manual";

/** A project with the manual's policy for a support agent. */
async function shop() {
  const t = await setUp();
  const [supervisor, accountant] = [await t.person("supervisor"), await t.person("supervisor")];
  await t.admin.put(`/projects/${t.slug}/teams/finance`, { members: [accountant.id] });
  await t.admin.put(
    `/projects/${t.slug}/policy`,
    blocksOf("docs/business-agent.md").find(({ language }) => language === "json").text,
  );
  const refund = (amount) => t.propose("", { tool: "refund", args: { order: "A-3", amount } });
  return { ...t, supervisor, accountant, refund };
}

const answer = (person, { id }, action = "continue") => person.send("POST", `/reviews/${id}/decision`, { action });

test("30 small refunds pass in an hour, and any supervisor decides the next, or a middling one", async () => {
  const t = await shop();
  const small = await Promise.all(Array.from({ length: 31 }, () => t.refund(50)));
  const held = [...small, await t.refund(120)].filter(({ route }) => route !== "allow");
  expect(held).toMatchObject([
    { reason: "over_limit", review: { request: { limits: [{ used: "30", max: "30" }] } } },
    { reason: "no_rule_allows" },
  ]);
  for (const { review } of held) expect((await answer(t.supervisor, review)).body.outcome).toBe("proceed");
});

test.each([4800, undefined])("only finance can approve a refund of %s, and anyone can refuse it", async (amount) => {
  const t = await shop();
  const [{ review }, another] = [await t.refund(amount), await t.refund(amount)];
  expect((await answer(t.supervisor, review)).status).toBe(403);
  expect((await answer(t.accountant, review)).body.outcome).toBe("proceed");
  expect((await answer(t.supervisor, another.review, "revise")).body.outcome).toBe("revise");
});

test("mail to an outside address asks", async () => {
  const t = await shop();
  const mail = async (args) => (await t.propose("", { tool: "send_email", args })).route;
  expect(await mail({ to: "help@example.com" })).toBe("allow");
  expect(await mail({ to: "help@example.com, someone@example.org" })).toBe("review");
  expect(await mail({ to: "help@example.com", cc: ["someone@example.org"] })).toBe("review");
});
