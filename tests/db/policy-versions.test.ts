import { eq } from "drizzle-orm";
import { expect, test } from "vitest";
import { policyVersions } from "@/db/schema";
import { setUp } from "../support/api-server";

const DENY = { effect: "deny", command: "terraform destroy" };

async function withPolicies(...policies) {
  const t = await setUp();
  const path = `/projects/${t.slug}/policy`;
  for (const policy of policies) await t.admin.put(path, policy);
  return {
    ...t,
    path,
    versions: async (query = "") => (await t.admin.get(`${path}/versions${query}`)).items,
    restore: (version, replaces) => t.admin.send("POST", `${path}/versions/${version}/restore`, { replaces }),
  };
}

test("each version says who made it and what changed, also across pages", async () => {
  const t = await withPolicies();
  expect(await t.versions()).toMatchObject([{ version: 0, made_by: null, origin: { type: "start" }, changes: [] }]);
  await t.admin.put(t.path, { rules: [DENY] });
  await t.admin.put(t.path, { rules: [DENY], bar_on_behalf_of: true });
  const first = await t.admin.get(`${t.path}/versions?limit=1`);
  expect(first.items).toMatchObject([
    { version: 2, made_by: "Admin", made_by_you: true, changes: [expect.stringContaining("can no longer approve")] },
  ]);
  expect(await t.versions(`?cursor=${first.next_cursor}`)).toMatchObject([
    { version: 1, origin: { type: "saved" }, changes: [expect.stringContaining("terraform destroy")] },
    { version: 0, changes: [] },
  ]);
});

test("a project from before versions were kept starts with its current policy", async () => {
  const t = await withPolicies({}, { rules: [DENY] });
  await t.db.delete(policyVersions).where(eq(policyVersions.projectPk, t.projectPk));
  const start = { version: 2, made_by: "Admin", origin: { type: "start" }, changes: [] };
  expect(await t.versions()).toMatchObject([start]);
  await t.admin.put(t.path, {});
  expect(await t.versions()).toMatchObject([{ version: 3 }, start]);
  expect((await t.restore(1, 3)).status).toBe(404);
  expect((await t.restore(2, 3)).body.rules).toEqual([DENY]);
});

test("going back makes a new version, resets later settings, and succeeds once for two clicks", async () => {
  const t = await withPolicies({ rules: [DENY] }, { diffs: false, triggers: { low_confidence: "mark" } });
  const past = await t.admin.get(`${t.path}/versions/1`);
  expect(past).toMatchObject({ current_version: 2, changes: { length: 3 } });
  const replies = await Promise.all([t.restore(1, 2), t.restore(1, 2)]);
  expect(replies.map(({ status }) => status).sort()).toEqual([200, 409]);
  expect(await t.admin.get(t.path)).toEqual({ ...past.policy, version: 3 });
  expect((await t.versions())[0]).toMatchObject({ origin: { type: "restored", version: 1 }, changes: past.changes });
  expect((await t.propose("terraform destroy")).route).toBe("deny");
  const { items } = await t.admin.get("/audit");
  expect(items.find(({ type }) => type === "policy.changed").data).toMatchObject({ version: 3, restored_version: 1 });
});

test("going back never turns a pilot on, and ends one that the version did not have", async () => {
  const t = await withPolicies({ pilot: true, rules: [DENY] }, { pilot: false });
  expect(await t.admin.get(`${t.path}/versions/1`)).toMatchObject({ pilot_stays_off: true, changes: { length: 1 } });
  expect((await t.restore(1, 2)).body).not.toHaveProperty("pilot");
  expect((await t.propose("terraform destroy")).route).toBe("deny");
  await t.admin.put(t.path, { pilot: true });
  expect((await t.restore(1, 4)).body.pilot).toBe(true);
  expect((await t.restore(0, 5)).body).not.toHaveProperty("pilot");
});

test.each(["stands", "was removed"])("erasing a call takes its rule, which %s, out of every version", async (state) => {
  const t = await withPolicies({ rules: [DENY] });
  const { review } = await t.propose("", { tool: "hunter2", args: {} });
  await t.admin.post(`/reviews/${review.id}/rule`);
  expect((await t.versions())[0].changes.join()).toContain("hunter2");
  if (state === "was removed") await t.admin.put(t.path, { rules: [DENY] });
  await t.admin.post("/runs/run/erasures", { everything: true });
  const versions = await t.versions();
  expect(versions[0]).toMatchObject({ version: 3, origin: { type: state === "stands" ? "erasure" : "saved" } });
  expect(JSON.stringify(await t.db.select().from(policyVersions))).not.toContain("hunter2");
  expect((await t.restore(2, 3)).body.rules).toEqual([DENY]);
});
