import { execFile } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { afterAll, beforeAll, expect, test } from "vitest";
import manifest from "@/package.json";
import { AGENT_KEY } from "../support/client";
import { EVERYTHING, stdioClient, textOf } from "../support/mcp-proxy";
import { startServer } from "../support/server-process";
import { tempFolder } from "../support/storage";

let server;
beforeAll(async () => {
  server = await startServer();
});
afterAll(() => server.stop());

function laptop() {
  const [HOME, cwd] = [tempFolder(), tempFolder()];
  const env = {
    HOME,
    PATH: `${join(HOME, "bin")}:${process.env.PATH}`,
    HOLDPOINT_URL: server.url,
    HOLDPOINT_KEY: AGENT_KEY,
    npm_config_prefix: HOME,
    // The client must need nothing from a registry.
    npm_config_registry: server.url,
    npm_config_update_notifier: "false",
    npm_config_audit: "false",
  };
  return { HOME, cwd, env, run: (command, ...args) => promisify(execFile)(command, args, { cwd, env }) };
}

test("anyone can fetch the client, which is under 2 MB and is not cached", async () => {
  const reply = await fetch(`${server.url}/client.tgz?fresh`);
  expect([reply.status, reply.headers.get("cache-control")]).toEqual([200, "no-store"]);
  expect((await reply.arrayBuffer()).byteLength).toBeLessThan(2_000_000);
});

test("installed with npm, it connects a folder, holds a call, proxies an MCP server, and has no server in it", async () => {
  const { HOME, env, run } = laptop();
  await run("npm", "install", "-g", `${server.url}/client.tgz`);
  expect((await run("holdpoint", "--version")).stdout.trim()).toBe(manifest.version);
  await run("holdpoint", "connect", "claude-code");
  expect((await run("holdpoint", "doctor")).stdout).toContain("held, withdrawn, and denied");
  await expect(run("holdpoint", "serve")).rejects.toThrow("has no server");

  const { client, call } = await stdioClient(["holdpoint", "mcp-proxy", "--", ...EVERYTHING], { env });
  expect(textOf(await call("get-sum", { a: 1, b: 2 }).finally(() => client.close()))).toContain("is 3");

  const folder = join(HOME, "lib/node_modules/holdpoint/dist/cli");
  const files = readdirSync(folder);
  const code = files.map((file) => readFileSync(join(folder, file), "utf8")).join("\n");
  expect(code).not.toMatch(/^\/\/ (lib\/server|db)\//m);
  const imported = [...code.matchAll(/(?:from |import\(?) ?"\.\/([\w-]+\.js)"/g)].map(([, file]) => file);
  expect(files).toEqual(expect.arrayContaining(imported));
});

test("installed in a project, it is the SDK", async () => {
  const { cwd, run } = laptop();
  writeFileSync(join(cwd, "package.json"), "{}");
  await run("npm", "install", `${server.url}/client.tgz`);
  const agent = `import { Holdpoint } from "holdpoint/sdk"; console.log((await new Holdpoint().run("packed")).id)`;
  expect((await run("node", "--input-type=module", "-e", agent)).stdout).toBe("packed\n");
});
