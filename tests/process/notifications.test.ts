import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { Webhook } from "standardwebhooks";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { ADMIN_TOKEN, newProject } from "../support/client";
import { mailServer, receiver } from "../support/receivers";
import { holdpoint, startServer } from "../support/server-process";
import { tempFolder } from "../support/storage";

let outside;
let server;
beforeAll(async () => {
  outside = await receiver();
  server = await startServer({
    more: { HOLDPOINT_ALLOW_PRIVATE_DESTINATIONS: "true", HOLDPOINT_SLACK_API_URL: `${outside.url}/api` },
  });
});
afterAll(() => Promise.all([outside.close(), server.stop()]));

const until = (read, timeout = 20_000) => expect.poll(read, { timeout });
const received = (count, timeout?) => until(() => outside.requests.length, timeout).toBe(count);

async function withChannel(destination = { type: "webhook", url: `${outside.url}/hook` }, more = {}) {
  outside.requests.length = 0;
  const t = await newProject(server.url);
  const base = `/projects/${t.slug}`;
  const add = (to, settings = {}) =>
    t.admin.post(`${base}/channels`, { name: "On call", destination: to, ...settings });
  return {
    ...t,
    base,
    add,
    channel: await add(destination, more),
    troubled: async () => (await t.admin.get(`${base}/deliveries`)).items,
  };
}

test("every kind of channel gets one message for five sends, with the link, no output and no token", async () => {
  const mail = await mailServer();
  onTestFinished(mail.close);
  const t = await withChannel();
  for (const to of [
    mail.destination,
    { type: "slack_webhook", url: `${outside.url}/slack` },
    { type: "teams", url: `${outside.url}/teams` },
  ])
    await t.add(to);
  const instruction = `Use ghp_${"a1".repeat(18)}\r\nBcc: x@example.com`;
  let review;
  for (const _ of [1, 2, 3, 4, 5])
    review = await t.drift("a", { pre: { instruction }, post: { actual_output: "PRIVATE" } });
  await received(3);
  await until(() => mail.mails.length).toBe(1);

  for (const text of [mail.mails[0].text, ...outside.requests.map((request) => request.text)]) {
    for (const part of [
      review.url,
      "Use [masked]",
      "test-agent",
      "Did not deliver what it said it would",
      review.deadline.slice(11, 16),
    ])
      expect(text).toContain(part);
    expect(text).not.toMatch(/PRIVATE|ghp_/);
  }
  expect(mail.mails[0].bcc).toBeUndefined();
  const hook = outside.requests.find(({ path }) => path === "/hook");
  expect(new Webhook(t.channel.signing_secret).verify(hook.text, hook.headers)).toMatchObject({
    type: "review.opened",
    data: { id: review.id },
  });
  expect(await t.troubled()).toEqual([]);
});

test("a Slack bot rewrites its message once the review is decided, and names an error inside a 200", async () => {
  const t = await withChannel({ type: "slack_bot", token: "xoxb-good", channel: "#agents" });
  const review = await t.drift("a");
  await received(1);
  await t.decide(review, "continue");
  await received(2);
  expect(outside.requests[1]).toMatchObject({
    path: "/api/chat.update",
    body: { channel: "C1", ts: "1.000100", text: expect.stringContaining("Approved by Admin") },
  });
  const bad = await t.add({ type: "slack_bot", token: "xoxb-bad", channel: "#agents" });
  expect((await t.admin.post(`${t.base}/channels/${bad.id}/test`)).error).toBe("Slack refused it: invalid_auth.");
});

test("a filter holds back other kinds and risks, and a burst from one run shares a message", async () => {
  const t = await withChannel(undefined, { kinds: ["tool"], least_risk: "high" });
  await t.drift("a", { post: { deviations: ["d"] } });
  await t.propose("wrap");
  for (const branch of "abcde") await t.propose(`git push origin ${branch}`, { timeout_seconds: 12 });
  await received(2);
  expect(outside.requests.map(({ body }) => [body.data.title, body.data.more.length])).toEqual([
    ["git push origin a", 0],
    ["git push origin b", 3],
  ]);
});

test("an escalation channel hears only of what nears its deadline unanswered", async () => {
  const t = await withChannel(undefined, { escalation: true });
  await t.decide(await t.drift("answered", { run: "other", post: { timeout_seconds: 7 } }), "continue");
  await t.drift("ignored", { post: { timeout_seconds: 10 } });
  await received(1);
  expect(outside.requests[0].body).toMatchObject({ type: "review.reminder", data: { title: "Do ignored" } });
});

test("a 429 is tried again under the same id; a redirect fails for good, and Retry sends it", async () => {
  const t = await withChannel();
  outside.faults.push(
    (response) => response.writeHead(429, { "Retry-After": "1" }).end(),
    (response) => response.writeHead(307, { Location: "/elsewhere" }).end(),
  );
  await t.drift("a");
  await until(t.troubled).toMatchObject([
    { status: "failed", attempts: 2, error: expect.stringContaining("redirect") },
  ]);
  await t.admin.post(`${t.base}/deliveries/${(await t.troubled())[0].id}/retry`);
  await received(3);
  await until(t.troubled).toEqual([]);
  expect(outside.requests.map(({ path, headers }) => path + headers["webhook-id"])).toEqual(
    Array(3).fill(`/hook${outside.requests[0].headers["webhook-id"]}`),
  );
});

test("a server that is killed in the middle of a delivery sends it again under the same id", async () => {
  const t = await withChannel();
  outside.faults.push(() => {});
  await t.drift("a");
  await received(1);
  await server.stop("SIGKILL");
  server = await startServer({ env: server.env, port: server.port });
  await received(2, 60_000);
  expect(outside.requests[1].headers["webhook-id"]).toBe(outside.requests[0].headers["webhook-id"]);
});

test("the command line exports the audit log, and verifies it with no server", async () => {
  const t = await withChannel();
  const env = { HOLDPOINT_URL: server.url, HOLDPOINT_TOKEN: ADMIN_TOKEN };
  const { stdout } = await holdpoint(["audit", "export", "--project", t.slug], { env });
  const file = join(tempFolder(), "audit.jsonl");
  writeFileSync(file, Buffer.from(`\ufeff${stdout.replaceAll("\n", "\r\n")}`, "utf16le"));
  expect(await holdpoint(["audit", "verify", file], { env })).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/^Intact: 3 rows/),
  });
  writeFileSync(file, stdout.replace("test-agent", "other-agent"));
  const offline = await holdpoint([
    "audit",
    "verify",
    file,
    "--public-key",
    (await t.admin.get("/audit/public-key")).public_key,
  ]);
  expect(offline).toMatchObject({ code: 1, stdout: "Not intact. Row 2 was changed.\n" });
});

test("mail about a review that waits for a team also goes to that team's supervisors", async () => {
  const mail = await mailServer();
  onTestFinished(mail.close);
  const t = await withChannel(mail.destination);
  const invite = async (name, role) => (await t.invite(name, role, { email: `${name}@example.com` })).person_id;
  await invite("clerk", "supervisor");
  const members = [await invite("cfo", "supervisor"), await invite("auditor", "viewer")];
  await t.admin.put(`${t.base}/teams/finance`, { members });
  await t.admin.put(`${t.base}/policy`, { rules: [{ effect: "ask", tool: "refund", approvers: ["finance"] }] });
  await t.propose("", { tool: "refund", args: { amount: 4800 } });
  await until(() => mail.mails).toMatchObject([
    { recipients: ["oncall@example.com", "cfo@example.com"], text: expect.stringContaining("Waits for: finance") },
  ]);
});
