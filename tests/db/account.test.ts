import { eq, sql } from "drizzle-orm";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { passwords, passwordTries, sessions } from "@/db/schema";
import { PasswordInput, PasswordSignIn } from "@/lib/contract/account";
import { issueLoginLink, redeemLoginLink } from "@/lib/server/people/login-links";
import { removePassword, setPassword, signInWithPassword } from "@/lib/server/people/passwords";
import { endOwnSessions, findSession, listSessions } from "@/lib/server/people/sessions";
import { admit } from "@/lib/server/people/sso";
import { runtime } from "@/lib/server/runtime";
import { setUp } from "../support/api-server";
import { unique } from "../support/client";

const PASSWORD = "crème brûlée on a bicycle";
const WRONG = "That username or password is not right.";
const LAPTOP = "Mozilla/5.0 (Windows NT 10.0; Win64; x64; rv:130.0) Gecko/20100101 Firefox/130.0";
const PHONE =
  "Mozilla/5.0 (iPhone; CPU iPhone OS 17_5 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) Version/17.5 Mobile/15E148 Safari/604.1";

const isLive = async ({ token }) => (await findSession(runtime(), token)) !== undefined;
const signIn = (username, password = PASSWORD) => signInWithPassword(runtime(), { username, password });
const outcomeOf = (signingIn) => signingIn.then(isLive, ({ message }) => message);

async function open({ url }, userAgent) {
  const { token } = await redeemLoginLink(runtime(), new URL(url).searchParams.get("token"), userAgent);
  return { token, ctx: { ...runtime(), actor: (await findSession(runtime(), token)).person } };
}

async function guest() {
  const [t, email] = [await setUp(), `${unique("guest")}@example.com`];
  const link = await t.invite("Guest", "supervisor", { email });
  const laptop = await open(link, LAPTOP);
  return {
    t,
    email,
    laptop,
    id: link.person_id,
    member: `/projects/${t.slug}/members/${link.person_id}`,
    addPhone: async () => open(await issueLoginLink(laptop.ctx), PHONE),
    choose: (password = PASSWORD, username = email, current = undefined) =>
      setPassword(laptop.ctx, { username, password, current }),
  };
}

describe("sessions", () => {
  test("are listed by device, with when each was last seen", async () => {
    const { t, id, laptop, addPhone } = await guest();
    const phone = await addPhone();
    await t.db
      .update(sessions)
      .set({ lastSeenAt: new Date(0) })
      .where(eq(sessions.personId, id));
    await isLive(phone);
    expect((await listSessions(phone.ctx)).items).toMatchObject([
      { device: "Safari on iOS", current: true, method: "link", last_seen_at: expect.stringMatching(/^2/) },
      { device: "Firefox on Windows", current: false, last_seen_at: new Date(0).toISOString() },
    ]);
    expect(await isLive(laptop)).toBe(true);
  });

  test("are ended one at a time, by their owner only", async () => {
    const { t, laptop, addPhone } = await guest();
    const phone = await addPhone();
    const { sessionId } = phone.ctx.actor;
    expect(await t.admin.delete(`/account/sessions/${sessionId}`)).toEqual({ ended: 0 });
    for (const ended of [1, 0]) expect(await endOwnSessions(laptop.ctx, sessionId)).toEqual({ ended });
    expect([await isLive(laptop), await isLive(phone)]).toEqual([true, false]);
  });

  test("are ended together with unused links, but for the one that asks", async () => {
    const { laptop, addPhone } = await guest();
    const [phone, unused] = [await addPhone(), await issueLoginLink(laptop.ctx)];
    await endOwnSessions(laptop.ctx);
    expect([await isLive(laptop), await isLive(phone)]).toEqual([true, false]);
    await expect(open(unused, PHONE)).rejects.toThrow("already used or has expired");
  });
});

describe("a password", () => {
  test("signs in however its accents are encoded, and is stored only as a hash", async () => {
    const { t, email, choose } = await guest();
    await choose();
    expect(await outcomeOf(signIn(email, PASSWORD.normalize("NFD")))).toBe(true);
    const stored = [await t.db.select().from(passwords), await t.admin.get("/audit?topic=all")];
    expect(JSON.stringify(stored)).not.toContain("bicycle");
  });

  test("has ten tries, and answers alike whether or not the account exists", async () => {
    const { t, email, choose } = await guest();
    await choose();
    const guess = async (username) => {
      await outcomeOf(signIn(username, "a first guess"));
      await t.db.update(passwordTries).set({ count: 9 });
      return Promise.all(["another guess", PASSWORD].map((each) => outcomeOf(signIn(username, each))));
    };
    const [known, unknown] = [await guess(email), await guess(unique("nobody"))];
    expect(known).toEqual([WRONG, expect.stringContaining("Too many tries")]);
    expect(unknown).toEqual(known);
    await t.db.update(passwordTries).set({ until: sql`now() - interval '1 second'` });
    expect(await outcomeOf(signIn(email))).toBe(true);
  });

  test("when changed, ends the old one and the other sessions; when removed, signs nobody in", async () => {
    const { email, laptop, choose } = await guest();
    await choose();
    const elsewhere = await signIn(email);
    await choose("a different long password", email, PASSWORD);
    expect([await isLive(laptop), await isLive(elsewhere), await outcomeOf(signIn(email))]).toEqual([
      true,
      false,
      WRONG,
    ]);
    await removePassword(laptop.ctx, "a different long password");
    expect(await outcomeOf(signIn(email, "a different long password"))).toBe(WRONG);
  });

  test("is changed or removed only by someone who knows it, within the same ten tries", async () => {
    const { t, email, laptop, choose } = await guest();
    await choose();
    for (const current of [undefined, "a guess"]) {
      await expect(choose("a different long password", email, current)).rejects.toThrow("not your current password");
      await expect(removePassword(laptop.ctx, current)).rejects.toThrow("not your current password");
    }
    await t.db.update(passwordTries).set({ count: 10 });
    await expect(removePassword(laptop.ctx, PASSWORD)).rejects.toThrow("Too many tries");
  });

  test("ends with a removal, and with an admin's reset", async () => {
    const { t, email, member, choose } = await guest();
    await choose();
    await t.admin.delete(member);
    await expect(choose()).rejects.toThrow("Only a member");
    await t.admin.put(member, { role: "viewer" });
    expect(await outcomeOf(signIn(email))).toBe(WRONG);
    await choose();
    await t.admin.post(`${member}/link`);
    expect(await outcomeOf(signIn(email))).toBe(WRONG);
  });

  test("stops working once its address signs in by SSO", async () => {
    const { email, choose } = await guest();
    await choose();
    await admit(runtime(), { sub: unique("sub"), email });
    expect(await outcomeOf(signIn(email))).toBe(WRONG);
    await expect(choose(PASSWORD, email, PASSWORD)).rejects.toThrow("signs in by SSO");
  });

  test("cannot take another's address or username", async () => {
    const [one, other, username] = [await guest(), await guest(), unique("name")];
    await expect(one.choose(PASSWORD, other.email)).rejects.toThrow("invited with");
    await other.choose(PASSWORD, username);
    await expect(one.choose(PASSWORD, username)).rejects.toThrow("not available");
  });

  test("that can be set is read the same way at sign-in", () => {
    const typed = fc.record({ username: fc.string(), password: fc.string({ unit: "grapheme", minLength: 10 }) });
    fc.assert(
      fc.property(typed, (input) => {
        const set = PasswordInput.safeParse(input).data;
        fc.pre(set !== undefined);
        expect(PasswordSignIn.parse(input)).toEqual(set);
      }),
      { seed: 1 },
    );
  });
});
