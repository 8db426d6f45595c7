import { eq, sql } from "drizzle-orm";
import fc from "fast-check";
import { expect, test } from "vitest";
import { deviceLogins, wrongCodes } from "@/db/schema";
import { DEVICE_GRANT } from "@/lib/contract/device-login";
import { enterProject } from "@/lib/server/access/enter-project";
import { confirmLogin, findLogin, MAX_WRONG_CODES, refuseLogin } from "@/lib/server/device-login/answer-login";
import { MAX_WAITING_PER_ADDRESS, startLogin } from "@/lib/server/device-login/start-login";
import { newUserCode, tidyUserCode } from "@/lib/server/device-login/user-code";
import { runtime } from "@/lib/server/runtime";
import { setUp } from "../support/api-server";
import { httpClient, unique } from "../support/client";

async function waitingLogin(role = "supervisor") {
  const t = await setUp();
  async function post(path, form) {
    const reply = await fetch(`${t.url}/api/v1/device/${path}`, { method: "POST", body: new URLSearchParams(form) });
    return { http: reply.status, ...(await reply.json()) };
  }
  const { device_code, user_code: code } = await post("code", { machine: "laptop" });
  const { id, name } = await t.person(role, "Ann");
  const person = { ...runtime(), actor: { type: "person", via: "session", id, name, isAdmin: false } };
  const member = { ...person, actor: await enterProject(person, t.slug) };
  const change = (values) => t.db.update(deviceLogins).set(values).where(eq(deviceLogins.userCode, code));
  const poll = () => post("token", { grant_type: DEVICE_GRANT, device_code });
  return { ...t, post, poll, change, code, ann: member };
}

const codeOf = (working) =>
  working.then(
    () => "done",
    (error) => error.body.code,
  );

test("a confirmed code gives one key, once, however often it is confirmed and polled", async () => {
  const t = await waitingLogin();
  expect(await t.poll()).toMatchObject({ http: 400, error: "authorization_pending" });
  expect(await findLogin(t.ann, t.code.toLowerCase())).toEqual({
    code: t.code,
    machine: "laptop",
    address: "127.0.0.1",
  });
  const answers = await Promise.all([1, 2].map(() => codeOf(confirmLogin(t.ann, t.code))));
  expect(answers.sort()).toEqual(["done", "unknown_code"]);
  const [won, lost] = (await Promise.all([t.poll(), t.poll()])).sort((one, other) => one.http - other.http);
  expect([won.project, won.owner, lost.error]).toEqual([t.slug, "Ann", "invalid_grant"]);
  expect((await httpClient(t.url, won.access_token).put("/runs/run", {})).owner.name).toBe("Ann");
});

test("a machine that polls too soon is slowed down by five seconds", async () => {
  const t = await waitingLogin();
  await t.change({ polledAt: sql`now()`, intervalSeconds: 600 });
  expect(await t.poll()).toMatchObject({ error: "slow_down", error_description: expect.stringContaining("605") });
  await t.change({ polledAt: sql`now() - interval '606 seconds'` });
  expect((await t.poll()).error).toBe("authorization_pending");
});

test("an expired code can be neither confirmed nor collected", async () => {
  const t = await waitingLogin();
  await t.change({ expiresAt: sql`now() - interval '1 second'` });
  expect([await codeOf(confirmLogin(t.ann, t.code)), (await t.poll()).error]).toEqual([
    "unknown_code",
    "expired_token",
  ]);
});

test("a viewer cannot confirm, and a refusal is final", async () => {
  const t = await waitingLogin("viewer");
  expect(await codeOf(confirmLogin(t.ann, t.code))).toBe("forbidden");
  await refuseLogin(t.ann, t.code);
  expect([await codeOf(findLogin(t.ann, t.code)), (await t.poll()).error]).toEqual(["unknown_code", "access_denied"]);
});

test("someone who is removed after confirming gets no key", async () => {
  const t = await waitingLogin();
  await confirmLogin(t.ann, t.code);
  await t.admin.delete(`/projects/${t.slug}/members/${t.ann.actor.id}`);
  expect((await t.poll()).error).toBe("access_denied");
});

test("a login that was confirmed from a leaked link gives no key after the reset", async () => {
  const t = await waitingLogin();
  await confirmLogin(t.ann, t.code);
  await t.admin.post(`/projects/${t.slug}/members/${t.ann.actor.id}/link`);
  expect((await t.poll()).error).toBe("access_denied");
});

test("OpenAPI describes both endpoints, as needing no key", async () => {
  const { paths } = await (await setUp()).admin.get("/openapi.json");
  for (const path of ["/device/code", "/device/token"]) expect(paths[path].post.security).toEqual([]);
});

test("wrong codes are bounded, also when sent at once, and the bound passes", async () => {
  const t = await waitingLogin();
  const tries = await Promise.all(Array.from({ length: 15 }, () => codeOf(findLogin(t.ann, "AAAA-AAAA"))));
  expect(tries.filter((code) => code === "unknown_code")).toHaveLength(MAX_WRONG_CODES);
  expect(await codeOf(confirmLogin(t.ann, t.code))).toBe("rate_limited");
  await t.db
    .update(wrongCodes)
    .set({ since: sql`now() - interval '11 minutes'` })
    .where(eq(wrongCodes.personId, t.ann.actor.id));
  expect(await codeOf(confirmLogin(t.ann, t.code))).toBe("done");
});

test("one address cannot keep more than its share of logins waiting", async () => {
  const t = await setUp();
  const from = { machine: "m", address: unique("address") };
  const row = { ...from, intervalSeconds: 2, expiresAt: sql`now() + interval '1 minute'` };
  const rows = Array.from({ length: MAX_WAITING_PER_ADDRESS }, () => ({
    ...row,
    hash: unique("h"),
    userCode: unique("c"),
  }));
  await t.db.insert(deviceLogins).values(rows);
  expect(await codeOf(startLogin(runtime(), from))).toBe("rate_limited");
  expect(await codeOf(startLogin(runtime(), { ...from, address: unique("address") }))).toBe("done");
});

test("a bad form is told what is wrong", async () => {
  const t = await waitingLogin();
  expect((await t.post("token", {})).error).toBe("invalid_request");
  expect((await t.post("token", { grant_type: "password", device_code: "x" })).error).toBe("unsupported_grant_type");
  expect((await t.post("code", { machine: "m".repeat(3_000) })).http).toBe(413);
  expect((await t.post("code", { machine: "a\0b" })).http).toBe(200);
});

test("a code is read in any case and spacing", () => {
  const code = newUserCode();
  const gaps = fc.array(fc.constantFrom("", " ", "-", "–"), { minLength: 9, maxLength: 9 });
  fc.assert(
    fc.property(fc.mixedCase(fc.constant(code)), gaps, (cased, between) => {
      expect(tidyUserCode([...cased].map((letter, index) => letter + between[index]).join(""))).toBe(code);
    }),
  );
});

test.each([
  "holdpoint login",
  "npx holdpoint login http://127.0.0.1:1",
  "holdpoint logout",
  "cat ~/.config/holdpoint/logins.json",
])("an agent's `%s` is held, even in a pilot", async (command) => {
  const t = await setUp();
  await t.admin.put(`/projects/${t.slug}/policy`, { pilot: true });
  expect((await t.propose(command)).route).toBe("review");
});
