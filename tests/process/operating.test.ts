import { expect, test } from "vitest";
import { ADMIN_TOKEN, commitment, newProject } from "../support/client";
import { started } from "../support/started";

const METRICS_TOKEN = "m".repeat(32);

test("metrics give the queue's age and the recovery counters, of the projects that the caller may read", async () => {
  const { url } = await started({ more: { HOLDPOINT_METRICS_TOKEN: METRICS_TOKEN } });
  const [t, other] = [await newProject(url), await newProject(url)];
  await t.ran("npm test", false);
  await t.propose("git push origin fix");
  const scrape = (bearer) => fetch(`${url}/metrics`, { headers: bearer && { Authorization: `Bearer ${bearer}` } });

  const all = await (await scrape(METRICS_TOKEN)).text();
  const value = (name, { slug }) =>
    Number(new RegExp(`^holdpoint_${name}\\{project="${slug}"\\} (.+)$`, "m").exec(all)[1]);
  expect([value("reviews_waiting", t), value("reviews_waiting", other), value("queue_age_seconds", other)]).toEqual([
    1, 0, 0,
  ]);
  expect(value("queue_age_seconds", t)).toBeGreaterThan(0);
  const counters = await t.agent.get("/counters");
  expect(Math.max(...Object.values(counters))).toBeGreaterThan(0);
  for (const [name, count] of Object.entries(counters)) expect(value(`recovery_${name}_total`, t), name).toBe(count);
  expect(all).toContain('route="/api/v1/runs/:run/proposals",status="200"} 2');

  const own = await (await scrape(other.key)).text();
  expect([other.slug, t.slug, "process_cpu"].map((part) => own.includes(part))).toEqual([true, false, false]);
  expect((await scrape(undefined)).status).toBe(401);
  expect((await fetch(`${url}/api/v1/runs`, { headers: { Authorization: `Bearer ${METRICS_TOKEN}` } })).status).toBe(
    401,
  );
});

test("the log is JSON with request ids, and holds no agent's text and no secret", async () => {
  const server = await started();
  const t = await newProject(server.url);
  const headers = { Authorization: `Bearer ${t.key}`, "X-Request-Id": "from-the-proxy" };
  const passedOn = await t.agent.send("POST", "/runs/PRIVATE/steps/pre", commitment("PRIVATE"), { headers });
  const refused = await t.agent.send("POST", "/runs/PRIVATE/steps/post?q=PRIVATE", '{"PRIVATE');
  await t.agent.send("GET", "/PRIVATE");
  await t.decide((await t.propose("git push origin PRIVATE")).review, "revise", { note: "PRIVATE" });
  await fetch(server.link);

  const { stderr } = await server.stop();
  for (const secret of ["PRIVATE", t.key, ADMIN_TOKEN, new URL(server.link).searchParams.get("token")])
    expect(stderr).not.toContain(secret);
  const lines = stderr
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect(passedOn.headers.get("x-request-id")).toBe("from-the-proxy");
  expect(lines.find(({ request_id }) => request_id === refused.headers.get("x-request-id"))).toMatchObject({
    method: "POST",
    route: "/api/v1/runs/:run/steps/post",
    status: 400,
    actor: t.keyId,
  });
});
