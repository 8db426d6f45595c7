import { afterEach, beforeEach, expect, test } from "vitest";
import { ADMIN_TOKEN, httpClient } from "../support/client";
import { holdpoint, startServer } from "../support/server-process";

let server;
let admin;
beforeEach(async () => {
  server = await startServer();
  admin = httpClient(server.url, ADMIN_TOKEN, "demo");
});
afterEach(() => server.stop());

const demo = (...flags) =>
  holdpoint(["demo", ...flags], { env: { HOLDPOINT_URL: server.url, HOLDPOINT_TOKEN: ADMIN_TOKEN } });
const slugs = async () => (await admin.get("/projects")).items.map(({ slug }) => slug);

/** Plays the demo, and answers each card with what `choose` returns for it. */
async function play(choose) {
  const playing = demo();
  const cards = [];
  playing.child.stdout.on("data", async (text) => {
    const id = /rev_\w+/.exec(text)?.[0];
    if (!id) return;
    const review = await admin.get(`/reviews/${id}`);
    cards.push({ ...review, evidence: await admin.get(`/reviews/${id}/evidence`) });
    await admin.post(`/reviews/${id}/decision`, { action: choose(review), note: "Fix the code" });
  });
  return { ...(await playing), cards };
}

const asAdvised = ({ kind, actions }) => ({ step: "reorient", recovery: "continue_task" })[kind] ?? actions[0];

test("the demo tells its story in five cards, and can be removed and played again", async () => {
  const { code, stdout, cards } = await play(asAdvised);
  expect([code, stdout]).toEqual([0, expect.stringContaining("The demo has ended.")]);
  expect(cards).toMatchObject([
    { kind: "step", reasons: expect.arrayContaining(["weakened_check", "contradicted_claim"]) },
    { kind: "tool", evidence: { preview: { commit_count: 2, files: [{ path: "src/tax.js" }, {}] } } },
    { kind: "tool", approvers: ["Demo finance"] },
    { kind: "recovery" },
    { kind: "gate" },
  ]);
  expect((await admin.get("/grants?status=all")).items).toMatchObject([{ uses: 1 }]);
  const [ticket] = (await admin.get("/tickets")).items;
  expect(ticket.status).toBe("WORK_STATUS_OPERATOR");
  expect((await admin.get("/overview")).demo).toEqual({ scene: null, review_id: null, ticket_id: ticket.id });
  expect(await admin.get("/overview")).toMatchObject({ has_runs: true, has_tickets: true });

  expect((await demo("--remove")).stdout).toBe("The demo is removed.\n");
  expect(await slugs()).toEqual(["default"]);
  expect((await demo("--remove")).stdout).toBe("There is no demo to remove.\n");

  const stopped = await play(({ actions }) => actions.find((action) => ["stop", "abort"].includes(action)));
  expect([stopped.code, stopped.cards.length]).toEqual([4, 5]);
  expect((await admin.get("/runs")).items).toHaveLength(5);
});

test("removing the demo leaves what people have put in its project", async () => {
  await admin.post("/projects", { slug: "demo", name: "Ours" });
  const rules = [{ effect: "deny", command: "terraform *" }];
  await admin.put("/projects/demo/policy", { least_mode: "supervised", rules });
  const own = httpClient(server.url, (await admin.post("/projects/demo/keys", { name: "mine" })).key);
  await own.put("/runs/demo-report-mine", {});
  await play(asAdvised);

  expect((await demo("--remove")).stdout).toContain("Its project stays");
  expect((await own.get("/runs")).items).toMatchObject([{ id: "demo-report-mine", status: "running" }]);
  expect((await admin.get("/projects/demo/policy")).rules).toEqual(rules);
  expect((await admin.get("/projects/demo/teams")).items).toEqual([]);
  expect(await admin.get("/overview")).toEqual(expect.not.objectContaining({ demo: expect.anything() }));
  expect((await admin.get("/overview")).has_tickets).toBe(false);
});
