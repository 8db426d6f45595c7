import { button, card, expect, expectAccessible, PHONE, signIn, test } from "./fixtures";

const rule = (page, number) => page.getByRole("listitem", { name: `Rule ${number}`, exact: true });
const policyOf = (t) => `/projects/${t.slug}/policy`;

async function reviewAndSave(page) {
  await button(page, "Review and save").click();
  await button(page, "Save").click();
  await expect(page.getByRole("dialog")).toHaveCount(0);
}

test("an admin writes a rule with a condition and approvers, and tries it before saving", async ({ page, t }) => {
  await t.admin.put(`/projects/${t.slug}/teams/finance`, { members: [] });
  await t.propose("", { tool: "refund", args: { order: "A-3", amount: 4800 } });
  await page.goto(t.at("settings/policy"));
  await button(page, "Add a rule").click();
  await page.keyboard.type("refund");
  await button(page, "Add a condition").click();
  await expect(rule(page, 1).locator("option[value=amount]")).toBeAttached();
  await page.keyboard.type("amount");
  await rule(page, 1).getByLabel("Value").fill("1,000");
  await page.keyboard.press("Enter");
  await expect(rule(page, 1).getByRole("alert")).toContainText("with no separator or unit");
  await page.getByRole("checkbox", { name: "finance" }).check();
  await expectAccessible(page);
  await rule(page, 1).getByLabel("Value").fill("1000.000000000000000001");
  await page.keyboard.press("Enter");
  await expect(rule(page, 1).getByRole("button").first()).toBeFocused();
  await expect(rule(page, 1)).toContainText("Ask finance when refund has amount over 1,000.000000000000000001");

  const trial = page.getByRole("region", { name: "Try a call" });
  await button(page, "Any tool").click();
  await page.getByLabel("Tool to try").fill("refund");
  await page.getByLabel("Arguments, as JSON").fill("{amount");
  await button(page, "Try").click();
  await expect(trial).toContainText("The arguments are not JSON");
  await button(page, "Use a recent call").click();
  await button(page, "Try").click();
  await expect(trial.getByRole("status")).toContainText(/Asks a person.*By rule 1.*amount 4,800 is over/);
  await page.getByLabel("Arguments, as JSON").fill('{"amount": 1000.000000000000000002}');
  await button(page, "Try").click();
  await expect(trial.getByRole("status")).toContainText("By rule 1");

  await button(page, "Review and save").click();
  await expect(page.getByRole("dialog")).toContainText(/1 would have gone another way.*Asks finance/);
  await button(page, "Save").click();
  await expect(page.getByText("Unsaved")).toHaveCount(0);
  expect((await t.admin.get(policyOf(t))).rules).toMatchObject([
    { approvers: ["finance"], when: [{ arg: "amount", op: "gt", value: "1000.000000000000000001" }] },
  ]);
});

test("a starting point joins the draft, which takes in what another admin saves", async ({ page, t }) => {
  await t.admin.put(policyOf(t), { rules: [{ effect: "deny", tool: "old" }] });
  await page.setViewportSize(PHONE);
  await page.goto(t.at("settings/policy"));
  await button(page, "Starting points").click();
  await page.getByRole("menuitem", { name: "Payments" }).click();
  await page.getByLabel("Tool that pays").fill("pay");
  await expectAccessible(page);
  await button(page, "Add to the draft").click();
  await page.getByRole("button", { name: /Allow pay with amount at most 50/ }).click();
  await page.getByLabel("For each").fill("customer");
  await button(page, "Review and save").click();
  await expect(page.getByRole("dialog")).toBeVisible();

  await t.admin.put(policyOf(t), { two_person: "always", rules: [{ effect: "deny", tool: "new" }] });
  await expect(page.getByText("The policy was saved while you were editing")).toBeVisible();
  await expect(page.getByRole("dialog")).toHaveCount(0);
  await expect(page.getByLabel("For each")).toHaveValue("customer");
  await expectAccessible(page);
  await reviewAndSave(page);
  expect(await t.admin.get(policyOf(t))).toMatchObject({
    two_person: "always",
    rules: [{ tool: "new" }, { tool: "pay", limit: { max: 30, per: "customer" } }, { tool: "pay", risk: "high" }],
  });
});

test("one of a thousand rules is found by its words and changed, and going back removes them all", async ({
  page,
  t,
}) => {
  const rules = Array.from({ length: 1_000 }, (_, index) => ({ effect: "ask", tool: `tool_${index + 1}` }));
  await t.admin.put(policyOf(t), { rules });
  await page.goto(t.at("settings/policy"));
  const rows = page.getByRole("region", { name: "Rules" }).getByRole("listitem");
  await expect(rows).toHaveCount(50);
  await expect(button(page, "Add a rule")).toBeDisabled();
  await page.keyboard.press("/");
  await page.keyboard.type("ask tool_777");
  await expect(rows).toHaveCount(1);
  await rule(page, 777).getByRole("button").first().click();
  await page.getByLabel("Tool", { exact: true }).fill("a mistake");
  await button(page, "Discard").click();
  await expect(page.getByLabel("Tool", { exact: true })).toHaveValue("tool_777");
  await page.getByRole("radio", { name: "Deny", exact: true }).check();
  await reviewAndSave(page);
  expect((await t.admin.get(policyOf(t))).rules[776]).toEqual({ effect: "deny", tool: "tool_777" });

  await button(page, "Go back to version 0").click();
  await expect(page.getByRole("dialog")).toContainText("Show 988 more changes");
  await expect(button(page, "Go back")).toBeInViewport();
  await button(page, "Go back").click();
  await expect(page.getByText("No rules yet")).toBeVisible();
});

test("a rule is made from a card, which keeps its note and still waits", async ({ page, t }) => {
  const refund = (amount) => t.propose("", { tool: "refund", args: { order: "A-3", amount } });
  await page.goto((await refund(120)).review.url);
  await page.getByLabel("Note to the agent").fill("Fine this time");
  await button(page, "Make a rule from this call").click();
  await expect(page.getByRole("dialog")).toContainText("Allow refund with amount at most 120");
  await page.getByLabel("Value").fill("");
  await page.keyboard.type("123");
  await expectAccessible(page);
  await t.admin.put(policyOf(t), { rules: [{ effect: "deny", tool: "wire" }] });
  await reviewAndSave(page);
  await expect(card(page)).toContainText("The rule is saved. This call still waits");
  await expect(page.getByLabel("Note to the agent")).toHaveValue("Fine this time");
  expect([(await refund(123)).route, (await refund(124)).route]).toEqual(["allow", "review"]);
  expect((await t.admin.get(policyOf(t))).rules).toHaveLength(2);
});

test("a viewer reads the policy, is told that it is not theirs to change, and jumps to a section", async ({
  page,
  t,
}) => {
  await t.admin.put(policyOf(t), {
    rules: [{ effect: "ask", tool: "refund", when: [{ arg: "amount", op: "gt", value: 9 }] }],
  });
  const invitation = await t.invite("Auditor", "viewer");
  await page.context().clearCookies();
  await signIn(page, { post: async () => invitation });
  await page.setViewportSize(PHONE);
  await page.goto(t.at("settings/policy"));
  await expect(page.getByText("Only an admin of this project")).toBeInViewport();
  await rule(page, 1).getByRole("button").first().click();
  await expect(page.getByLabel("Value")).toBeDisabled();
  await expect(button(page, "Add a condition")).toBeHidden();
  await expect(page.getByLabel("Tool to try")).toBeEnabled();
  await expectAccessible(page);

  const links = page.getByRole("navigation", { name: "On this page" }).getByRole("link");
  await expect(page.getByRole("main").getByRole("heading", { level: 2 })).toHaveText(await links.allTextContents());
  await links.last().click();
  await expect(page.getByRole("heading", { name: "Versions" })).toBeInViewport();
});
