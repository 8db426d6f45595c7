import { describe, expect, test } from "vitest";
import { createCredential } from "@/lib/server/credentials/manage";
import { tokensOf } from "@/lib/server/credentials/owner";
import { describeLoginLink, issueLoginLink, redeemLoginLink } from "@/lib/server/people/login-links";
import { findSession } from "@/lib/server/people/sessions";
import { admit, findBySubject } from "@/lib/server/people/sso";
import { runtime } from "@/lib/server/runtime";
import { setUp } from "../support/api-server";
import { httpClient, unique } from "../support/client";

const tokenOf = ({ url }) => new URL(url).searchParams.get("token");
const signIn = async (link) => (await redeemLoginLink(runtime(), tokenOf(link))).token;
const member = (t, id) => `/projects/${t.slug}/members/${id}`;
const listed = async (t, by = t.admin) => (await by.get(`/projects/${t.slug}/members`)).items;
const roleOf = async (t, { id }) => (await listed(t)).find((each) => each.id === id).role;

/** Someone who has signed in by SSO, and has made a token. */
async function ssoPerson(t, claims = {}, services = runtime()) {
  const sub = unique("sub");
  const signInAgain = () => admit(services, { sub, ...claims });
  await signInAgain();
  const person = await findBySubject(services, sub);
  const { secret } = await createCredential(services, tokensOf(person), "laptop");
  return { ...httpClient(t.url, secret, t.slug), id: person.id, signInAgain };
}

describe("a new link", () => {
  test("can leave the person's other devices signed in, and still ends the earlier link", async () => {
    const t = await setUp();
    const first = await t.invite("Guest", "viewer");
    const laptop = await signIn(first);
    const newLink = () => t.admin.post(`${member(t, first.person_id)}/link`, { keep_access: true });
    const [lost, latest] = [await newLink(), await newLink()];
    await expect(signIn(lost)).rejects.toThrow("already used or has expired");
    for (const session of [laptop, await signIn(latest)]) expect(await findSession(runtime(), session)).toBeDefined();
  });

  test("for yourself does not lock you out", async () => {
    const t = await setUp();
    const admin = await t.person("admin");
    await admin.post(`${member(t, admin.id)}/link`);
    expect((await admin.send("GET", "/runs")).status).toBe(200);
  });

  test("is made for an SSO account by its token, and never by its session", async () => {
    const t = await setUp();
    const person = await ssoPerson(t);
    await t.admin.put(member(t, person.id), { role: "viewer" });
    expect(await findSession(runtime(), await signIn(await person.post("/login-links")))).toBeDefined();
    const actor = { type: "person", via: "session", id: person.id };
    await expect(issueLoginLink({ ...runtime(), actor })).rejects.toThrow("SSO");
  });

  test("works only while its maker is an admin of all the person's projects", async () => {
    const [t, other] = [await setUp(), await setUp()];
    const admin = await t.person("admin");
    const invite = () => admin.post(`/projects/${t.slug}/members`, { name: "Guest", role: "admin" });
    const [used, joinedAnother, kept] = [await invite(), await invite(), await invite()];
    await signIn(used);
    await other.admin.put(member(other, joinedAnother.person_id), { role: "admin" });
    expect(await describeLoginLink(runtime(), tokenOf(joinedAnother))).toBeUndefined();
    await expect(signIn(joinedAnother)).rejects.toThrow("Ask for a new one");
    await t.admin.put(member(t, admin.id), { role: "viewer" });
    await expect(signIn(kept)).rejects.toThrow("Ask for a new one");
  });

  test("that replaces a leaked one ends the keys that its holder could have made", async () => {
    const t = await setUp();
    const person = await t.person("supervisor");
    const agent = httpClient(t.url, (await person.post("/keys", { name: "laptop" })).key);
    await t.admin.post(`${member(t, person.id)}/link`, { keep_access: true });
    expect((await agent.send("GET", "/runs")).status).toBe(200);
    await t.admin.post(`${member(t, person.id)}/link`);
    expect((await agent.send("GET", "/runs")).status).toBe(401);
  });

  test("says whom it signs in, and stops working when they are removed", async () => {
    const t = await setUp();
    const link = await t.invite("Guest", "viewer");
    expect(await describeLoginLink(runtime(), tokenOf(link))).toMatchObject({ name: "Guest" });
    await t.admin.delete(member(t, link.person_id));
    await t.admin.put(member(t, link.person_id), { role: "viewer" });
    await expect(signIn(link)).rejects.toThrow("already used or has expired");
    expect(await describeLoginLink(runtime(), tokenOf(link))).toBeUndefined();
  });
});

describe("a removal", () => {
  test("outlasts a sign-in by SSO until an admin restores the person, and their old token never returns", async () => {
    const t = await setUp();
    await t.admin.put(`/projects/${t.slug}/groups`, { groups: [{ group: t.slug, role: "supervisor" }] });
    const person = await ssoPerson(t, { groups: [t.slug] });
    await t.admin.delete(member(t, person.id));
    await person.signInAgain();
    expect(await roleOf(t, person)).toBeNull();
    expect((await t.admin.put(member(t, person.id), { role: "viewer" })).role).toBe("viewer");
    expect((await t.admin.post(`${member(t, person.id)}/restore`)).role).toBe("supervisor");
    expect((await person.send("GET", "/runs")).status).toBe(401);
  });

  test("of an admin of the install outlasts their admin group, and only such an admin undoes it", async () => {
    const t = await setUp();
    const services = { ...runtime(), settings: { ...runtime().settings, HOLDPOINT_OIDC_ADMIN_GROUPS: [t.slug] } };
    const person = await ssoPerson(t, { groups: [t.slug] }, services);
    await t.admin.delete(member(t, person.id));
    await person.signInAgain();
    expect(await roleOf(t, person)).toBeNull();
    const restore = (by) => by.send("POST", `${member(t, person.id)}/restore`);
    expect([(await restore(await t.person("admin"))).status, (await restore(t.admin)).status]).toEqual([403, 200]);
    await person.signInAgain();
    expect(await roleOf(t, person)).toBe("admin");
    await t.admin.delete(member(t, person.id));
  });

  test("from one project leaves the person's token for their others", async () => {
    const [t, other] = [await setUp(), await setUp()];
    const person = await t.person("viewer");
    await other.admin.put(member(other, person.id), { role: "viewer" });
    for (const _ of [1, 2]) await other.admin.delete(member(other, person.id));
    expect((await person.send("GET", "/runs")).status).toBe(200);
  });
});

test("a project's admin sees nobody from elsewhere, but can add someone whose address they know", async () => {
  const [t, email] = [await setUp(), `${unique("someone")}@example.com`];
  const [admin, stranger] = [await t.person("admin"), await ssoPerson(t, { name: "Stranger", email })];
  await admin.delete(member(t, stranger.id));
  expect((await listed(t, admin)).map(({ id }) => id).sort()).toEqual([admin.id, "per_admin"].sort());
  const refused = await admin.send("POST", `/projects/${t.slug}/members`, { name: "Guest", role: "viewer", email });
  expect([refused.status, refused.text.includes("Stranger")]).toEqual([409, false]);

  expect(await admin.put(member(t, email.toUpperCase()), { role: "viewer" })).toEqual({
    id: stranger.id,
    role: "viewer",
  });
  expect((await admin.send("PUT", member(t, `no-${email}`), { role: "viewer" })).status).toBe(404);
  await ssoPerson(t, { email });
  expect((await admin.send("PUT", member(t, email), { role: "admin" })).status).toBe(409);
});

test("a group cannot be mapped to two roles", async () => {
  const t = await setUp();
  const groups = ["admin", "viewer"].map((role) => ({ group: "ops", role }));
  expect((await t.admin.send("PUT", `/projects/${t.slug}/groups`, { groups })).body.detail).toContain("listed twice");
});

describe("renaming", () => {
  test("is for the person, and for an admin of all their projects", async () => {
    const [t, other] = [await setUp(), await setUp()];
    const [admin, person] = [await t.person("admin"), await t.person("viewer", "Old")];
    const rename = async (by, { id }) => (await by.send("PATCH", member(t, id), { name: "Given" })).status;
    expect((await person.send("PATCH", "/account", { name: " Chosen " })).body.name).toBe("Chosen");
    expect((await person.send("PATCH", "/account", { name: " " })).status).toBe(422);
    expect([await rename(admin, person), await rename(admin, { id: "per_admin" })]).toEqual([200, 403]);
    expect((await t.events("person.renamed")).map(({ data }) => data.previous_name)).toEqual(["Old", "Chosen"]);
    await other.admin.put(member(other, person.id), { role: "viewer" });
    expect([await rename(admin, person), await rename(admin, await other.person("viewer"))]).toEqual([403, 404]);
  });

  test("lasts through a sign-in by SSO", async () => {
    const person = await ssoPerson(await setUp(), { name: "u12345" });
    await person.send("PATCH", "/account", { name: "Chosen" });
    await person.signInAgain();
    expect((await person.get("/account")).name).toBe("Chosen");
  });

  test("does not let someone approve a run that acts for them", async () => {
    const t = await setUp();
    await t.admin.put(`/projects/${t.slug}/policy`, { bar_on_behalf_of: true });
    const person = await t.person("supervisor", "Requester");
    await t.agent.put("/runs/run", { on_behalf_of: "requester" });
    const review = await t.drift("a");
    await person.send("PATCH", "/account", { name: "Someone else" });
    expect((await person.send("POST", `/reviews/${review.id}/decision`, { action: "continue" })).body.code).toBe(
      "barred",
    );
  });
});
