import { unique } from "../tests/support/client";
import { button, expect, expectAccessible, PHONE, test, untilLive } from "./fixtures";

const PASSWORD = "a long enough password";

const newDevice = async (browser, options = {}) => (await browser.newContext(options)).newPage();
const devices = (page) => page.getByRole("region", { name: "Devices" }).getByRole("listitem");

async function chooseSignOut(page) {
  await page.getByRole("button", { name: /^Project/ }).click();
  await page.getByRole("menuitem", { name: /Sign out/ }).click();
}

test("an invited person adds a phone, signs out, and comes back without an admin", async ({ browser, t }) => {
  const email = `${unique("guest")}@example.com`;
  const review = await t.drift("a");
  const laptop = await newDevice(browser);
  await laptop.goto((await t.invite("Guest", "supervisor", { email })).url);
  await expect(laptop.getByRole("main")).toContainText(`as Guest (${email})`);
  await expectAccessible(laptop);
  await button(laptop, "Start by setting a password").click();
  await untilLive(laptop);

  await laptop.getByLabel("Name", { exact: true }).fill("Night shift");
  await button(laptop, "Save name").click();
  await expect(laptop.getByText("Saved", { exact: true })).toBeVisible();
  await chooseSignOut(laptop);
  await laptop.getByRole("dialog").getByRole("link", { name: "Set a password" }).click();
  await button(laptop, "Set a password").click();
  await laptop.getByLabel("New password").fill("short");
  await button(laptop, "Save password").click();
  await expect(laptop.getByLabel("New password")).toHaveAccessibleDescription(/at least 12/);
  await laptop.getByLabel("New password").fill(PASSWORD);
  await button(laptop, "Save password").click();
  await expect(laptop.getByText(`You sign in as ${email}`)).toBeVisible();

  await button(laptop, "Add a device").click();
  const link = await laptop.getByRole("dialog").locator("pre").textContent();
  await expectAccessible(laptop);
  await laptop.keyboard.press("Escape");
  const phone = await newDevice(browser, { viewport: PHONE });
  await phone.goto(link);
  await expect(phone.getByRole("main")).toContainText("as Night shift");
  await button(phone, "Sign in").click();
  await expect(devices(laptop)).toHaveCount(2);
  await expectAccessible(laptop);
  await devices(laptop).getByRole("button").click();
  await expect(phone).toHaveURL(/\/sign-in/, { timeout: 20_000 });

  await chooseSignOut(laptop);
  await expect(laptop).toHaveURL(`${t.url}/sign-in`);
  await phone.goto(review.url);
  await phone.getByLabel("E-mail or username").fill(email.toUpperCase());
  await phone.getByLabel("Password").fill("a wrong guess");
  await button(phone, "Sign in").click();
  await expect(phone.getByRole("main").getByRole("alert")).toContainText("not right");
  await expectAccessible(phone);
  await phone.getByLabel("Password").fill(PASSWORD);
  await button(phone, "Sign in").click();
  await expect(phone).toHaveURL(new RegExp(`review=${review.id}`));
  await Promise.all([laptop.close(), phone.close()]);
});

test("an admin renames a member, makes them a link that leaves them signed in, and removes them", async ({
  browser,
  page,
  t,
}) => {
  const email = `${unique("guest")}@example.com`;
  const guest = await newDevice(browser);
  await guest.goto((await t.invite("Guest", "viewer", { email })).url);
  await button(guest, "Sign in").click();
  await untilLive(guest);

  await page.goto(t.at("settings/members"));
  await button(page, "Rename Guest").click();
  await page.getByLabel("New name").fill("Auditor");
  await button(page, "Rename").click();
  await button(page, "New link for Auditor").click();
  await button(page, "Make a link").click();
  await expect(page.getByRole("dialog").locator("pre")).toContainText("hp_link");
  await page.keyboard.press("Escape");
  await page.getByLabel("Their address or id").fill(email);
  await button(page, "Add member").click();
  await expect(page.getByText("Auditor is already a member")).toBeVisible();

  await button(page, "Remove Auditor").click();
  await button(page, "Remove").click();
  await expect(guest.getByRole("main")).toContainText(/signed in as Auditor.*An admin removed you/s);
  await button(guest, "Sign out").click();
  await expect(guest).toHaveURL(`${t.url}/sign-in`);
  await button(page, "Add member").click();
  await expect(button(page, "Remove Auditor")).toBeVisible();
  await guest.close();
});
