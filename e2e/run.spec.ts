import { readFileSync } from "node:fs";
import { importLongRun } from "../tests/support/long-run";
import { button, expect, expectAccessible, PHONE, test, untilLive } from "./fixtures";

const WORKSPACE = "/home/dev/app";
const conversation = (page) => page.getByRole("list", { name: "Conversation" });
const linkedCall = (page) => page.locator("[aria-current=location]");

test("a row sets the report against the record, and a claim leads to its call", async ({ page, t }) => {
  test.slow();
  await t.admin.put(`/projects/${t.slug}/policy`, { triggers: { contradicted_claim: "mark", failing_check: "mark" } });
  await t.agent.put("/runs/run", { workspace: WORKSPACE, repository: "shop", branch: "fix/tax", goal: "# Mend `tax`" });
  await t.pre("a", { instruction: "## Fix the **tax** test\nIt fails.", interpretation: "Correct the rounding" });
  const args = { file_path: `${WORKSPACE}/tax.js`, old_string: "Math.floor(x)", new_string: "Math.round(x)" };
  await t.ran("", true, { tool: "Edit", args });
  const check = await t.propose("npm test");
  await t.observe(check, false, { output: "Tests: 1 failed, 3 passed, 4 total" });
  await t.agent.put("/runs/run/steps/a/sightings", {
    words: [{ text: "Now the tests.", before_call_id: check.call_id }],
    usage: [{ model: "unheard-of", input_tokens: 12_000, output_tokens: 300 }],
  });
  await t.post("a", { actual_output: "I changed `tax.js`. **All tests pass.**", met_commitment: null });
  await t.pre("b", { interpretation: null });
  await t.post("b", { actual_output: "Updated the README." });

  await page.goto(t.at("runs"));
  const row = page.getByRole("link", { name: /Mend tax/ });
  await expect(row).toContainText(/test-agent · shop, fix\/tax.*Running.*1 flagged.*\+1 −1.*Cost unknown/);
  await row.click();
  await expect(page.getByRole("main")).toContainText(/shop, fix\/tax.*Last seen just now.*Cost unknown/);
  await expect(page.getByRole("button", { name: /^Do b/ })).toContainText(
    /Did not say.*“Updated the README.”.*Nothing observed/,
  );
  const step = page.getByRole("button", { name: /^Fix the tax test/ });
  await expect(step).toContainText(
    /Flagged, with no review.*Correct the rounding.*All tests pass.*1 file \+1 −1 · tests failed/,
  );
  await expectAccessible(page);

  await step.click();
  await expect(page.locator("mark")).toContainText(["All tests pass"]);
  await expect(page.getByRole("main")).toContainText("unheard-of: 12K tokens in, 300 out");
  await page.setViewportSize(PHONE);
  await expectAccessible(page);
  await page.getByRole("link", { name: "Contradicted" }).click();
  await expect(page).toHaveURL(t.at(`runs/run?tab=conversation&call=${check.call_id}`));
  await expect(linkedCall(page)).toContainText(/npm test.*1 failed, 3 passed/);
  await expect(conversation(page)).toContainText(/It fails.*tax.js.*Now the tests.*npm test.*All tests pass.*Do b/);
  await expectAccessible(page);

  await button(page, "Changes 1").click();
  await page.reload();
  await expect(page.getByRole("main")).toContainText(/tax.js.*Math.floor\(x\).*Math.round\(x\)/);
  await expectAccessible(page);
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("link", { name: /^Download all/ }).click(),
  ]);
  expect(readFileSync(await download.path(), "utf8")).toContain("+Math.round(x)");
  await page.goBack();
  await expect(linkedCall(page)).toBeVisible();
});

test("a call deep in a run of 2,000 has an address, and only what is near it is drawn", async ({ page, t }) => {
  test.slow();
  await importLongRun(t.agent.post, "long", 2_000);
  await page.goto(t.at("runs/long?tab=conversation&call=c1502"));
  await expect(linkedCall(page)).toContainText(/file-1502.*Output of 1502/);
  await expect(linkedCall(page)).toBeInViewport({ ratio: 1 });
  expect(await conversation(page).getByRole("listitem").count()).toBeLessThan(80);

  const fold = conversation(page).getByRole("button", { name: /^4 reads.*file-1510/ });
  await fold.click();
  await expect(conversation(page).getByRole("button", { name: /^Read.*file-1513/ })).toBeVisible();
  await expect(async () => {
    await page.mouse.wheel(0, 100_000);
    await expect(page.getByText("Did much")).toBeInViewport({ timeout: 1_000 });
  }).toPass();

  await page.goto(t.at("runs/long?tab=conversation&call=none"));
  await expect(page.getByRole("main")).toContainText(/This run has no call with that id.*Do much/);
});

test("the conversation follows a live run, until the reader scrolls away", async ({ page, t }) => {
  await t.pre("a");
  for (let n = 0; n < 40; n++) await t.ran(`touch ${n}.txt`, true);
  await page.goto(t.at("runs/run?tab=conversation"));
  await untilLive(page);
  const call = (name) => page.getByRole("button", { name: new RegExp(`touch ${name}.txt`) });
  for (const name of ["a", "b", "c", "d", "new"]) await t.ran(`touch ${name}.txt`, true);
  await expect(call("new")).toBeInViewport();

  await call("new").hover();
  await page.mouse.wheel(0, -5_000);
  await expect(call("0")).toBeInViewport();
  await t.ran("touch later.txt", true);
  await expect(conversation(page).getByRole("listitem").first()).toHaveAttribute("aria-setsize", "48");
  await expect(call("0")).toBeInViewport();
  await button(page, "Follow the run").click();
  await expect(call("later")).toBeInViewport();
});

test("a run that has gone quiet says so, unless it waits for a person", async ({ page, t }) => {
  await t.ran("touch notes.txt", true);
  await t.propose("git push origin main", { run: "held" });
  await page.clock.install();
  await page.goto(t.at("runs"));
  await untilLive(page);
  const quiet = page.getByRole("link", { name: /touch notes.txt/ });
  await expect(quiet).toContainText("Running");
  await page.clock.fastForward("12:00");
  await expect(quiet).toContainText("Silent for 12m");
  await expect(page.getByRole("link", { name: /^held/ })).toContainText(/Needs a person.*git push origin main/);
  await expectAccessible(page);
});
