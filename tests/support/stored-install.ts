import { ADMIN_TOKEN, commitment, httpClient, newProject, report } from "./client";
import { freePort } from "./local-server";
import { KINDS } from "./review-kinds";
import { holdpoint, startServer } from "./server-process";
import { tempFolder } from "./storage";
import { handoff, SPEC } from "./tickets";

/** What an install and its restored copy have in common. */
export const SAME = { HOLDPOINT_SECRET: "s".repeat(32), HOLDPOINT_URL: "http://127.0.0.1:1" };

const AWKWARD = "nul \0, half \ud83d, line \u2028 and \r\n, 注文";

/** Leaves a team, a limit that is all but full, a grant with one use left, and a budget that was extended. */
async function fillBusinessPolicy(t) {
  const base = `/projects/${t.slug}`;
  const members = (await t.admin.get(`${base}/members`)).items.map(({ id }) => id);
  await t.admin.put(`${base}/teams/finance`, { members, groups: ["on-call"] });
  const rules = [
    ...(await t.admin.get(`${base}/policy`)).rules,
    { effect: "allow", tool: "credit", limit: { max: "9007199254740993.5", sum: "amount", window_seconds: 86_400 } },
    { effect: "ask", tool: "wire", when: [{ arg: "amount", op: "gt", value: 1_000 }], approvers: ["finance"] },
  ];
  await t.admin.put(`${base}/policy`, { rules, budgets: { run_tokens: 5_000 } });
  const call = (tool, amount) => t.propose("", { run: "shop", tool, args: { amount } });
  await call("credit", "9007199254740993");
  await t.decide((await call("refund", 120)).review, "continue_task", { grant: { max_uses: 2 } });
  await call("refund", 80);
  await t.pre("spend", {}, "shop");
  const usage = [{ model: "claude-sonnet-4-5", input_tokens: 6_000 }];
  await t.agent.put("/runs/shop/steps/spend/sightings", { usage });
  await t.decide((await call("wire", 4_800)).review, "continue");
  await t.agent.post("/runs/shop/end", { status: "completed" });
}

/** Leaves an owned run with an assigned card, a comment and a message, a former name, a waiting login and the push keys. */
async function fillTeam(t) {
  const { key } = await t.admin.post("/keys", { name: "laptop" });
  const call = { call_id: "owned", tool: "Bash", args: { command: "git push" } };
  const { review } = await httpClient(t.url, key).post("/runs/owned/proposals", call);
  const { person_id } = await t.invite("Colleague", "supervisor");
  await t.admin.send("PATCH", `/projects/${t.slug}/members/${person_id}`, { name: "Renamed" });
  await t.admin.put(`/reviews/${review.id}/assignee`, { person_id });
  await t.admin.post(`/reviews/${review.id}/comments`, { text: "注文" });
  await t.admin.post("/runs/owned/messages", { text: "注文" });
  await t.decide(review, "continue");
  await httpClient(t.url, key).post("/runs/owned/end", { status: "completed" });
  await t.admin.get(`/projects/${t.slug}/my-notifications`);
  await httpClient(t.url, undefined).post("/device/code", "machine=laptop");
}

/** Puts something in every table that the API writes, with the values that a database likes least. */
export async function fillInstall(url) {
  const t = await newProject(url);
  const base = `/projects/${t.slug}`;
  await t.admin.put(`${base}/policy`, { rules: [{ effect: "deny", command: "terraform destroy *" }] });
  await t.admin.put(`${base}/groups`, { groups: [{ group: "on-call", role: "supervisor" }] });
  await t.admin.post(`${base}/channels`, {
    name: "On call",
    destination: { type: "webhook", url: "http://127.0.0.1:1" },
    kinds: ["gate"],
  });
  await t.invite("Guest", "viewer");
  await t.agent.post("/runs/run/steps/pre", commitment("awkward", { interpretation: AWKWARD }));
  const files = [{ path: "a.txt", change: "added", additions: 1, deletions: 0, diff: `+${AWKWARD}` }];
  const usage = [{ model: "claude-sonnet-4-5", input_tokens: 1_000, output_tokens: 10 }];
  await t.agent.put("/runs/run/steps/awkward/sightings", { tree: { files }, words: [{ text: AWKWARD }], usage });
  await t.agent.post("/runs/run/steps/post", report("awkward", { actual_output: { [AWKWARD]: [AWKWARD] } }));
  await t.agent.post(
    "/runs/run/proposals",
    '{"call_id":"exact","tool":"Read","args":{"account":9007199254740993,"price":1.10}}',
  );
  await t.decide((await t.propose("git push origin granted")).review, "continue_task");
  for (const [name, kind] of Object.entries(KINDS)) {
    const { action, ...more } = kind.yes;
    await t.decide(await kind.ask(t, name), action, more);
  }
  await t.agent.post("/runs/run/episodes", { request_id: "again", reason: "restore" });
  await t.agent.post("/handoffs", handoff((await t.agent.post("/tickets", SPEC)).task_url));
  await t.agent.post("/contexts/app/snapshots", { run_id: "run", notes: AWKWARD });
  await t.agent.post("/contexts/app/instructions", { instruction: AWKWARD });
  await t.agent.post("/runs/run/end", { status: "completed" });
  await fillBusinessPolicy(t);
  await fillTeam(t);
  return t;
}

/** What the API says of that project, by address. */
export async function readInstall(admin, slug) {
  const paths = [
    "/runs/shop",
    "/runs/owned",
    ...["/runs", "/reviews", "/grants?status=all", "/counters", "/tickets", "/audit?topic=all&run=run&limit=500"],
    ...["trail", "calls", "call-log", "gates", "recovery", "outline", "evidence", "calls/exact/args"].map(
      (part) => `/runs/run/${part}`,
    ),
    ...["snapshots", "snapshots/latest", "instructions"].map((part) => `/contexts/app/${part}`),
    ...["policy", "policy/versions", "teams", "groups", "channels"].map((part) => `/projects/${slug}/${part}`),
  ];
  return Object.fromEntries(await Promise.all(paths.map(async (path) => [path, await admin.get(path)])));
}

/** From a running server on the embedded database, so that a restore on Postgres moves an install from one to the other. */
export async function backUpFullInstall(file) {
  const env = { ...SAME, HOLDPOINT_DATA_DIR: tempFolder(), HOLDPOINT_INIT_ADMIN_TOKEN: ADMIN_TOKEN };
  const server = await startServer({ env, port: await freePort() });
  try {
    const { admin, slug, key } = await fillInstall(server.url);
    await admin.get("/audit/export.jsonl");
    const { code, stderr } = await holdpoint(["db", "backup", file], { env });
    if (code !== 0) throw new Error(stderr);
    return { slug, key, replies: await readInstall(admin, slug) };
  } finally {
    await server.stop();
  }
}
