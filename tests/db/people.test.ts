import { parse as parseCsv } from "csv-parse/sync";
import { eq } from "drizzle-orm";
import { describe, expect, test } from "vitest";
import { people } from "@/db/schema";
import { redeemLoginLink } from "@/lib/server/people/login-links";
import { findSession } from "@/lib/server/people/sessions";
import { admit, findBySubject } from "@/lib/server/people/sso";
import { runtime } from "@/lib/server/runtime";
import { setUp } from "../support/api-server";
import { unique } from "../support/client";

const newAddress = () => `${unique("someone")}@example.com`;
const invite = (t, by, email) =>
  by.send("POST", `/projects/${t.slug}/members`, { name: "Guest", role: "supervisor", email });
const signIn = async ({ url }) => (await redeemLoginLink(runtime(), new URL(url).searchParams.get("token"))).token;
const approve = async (who, review) =>
  (await who.send("POST", `/reviews/${review.id}/decision`, { action: "continue" })).body;

describe("inviting an address", () => {
  test("twice makes one member, in any letter case and at the same moment", async () => {
    const [t, address] = [await setUp(), newAddress()];
    const replies = await Promise.all(
      [address, address.toUpperCase(), address].map((each) => invite(t, t.admin, each)),
    );
    expect(replies.map(({ status }) => status).sort()).toEqual([201, 409, 409]);
    expect(new Set(replies.map(({ body }) => body.person_id)).size).toBe(1);
  });

  test("into a second project adds the same person, who stays signed in", async () => {
    const [t, other, address] = [await setUp(), await setUp(), newAddress()];
    const first = (await invite(t, t.admin, address)).body;
    const session = await signIn(first);
    expect((await invite(other, other.admin, address)).body.person_id).toBe(first.person_id);
    expect(await findSession(runtime(), session)).toBeDefined();
  });

  test("gives no project's admin a way into another project", async () => {
    const [t, other, address] = [await setUp(), await setUp(), newAddress()];
    const first = (await invite(t, await t.person("admin"), address)).body;
    const heldByFirstAdmin = await signIn(first);
    const refused = await invite(other, await other.person("admin"), address);
    expect([refused.status, refused.body.person_id, refused.body.url]).toEqual([409, first.person_id, undefined]);
    expect((await invite(other, other.admin, address)).status).toBe(201);
    expect(await findSession(runtime(), heldByFirstAdmin)).toBeUndefined();
  });

  test("makes no link for an SSO account", async () => {
    const [t, email] = [await setUp(), newAddress()];
    await admit(runtime(), { sub: unique("sub"), email });
    expect((await invite(t, t.admin, email)).body.detail).toContain("signs in by SSO");
  });

  test("again after a removal does not revive the earlier session", async () => {
    const [t, address] = [await setUp(), newAddress()];
    const first = (await invite(t, t.admin, address)).body;
    const session = await signIn(first);
    await t.admin.delete(`/projects/${t.slug}/members/${first.person_id}`);
    expect((await invite(t, t.admin, address)).body.person_id).toBe(first.person_id);
    expect(await findSession(runtime(), session)).toBeUndefined();
  });
});

describe("an invited account and an SSO account with one address", () => {
  async function twins(policy) {
    const [t, email] = [await setUp(), newAddress()];
    await t.admin.put(`/projects/${t.slug}/policy`, policy);
    const [invited, sso] = [await t.person("supervisor"), await t.person("supervisor")];
    await t.db.update(people).set({ email: email.toUpperCase() }).where(eq(people.id, invited.id));
    await t.db.update(people).set({ email, subject: sso.id }).where(eq(people.id, sso.id));
    return { ...t, invited, sso };
  }

  test("are one voter", async () => {
    const t = await twins({ two_person: "always" });
    const review = await t.drift("a");
    await approve(t.invited, review);
    expect(await approve(t.sso, review)).toMatchObject({ status: "pending", votes: [{}] });
    expect((await approve(t.admin, review)).outcome).toBe("proceed");
  });

  test("are both barred from a run that acts for one of them", async () => {
    const t = await twins({ bar_on_behalf_of: true });
    await t.agent.put("/runs/run", { on_behalf_of: t.invited.id });
    expect((await approve(t.sso, await t.drift("a"))).code).toBe("barred");
  });

  test("lose a vote that was cast before the bar was set", async () => {
    const t = await twins({ two_person: "always" });
    await t.agent.put("/runs/run", { on_behalf_of: t.invited.name });
    const review = await t.drift("a");
    await approve(t.sso, review);
    await t.admin.put(`/projects/${t.slug}/policy`, { two_person: "always", bar_on_behalf_of: true });
    expect((await approve(t.admin, review)).status).toBe("pending");
  });
});

describe("the audit log", () => {
  test("has only the changes of role that had an effect", async () => {
    const [t, sub] = [await setUp(), unique("sub")];
    const mapTo = (role) =>
      t.admin.put(`/projects/${t.slug}/groups`, { groups: role ? [{ group: t.slug, role }] : [] });
    await mapTo("supervisor");
    await admit(runtime(), { sub, groups: [t.slug] });
    const member = `/projects/${t.slug}/members/${(await findBySubject(runtime(), sub)).id}`;
    expect((await t.admin.put(member, { role: "viewer" })).role).toBe("supervisor");
    await admit(runtime(), { sub, groups: [] });
    await t.admin.put(member, { role: "admin" });
    await admit(runtime(), { sub, groups: [t.slug] });
    for (const role of ["viewer", "viewer", null]) await mapTo(role);
    for (const _ of [1, 2]) await t.admin.delete(member);

    const log = (await t.admin.get("/audit?topic=access")).items.reverse();
    expect(
      log
        .filter(({ type }) => type.startsWith("member."))
        .map(({ type, data }) => [type, data.previous_role, data.role]),
    ).toEqual([
      ["member.changed", undefined, "supervisor"],
      ["member.changed", "supervisor", "viewer"],
      ["member.changed", "viewer", "admin"],
      ["member.removed", "admin", undefined],
    ]);
    expect(await t.events("groups.changed")).toHaveLength(3);
  });

  test("shows and finds what was decided, until that is erased, and never signs it", async () => {
    const t = await setUp();
    for (const branch of ["marker", "other"])
      await t.decide((await t.propose(`git push origin ${branch}`, { run: branch.length })).review, "continue");
    const found = async () => (await t.admin.get("/audit?q=PUSH+marker")).items;
    expect(await found()).toMatchObject([{ type: "review.decided", review_title: "git push origin marker" }]);
    const csv = (await t.admin.send("GET", "/audit/export.csv?q=marker")).text;
    expect(parseCsv(csv, { columns: true, bom: true })).toMatchObject([{ review_title: "git push origin marker" }]);
    expect((await t.admin.send("GET", "/audit/export.jsonl")).text).not.toMatch(/marker|review_title/);

    const [{ run_id, review_id }] = await found();
    await t.admin.post(`/runs/${run_id}/erasures`, { review_id });
    expect(await found()).toEqual([]);
    expect((await t.admin.get(`/audit?topic=decisions&run=${run_id}`)).items[0].review_title).toBe("[erased]");
  });
});
