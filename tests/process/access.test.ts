import { readdirSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { ROUTES } from "@/lib/api/routes";
import { runtime } from "@/lib/server/runtime";
import { ACTION_ROWS, CALLERS, PEOPLE, ROUTE_ROWS } from "../support/access-table";
import { setUp } from "../support/api-server";
import { httpClient } from "../support/client";
import { fillPath, objects, parametersOf } from "../support/objects";

// Only the reading of the cookie is replaced here; the browser tests cover that.
const session = vi.hoisted(() => ({ person: undefined }));
vi.mock("@/app/_server/auth", () => ({ auth: async () => session, signOut: async () => {} }));
vi.mock("@/lib/demo/run-demo", async (original) => ({ ...(await original()), runDemo: async () => {} }));

let elsewhere;
async function scene() {
  const t = await setUp();
  elsewhere ??= await setUp().then(async (other) => ({ ...other, person: await other.person("admin") }));
  const [viewer, supervisor, admin] = [await t.person("viewer"), await t.person("supervisor"), await t.person("admin")];
  const aimed = (token) => httpClient(t.url, token, t.slug);
  const clients = {
    viewer,
    supervisor,
    admin,
    nobody: aimed(),
    key: t.agent,
    otherKey: aimed(elsewhere.key),
    otherAdmin: { ...aimed(elsewhere.person.token), id: elsewhere.person.id },
    installAdmin: { ...t.admin, id: "per_admin" },
  };
  return { t, clients, ids: await objects(t, viewer) };
}

/** The refused go first, while the objects are whole. A caller who may act can still meet what an earlier one has used up. */
async function expectAccess(allowed, callers, call) {
  const refusals = {};
  for (const who of callers.filter((name) => !allowed.includes(name))) refusals[who] = await call(who);
  expect(
    Object.entries(refusals).filter(
      ([who, code]) => !(who === "nobody" ? ["unauthenticated"] : ["forbidden", "not_found"]).includes(code),
    ),
  ).toEqual([]);
  for (const [index, who] of allowed.entries()) {
    expect((await call(who)) ?? "done", who).not.toMatch(
      index === 0 ? /unauthenticated|forbidden|not_found|invalid|internal/ : /unauthenticated|internal/,
    );
  }
}

describe("routes", () => {
  test("each has a row", () =>
    expect(Object.keys(ROUTE_ROWS).sort()).toEqual(ROUTES.map(({ method, path }) => `${method} ${path}`).sort()));

  test.each(Object.entries(ROUTE_ROWS))("%s", async (name, [allowed, body]) => {
    const { t, clients, ids } = await scene();
    const [method, template] = name.split(" ");
    const path = fillPath(template, parametersOf(template, t, ids));
    await expectAccess(allowed, CALLERS, async (who) => {
      // The stream never ends by itself, so being cut off while reading it means that it was let in.
      const reply = await clients[who]
        .send(method, `${path}?at=1&q=a&task_url=${ids.task_url}`, typeof body === "function" ? body(ids) : body, {
          signal: AbortSignal.timeout(path === "/stream" ? 500 : 20_000),
        })
        .catch((error) => ({ error }));
      expect(reply.error === undefined || path === "/stream").toBe(true);
      return reply.body?.code;
    });
  });
});

describe("server actions", async () => {
  const files = readdirSync("app", { recursive: true })
    .map((name) => resolve("app", name))
    .filter((file) => /\.tsx?$/.test(file) && /["']use server["']/.test(readFileSync(file, "utf8")));
  const { signInWithLink, signInWithPassword, signOutByForm, ...actions } = Object.assign(
    {},
    ...(await Promise.all(files.map((file) => import(file)))),
  );

  test("each has a row, but for the forms that sign in and out", () => {
    for (const form of [signInWithLink, signInWithPassword, signOutByForm]) expect(form).toBeTypeOf("function");
    expect(Object.keys(ACTION_ROWS).sort()).toEqual(Object.keys(actions).sort());
  });

  test.each(Object.entries(ACTION_ROWS))("%s", async (name, [allowed, args = () => []]) => {
    const { t, clients, ids } = await scene();
    // A device's address is checked when it is added, and the test's is on loopback.
    runtime().settings.HOLDPOINT_ALLOW_PRIVATE_DESTINATIONS = name === "addDevice";
    await expectAccess(allowed, ["nobody", ...PEOPLE], async (who) => {
      const { id } = clients[who];
      session.person = id && { type: "person", via: "session", id, name: who, isAdmin: who === "installAdmin" };
      return (await actions[name](t.slug, ...args(ids))).code;
    });
  });
});
