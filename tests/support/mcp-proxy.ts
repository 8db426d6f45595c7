import { realpathSync } from "node:fs";
import { resolve } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { Client as OlderClient } from "@modelcontextprotocol/sdk/client/index.js";
import { CLI } from "./server-process";
import { tempFolder } from "./storage";

const reference = (name) => [process.execPath, resolve(`node_modules/@modelcontextprotocol/${name}/dist/index.js`)];

export const FILESYSTEM = reference("server-filesystem");
/** Only ever over stdio, since its HTTP mode listens on every address. */
export const EVERYTHING = [...reference("server-everything"), "stdio"];
export const SHOP = [process.execPath, resolve("tests/support/mcp-shop.mjs"), "stdio"];

const INFO = { name: "test", version: "1" };

/** The official clients, by the version of the protocol that each speaks. */
const CLIENTS = {
  "2025-11-25"(capabilities) {
    const client = new OlderClient(INFO, { capabilities });
    return { client, call: (name, args, options?) => client.callTool({ name, arguments: args }, undefined, options) };
  },
  "2026-07-28"(capabilities) {
    const client = new Client(INFO, { capabilities, versionNegotiation: { mode: { pin: "2026-07-28" } } });
    return { client, call: (name, args, options?) => client.callTool({ name, arguments: args }, options) };
  },
};
export const ERAS = Object.keys(CLIENTS);

export const textOf = ({ content }) => content.map(({ text }) => text).join("\n");

/** An official client, connected to whatever `command` starts. */
export async function stdioClient(
  [command, ...args],
  { era = ERAS[0], capabilities = {}, env = {}, cwd = realpathSync(tempFolder()) } = {},
) {
  const made = CLIENTS[era](capabilities);
  await made.client.connect(
    new StdioClientTransport({ command, args, cwd, env: { HOME: cwd, ...env }, stderr: "ignore" }),
  );
  return { ...made, cwd };
}

export function proxyClient({ url, key }, args, { env = {}, ...options } = {}) {
  const command = [process.execPath, CLI, "mcp-proxy", ...args];
  return stdioClient(command, { ...options, env: { HOLDPOINT_URL: url, HOLDPOINT_KEY: key, ...env } });
}
