import { card, expect, expectAccessible, PHONE, test } from "./fixtures";

const PATCH = `*** Begin Patch
*** Update File: src/tax.ts
@@ export function tax(amount: number)
   const rate = rateFor(region);
-  return amount * rate;
+  return Math.round(amount * rate * 100) / 100; // Rounded to cents, as the invoice <b>must</b> be.
*** Add File: .codex/hooks.json
+{}
*** Delete File: src/old.ts
*** End Patch
`;

const CALLS = {
  "Codex's tool": { tool: "apply_patch", args: { command: PATCH } },
  "Copilot's tool": { tool: "apply_patch", args: PATCH },
  "a here-document": { tool: "Bash", args: { command: `apply_patch <<'EOF'\n${PATCH}EOF` } },
};

for (const [name, call] of Object.entries(CALLS))
  test(`a patch from ${name} is shown whole, as a diff`, async ({ page, t }) => {
    const { review } = await t.agent.post("/runs/run/proposals", { call_id: "c", ...call });
    await page.goto(review.url);
    await expect(card(page)).toContainText("Changes .codex/hooks.json, on which supervision depends");
    const patch = card(page).locator("[data-patch]");
    expect(await patch.textContent()).toBe(PATCH);
    await expect(patch.locator("[data-lines=removed]")).toHaveText("-  return amount * rate;");
    await expect(patch.locator("[data-lines=heading]")).toHaveCount(3);
    await expectAccessible(page);
    await page.setViewportSize(PHONE);
    expect(await patch.evaluate((element) => element.scrollWidth - element.clientWidth)).toBe(0);
  });
