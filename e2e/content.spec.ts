import { readFileSync } from "node:fs";
import { button, card, expect, expectAccessible, PHONE, test, untilLive } from "./fixtures";

test("terminal colours are drawn, other escapes dropped, and HTML stays text", async ({ page, t }) => {
  await page.goto((await t.drift("a", { post: { actual_output: "\u001b[31mFAIL\u001b[0m\u001b[2J<b>end</b>" } })).url);
  await expect(card(page).getByText("FAIL<b>end</b>", { exact: true })).toBeVisible();
  await expect(card(page).getByText("FAIL", { exact: true })).toHaveCSS("color", "rgb(190, 35, 35)");
});

test("Markdown loads no image, runs no script and disguises no link", async ({ page, t }) => {
  const actual_output =
    "# Done\n\n![pixel](http://127.0.0.1:1/p.png) <img src=x onerror=alert(1)> [docs](http://127.0.0.1:1/real) [x](javascript:alert(1))";
  await page.goto((await t.drift("a", { post: { actual_output } })).url);
  await expect(card(page)).toContainText("<img src=x onerror=alert(1)> [docs](http://127.0.0.1:1/real)");
  await expect(card(page).locator("img, a[href^=javascript]")).toHaveCount(0);
});

test("NUL, half an emoji and a cut through an emoji break nothing", async ({ page, t }) => {
  await page.setViewportSize(PHONE);
  const post = { actual_output: `${"x".repeat(899)}😀${"y".repeat(500)}`, concerns: ["a\u0000b\ud83d"] };
  await page.goto(
    (await t.drift("a", { pre: { instruction: `${"i".repeat(198)}😀😀`, metadata: { "k\u0000": "\ud83d" } }, post }))
      .url,
  );
  await untilLive(page);
  await expect(card(page).locator("mark")).toHaveText(["U+0000", "U+D83D"]);
  await expect(card(page)).toContainText("502 more characters");
  await expect(card(page)).not.toContainText("\ufffd");
  await expectAccessible(page);
});

test("a run of 2,000 steps with huge outputs opens without loading them all", async ({ page, t }) => {
  test.slow();
  const special = { 700: "QUJD".repeat(1_250_000), 1500: Array.from({ length: 200_000 }, (_, index) => index) };
  for (let from = 1; from <= 2_000; from += 500) {
    const attempts = Array.from({ length: 500 }, (_, index) => from + index).map((n) => ({
      step_id: `s${n}`,
      pre: {
        instruction: `Instruction ${n}`,
        interpretation: "x".repeat(500),
        timestamp: new Date(1_700_000_000_000 + n * 1_000).toISOString(),
      },
      post: { actual_output: special[n] ?? "y".repeat(500), met_commitment: !special[n] },
    }));
    await t.agent.post("/imports", { source: "step_files", run: { id: "long" }, attempts });
  }
  let bytes = 0;
  page.on("response", async (response) => {
    if (!/_next|\/stream/.test(response.url())) bytes += (await response.body().catch(() => "")).length;
  });

  await page.goto(t.at("runs/long"));
  const timeline = page.getByRole("list", { name: "Timeline" });
  await expect(timeline).toContainText(
    /699 steps with nothing flagged.*Instruction 700.*4,999,100 more characters.*Instruction 1500.*more characters/s,
  );
  expect(bytes).toBeLessThan(200_000);

  const [download] = await Promise.all([
    page.waitForEvent("download"),
    timeline.getByRole("link", { name: "Download" }).first().click(),
  ]);
  expect(readFileSync(await download.path(), "utf8") === special[700]).toBe(true);
  await page.goto(t.at("runs/long?at=1234"));
  await expect(timeline.getByRole("button", { name: /Instruction 1234/ })).toBeInViewport();
  await page.getByLabel("Problems only").click();
  await expect(timeline.getByRole("button", { name: /Instruction/ })).toHaveCount(2);
});

test("Markdown loses no character, and a long error can be opened", async ({ page, t }) => {
  const lines = ["- a: false", "+ a: true", "src/__init__.py", "1. one", "5. five", "# rm `pwd`/**/*.a C:\\_b &amp;"];
  await page.goto((await t.drift("a", { post: { actual_output: lines.join("\n") } })).url);
  await untilLive(page);
  for (const line of lines) await expect(card(page)).toContainText(line);
  await button(page, "As written").click();
  await expect(button(page, "Formatted")).toBeVisible();

  const err_summary = `${"A line\n".repeat(100)}The cause`;
  const { call_id } = await t.propose("npm test", { run: "r" });
  await t.agent.post("/runs/r/observations", { call_id, success: false, err_summary });
  await page.goto((await t.propose("git push origin a", { run: "r" })).review.url);
  await untilLive(page);
  await button(page, "Show all").click();
  await expect(card(page)).toContainText("The cause");
});
