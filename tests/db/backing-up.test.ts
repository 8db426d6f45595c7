import { expect, test } from "vitest";
import { runtime } from "@/lib/server/runtime";
import { Transport } from "@/sdk/transport";
import { setUp } from "../support/api-server";

test.skipIf(process.env.TEST_DATABASE_URL)(
  "a client that would give up on silence waits out a backup of the embedded database",
  async () => {
    const t = await setUp();
    const call = { call_id: "1", tool: "Bash", args: { command: "ls" } };
    let waiting;
    runtime().backups.underWay++;
    const refusal = await t.db
      .inTransaction(() => {
        const impatient = new Transport({ url: t.url, key: t.key, retryForMs: 0 });
        waiting = impatient.request("POST", "/runs/run/proposals", { body: call });
        return t.agent.send("GET", "/runs");
      })
      .finally(() => runtime().backups.underWay--);
    expect([refusal.status, refusal.body.code]).toEqual([503, "backing_up"]);
    expect((await waiting).route).toBe("allow");
  },
);
