import { card, expect, expectAccessible, PHONE, rows, test, untilLive } from "./fixtures";

test("a business call reads as words in the queue, and its card marks the argument and gives the total", async ({
  page,
  t,
}) => {
  const amount = (op, value) => [{ arg: "amount", op, value }];
  const allow = { effect: "allow", tool: "refund", when: amount("lte", 50) };
  await t.admin.put(`/projects/${t.slug}/policy`, {
    rules: [
      { ...allow, limit: { max: 30, window_seconds: 3_600 } },
      { ...allow, limit: { max: 100, sum: "amount", per: "order", window_seconds: 86_400 } },
      { effect: "ask", tool: "refund", when: amount("gt", 1000), risk: "high" },
    ],
  });
  for (const sum of [45, 35.5, 40, 4800])
    await t.propose("", { tool: "refund", args: { order: "A-3", amount: sum }, cwd: undefined });

  await page.goto(t.at("reviews"));
  await expect(rows(page)).toContainText(["refund · order A-3 · 4,800", "refund · order A-3 · 40"]);
  await expect(card(page)).toContainText(/amount 4,800 is over 1,000.*Total so far.*2 of 30 calls in 1 hour/s);
  await expect(card(page)).toContainText(/Effects.*refund · order A-3 · 45.*Last calls.*order A-3 · 35.5/s);
  await untilLive(page);
  await rows(page).last().click();
  await expect(card(page)).toContainText(/amount 40 would make 120.5.*80.5 of 100 total amount for this order/s);
  await expectAccessible(page);
  await page.setViewportSize(PHONE);
  await expectAccessible(page);
});
