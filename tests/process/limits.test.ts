import { expect, test } from "vitest";
import { ADMIN_TOKEN, httpClient, newProject } from "../support/client";
import { restarted, started } from "../support/started";
import { freshStorage } from "../support/storage";

async function shop(url, max) {
  const t = await newProject(url);
  const limit = { max, sum: "amount", per: "order", window_seconds: 3_600 };
  await t.admin.put(`/projects/${t.slug}/policy`, { rules: [{ effect: "allow", tool: "refund", limit }] });
  return async (at, run) => {
    const call = { call_id: "refund", tool: "refund", args: { order: "A-3", amount: 0.1 } };
    return (await httpClient(at, t.key).post(`/runs/${run}/proposals`, call)).route;
  };
}

test("a limit holds across a crash", async () => {
  const server = await started();
  const refund = await shop(server.url, 0.1);
  expect(await refund(server.url, "first")).toBe("allow");
  await server.stop("SIGKILL");
  const { url } = await restarted(server);
  expect([await refund(url, "second"), await refund(url, "first")]).toEqual(["review", "allow"]);
});

test.runIf(process.env.TEST_DATABASE_URL)("two replicas that each get every call fill a limit exactly", async () => {
  const { DATABASE_URL } = await freshStorage();
  const env = { DATABASE_URL, HOLDPOINT_SECRET: "s".repeat(32), HOLDPOINT_INIT_ADMIN_TOKEN: ADMIN_TOKEN };
  const replicas = await Promise.all([started({ env }), started({ env })]);
  const refund = await shop(replicas[0].url, 1.2);
  const pairs = await Promise.all(
    Array.from({ length: 30 }, (_, run) => Promise.all(replicas.map(({ url }) => refund(url, `run-${run}`)))),
  );
  expect(pairs.map(String).sort()).toEqual([...Array(12).fill("allow,allow"), ...Array(18).fill("review,review")]);
});
