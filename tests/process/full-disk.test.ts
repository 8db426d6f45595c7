import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { AGENT_KEY, commitment, httpClient } from "../support/client";
import { startServer } from "../support/server-process";
import { tempFolder } from "../support/storage";

/** While the file `flag` exists, every write to the database's files fails as it does on a full disk. */
const fullWhile = (flag) => `
const fs = require("node:fs");
const { writeSync } = fs;
fs.writeSync = (fd, ...rest) => {
  if (fs.fstatSync(fd).isFile() && fs.existsSync(${JSON.stringify(flag)}))
    throw Object.assign(new Error("ENOSPC: no space left on device, write"), { code: "ENOSPC" });
  return writeSync(fd, ...rest);
};
require("node:module").syncBuiltinESMExports();`;

test.skipIf(process.env.TEST_DATABASE_URL)(
  "on a full disk the embedded server says so, stops when asked, and keeps what it acknowledged",
  async () => {
    const folder = tempFolder();
    const [flag, preload] = [join(folder, "full"), join(folder, "preload.cjs")];
    writeFileSync(preload, fullWhile(flag));
    const server = await startServer({ more: { NODE_OPTIONS: `--require ${preload}` } });
    onTestFinished(() => server.stop("SIGKILL"));
    const agent = httpClient(server.url, AGENT_KEY);
    await agent.post("/runs/run/steps/pre", commitment("kept"));

    writeFileSync(flag, "");
    for (const step of ["lost", "also-lost"]) {
      const { status, body } = await agent.send("POST", "/runs/run/steps/pre", commitment(step));
      expect([status, body.detail]).toEqual([503, expect.stringContaining("disk is full")]);
    }
    expect((await fetch(`${server.url}/readyz`)).status).toBe(503);
    const { code, stderr } = await server.stop();
    expect(code).toBe(0);
    expect(stderr).toContain("No space left on device");

    rmSync(flag);
    const restarted = await startServer({ env: server.env });
    onTestFinished(() => restarted.stop());
    const { items } = await httpClient(restarted.url, AGENT_KEY).get("/runs/run/trail");
    expect(items.map(({ step_id }) => step_id)).toEqual(["kept"]);
  },
);
