import { newProject } from "../tests/support/client";
import { pushService } from "../tests/support/push-service";
import { startServer } from "../tests/support/server-process";
import { button, card, expect, expectAccessible, PHONE, signIn, test } from "./fixtures";

/** A browser would subscribe at its maker's service, so only that step is replaced, by the stand-in. */
function subscribeAtStandIn() {
  // Chromium's headless shell reports "denied" whatever has been granted.
  Object.defineProperty(Notification, "permission", { value: "granted" });
  Notification.requestPermission = async () => "granted";
  const stored = () => JSON.parse(localStorage.getItem("subscription"));
  const wrap = (json) =>
    json && { ...json, toJSON: () => json, unsubscribe: async () => localStorage.removeItem("subscription") };
  PushManager.prototype.getSubscription = async () => wrap(stored());
  PushManager.prototype.subscribe = async ({ applicationServerKey }) => {
    localStorage.setItem("subscription", JSON.stringify(await window.subscribeAt(applicationServerKey)));
    return wrap(stored());
  };
}

test("push is turned on, shows a card once, opens it, and ends with a sign-out", async ({ page, context }) => {
  const server = await startServer({ more: { HOLDPOINT_ALLOW_PRIVATE_DESTINATIONS: "true" } });
  const service = await pushService();
  try {
    const t = await newProject(server.url);
    const read = () => t.admin.get(`/projects/${t.slug}/my-notifications`);
    let phone;
    await context.grantPermissions(["notifications"]);
    await context.exposeFunction("subscribeAt", (key) => {
      phone = service.subscribe(key);
      return phone.subscription;
    });
    await context.addInitScript(subscribeAtStandIn);
    await signIn(page, t.admin);
    await page.goto(`${server.url}/p/${t.slug}/settings/notifications`);
    await page.getByLabel("Notify me of new reviews").click();
    await expect(button(page, "Send a test")).toBeVisible();
    await page.getByRole("link", { name: "your account page" }).click();

    await page.getByLabel("Mail: Every new card").check();
    await expect.poll(async () => (await read()).places[1].causes).toContain("every");
    await button(page, "Turn on push for this device").click();
    const devices = page.getByRole("list", { name: "Devices with push" });
    await expect(devices).toContainText("This device");
    await button(devices, "Send a test").click();
    await expect(devices).toContainText("Test sent");
    await expectAccessible(page);
    const desktop = page.viewportSize();
    await page.setViewportSize(PHONE);
    await expectAccessible(page);

    await page.evaluate(() => {
      window.shownByPage = 0;
      window.Notification = new Proxy(Notification, { construct: () => ({ count: ++window.shownByPage }) });
    });
    const { review } = await t.propose("git push origin fix");
    await expect.poll(() => phone.messages.length).toBe(2);
    await expect(page).toHaveTitle(/^\(1\)/);

    const devtools = await context.newCDPSession(page);
    const registered = new Promise((resolve) => devtools.on("ServiceWorker.workerRegistrationUpdated", resolve));
    await devtools.send("ServiceWorker.enable");
    const [{ registrationId }] = (await registered).registrations;
    const data = JSON.stringify(phone.messages[1]);
    const [worker] = context.serviceWorkers();
    // The headless shell has nowhere to show a notification, so the test keeps what the worker asks for.
    await worker.evaluate(() => {
      self.shown = [];
      registration.showNotification = async (title, options) => self.shown.push({ title, ...options });
    });
    await devtools.send("ServiceWorker.deliverPushMessage", { origin: server.url, registrationId, data });
    const title = expect.stringContaining("git push origin fix");
    await expect.poll(() => worker.evaluate(() => self.shown)).toMatchObject([{ title, tag: review.url }]);
    expect(await page.evaluate(() => window.shownByPage)).toBe(0);

    // Only a person's own tap may open a window, so the test takes the address and opens it.
    const opened = await worker.evaluate(() => {
      const notification = { ...self.shown[0], close() {} };
      return new Promise((resolve) => {
        clients.openWindow = resolve;
        dispatchEvent(Object.assign(new Event("notificationclick"), { notification, waitUntil() {} }));
      });
    });
    expect(opened).toBe(review.url);
    await page.setViewportSize(desktop);
    await page.goto(opened);
    await expect(card(page)).toContainText("git push origin fix");

    await page.getByRole("button", { name: /^Project/ }).click();
    await page.getByRole("menuitem", { name: "Sign out" }).click();
    await expect.poll(async () => (await read()).devices).toEqual([]);
  } finally {
    service.close();
    await server.stop();
  }
});

const OBSTACLES = {
  "needs HTTPS": () => Object.defineProperty(window, "isSecureContext", { value: false }),
  "are blocked": () => Object.defineProperty(Notification, "permission", { value: "denied" }),
  "Add to Home Screen": () => {
    Object.defineProperties(navigator, { userAgent: { value: "iPhone" }, maxTouchPoints: { value: 5 } });
    delete window.PushManager;
  },
};

test("where push cannot work, the page says why and offers no button", async ({ t, context }) => {
  for (const [words, arrange] of Object.entries(OBSTACLES)) {
    const page = await context.newPage();
    await page.addInitScript(arrange);
    await page.goto(t.at("account"));
    await expect(page.getByText(words)).toBeVisible();
    await expect(button(page, "Turn on push for this device")).toHaveCount(0);
  }
});
