import { startServer } from "../tests/support/server-process";
import { slackStandIn } from "../tests/support/slack";
import { test as base, button, card, expect, expectAccessible, PHONE } from "./fixtures";

const test = base.extend({
  slack: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
    async ({}, use) => {
      const slack = await slackStandIn();
      await use(slack);
      slack.close();
    },
    { scope: "worker" },
  ],
  server: [
    async ({ slack }, use) => {
      const server = await startServer({ more: slack.env });
      await use(server);
      await server.stop();
    },
    { scope: "worker" },
  ],
});

test("an admin turns deciding on, links their Slack account, and approves a card there", async ({ page, t, slack }) => {
  await page.goto(t.at("settings/notifications"));
  await expect(page.getByText("Connected to Acme")).toBeVisible();
  await button(page, "Add a channel").click();
  await page.getByRole("combobox", { name: "Type" }).selectOption("slack_app");
  await page.getByLabel("Name", { exact: true }).fill("Agents");
  await page.getByLabel("Slack channel").fill("#agents");
  await page.getByRole("checkbox", { name: /puts whole commands, arguments and artifacts into Slack/ }).check();
  await expectAccessible(page);
  await button(page, "Add channel").click();
  await expect(page.getByText("Shows arguments, and takes decisions")).toBeVisible();

  await page.setViewportSize(PHONE);
  await page.goto(t.at("account"));
  await button(page, "Link your Slack account").click();
  await slack.command("UANA", await page.getByText(/^\/holdpoint link/).innerText());
  await expect(page.getByText("@uana (UANA) typed your code")).toBeVisible();
  await expectAccessible(page);
  await button(page, "That is me").click();
  await expect(page.getByText("Its clicks count as yours")).toBeVisible();

  const { review } = await t.propose("", { tool: "tune_widget", args: { order: "A-3" } });
  await page.goto(review.url);
  const message = () => slack.messages.find(({ channel }) => channel === "C-agents");
  await expect.poll(message).toBeDefined();
  await slack.click("UANA", message(), "Allow once");
  await expect(card(page)).toContainText("Approved by Admin in Slack");

  await page.goto(t.at("account"));
  await button(page, "Unlink").click();
  await page.getByRole("dialog").getByRole("button", { name: "Unlink" }).click();
  await expect(button(page, "Link your Slack account")).toBeVisible();

  await page.goto(t.at("settings/notifications"));
  slack.faults["auth.test"] = () => "token_revoked";
  slack.sockets[0].terminate();
  await expect(page.getByText("token_revoked. Check HOLDPOINT_SLACK_BOT_TOKEN.")).toBeVisible();
  await expectAccessible(page);
});
