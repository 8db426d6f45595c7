import { once } from "node:events";
import { request } from "node:http";
import { text } from "node:stream/consumers";
import { expect } from "vitest";
import { commitment, httpClient } from "./client";

// A race point holds a request at one place on its way. `hold` resolves, once the request is there, to a function that lets it go on.

/** Whether the server has looked the bearer up, which it notes the first time. */
async function wasIdentified(t, { id }) {
  const [keys, tokens] = await Promise.all([t.admin.get(`/projects/${t.slug}/keys`), t.admin.get("/tokens")]);
  return [...keys.items, ...tokens.items].find((credential) => credential.id === id).last_used_at !== null;
}

function start(url, slug, { bearer, path, body }) {
  const json = JSON.stringify(body);
  const headers = { Authorization: `Bearer ${bearer}`, "Holdpoint-Project": slug, "Content-Length": json.length };
  const sending = request(`${url}/api/v1${path}`, { method: "POST", headers });
  const reply = once(sending, "response").then(async ([response]) => ({
    status: response.statusCode,
    body: JSON.parse(await text(response)),
  }));
  sending.write(json.slice(0, 1));
  return { finish: () => void sending.end(json.slice(1)), reply };
}

/** The caller has been identified, and the body has yet to arrive. The credential must not have been used before. */
export async function beforeTheBody(t, write) {
  const { finish, reply } = start(t.url, t.slug, write);
  await expect.poll(() => wasIdentified(t, write.credential), { timeout: 20_000 }).toBe(true);
  return () => finish() ?? reply;
}

/** The request has been read, and its transaction waits for the run. Only on Postgres, where `sql` can hold that lock. */
export const atTheRunsLock = (sql) => async (t, write) => {
  const holder = await sql.reserve();
  await holder`begin`;
  const [{ pid }] = await holder`
    select pg_backend_pid() as pid from runs
    where id = 'run' and project_pk = (select pk from projects where slug = ${t.slug}) for update`;
  const { finish, reply } = start(t.url, t.slug, write);
  finish();
  const blocked = () => sql`select from pg_stat_activity where ${pid} = any(pg_blocking_pids(pid))`;
  await expect.poll(blocked, { timeout: 20_000 }).toHaveLength(1);
  return async () => {
    await holder`commit`;
    holder.release();
    return reply;
  };
};

/** With a new key, whose first use can be seen. */
async function agentsWrite(t, path, body) {
  const { id, key } = await t.admin.post(`/projects/${t.slug}/keys`, { name: "racing" });
  return { credential: { id }, bearer: key, path, body };
}

async function approval(t) {
  const { review } = await t.propose("git push origin main");
  const { id, token } = await t.admin.post("/tokens", { name: "racing" });
  return { credential: { id }, bearer: token, path: `/reviews/${review.id}/decision`, body: { action: "continue" } };
}

const EDIT = { call_id: "raced", tool: "Bash", args: { command: "touch notes.txt" }, cwd: "/home/dev/app" };

const limitOf = (max) => ({ rules: [{ effect: "allow", command: "touch *", limit: { max, window_seconds: 3_600 } }] });

async function limitedWrite(t) {
  await t.admin.put(`/projects/${t.slug}/policy`, limitOf(1));
  return agentsWrite(t, "/runs/run/proposals", EDIT);
}

const OVER_LIMIT = { status: 200, body: { route: "review", reason: "over_limit" } };

/** Each race is a write, a change that is acknowledged while the write is held, and the reply that the write must then get. */
export const RACES = {
  "the project's brake holds a call": {
    write: (t) => agentsWrite(t, "/runs/run/proposals", EDIT),
    change: (admin, t) => admin.post(`/projects/${t.slug}/pause`),
    reply: { status: 200, body: { route: "review", reason: "run_paused" } },
  },
  "the key's brake holds a call": {
    write: (t) => agentsWrite(t, "/runs/run/proposals", EDIT),
    change: (admin, t, { credential }) => admin.post(`/projects/${t.slug}/keys/${credential.id}/pause`),
    reply: { status: 200, body: { route: "review", reason: "run_paused" } },
  },
  "a new rule denies a call": {
    write: (t) => agentsWrite(t, "/runs/run/proposals", EDIT),
    change: (admin, t) => admin.put(`/projects/${t.slug}/policy`, { rules: [{ effect: "deny", command: "touch *" }] }),
    reply: { status: 200, body: { route: "deny", reason: "rule" } },
  },
  "a new limit holds a call": {
    write: (t) => agentsWrite(t, "/runs/run/proposals", EDIT),
    change: (admin, t) => admin.put(`/projects/${t.slug}/policy`, limitOf(0)),
    reply: OVER_LIMIT,
  },
  "another run takes the last place under a limit": {
    write: limitedWrite,
    change: (_admin, t) => t.propose("touch other.txt", { run: "other" }),
    reply: OVER_LIMIT,
  },
  "a revoked key proposes nothing": {
    write: (t) => agentsWrite(t, "/runs/run/proposals", EDIT),
    change: (admin, t, { credential }) => admin.delete(`/projects/${t.slug}/keys/${credential.id}`),
    reply: { status: 401 },
  },
  "a rotated key commits to nothing": {
    write: (t) => agentsWrite(t, "/runs/run/steps/pre", commitment("raced")),
    change: (admin, t, { credential }) => admin.post(`/projects/${t.slug}/keys/${credential.id}/rotate`),
    reply: { status: 401 },
  },
  "a revoked token approves nothing": {
    write: approval,
    change: (admin, _t, { credential }) => admin.delete(`/tokens/${credential.id}`),
    reply: { status: 401 },
  },
  "one approval is no longer enough": {
    write: approval,
    change: (admin, t) => admin.put(`/projects/${t.slug}/policy`, { two_person: "always" }),
    reply: { status: 200, body: { status: "pending", approvals_required: 2 } },
  },
  "a change that concerns someone else costs nothing": {
    write: (t) => agentsWrite(t, "/runs/run/proposals", EDIT),
    change: (admin, t) => admin.delete(`/projects/${t.slug}/keys/${t.keyId}`),
    reply: { status: 200, body: { route: "allow" } },
  },
};

/** Runs one race. `admin` makes the change, on this server or another. */
export async function race(t, { write, change, reply }, hold, admin = t.admin) {
  const held = await write(t);
  if (hold !== beforeTheBody && held.path.startsWith("/runs"))
    await httpClient(t.url, held.bearer).put("/runs/run", {});
  const letGo = await hold(t, held);
  await change(admin, t, held);
  expect(await letGo()).toMatchObject(reply);
}
