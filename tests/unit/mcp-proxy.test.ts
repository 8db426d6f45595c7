import { once } from "node:events";
import { Readable } from "node:stream";
import { expect, test } from "vitest";
import { readLines } from "@/cli/mcp-proxy/lines";
import { nameFromCommand } from "@/cli/mcp-proxy/served";
import { nameShowsEnvironment } from "@/lib/rules/calls/tool-names";

test.each([
  ["npx -y @modelcontextprotocol/server-filesystem@latest ~/app", "filesystem"],
  ["uvx mcp-server-git", "git"],
  ["node /opt/billing/dist/index.js", "billing"],
  ["node server.js", "server"],
])("the server that %s starts is called %s", (command, name) => {
  expect(nameFromCommand(command.split(" "))).toBe(name);
});

test("a line may be split inside a character, and one that is too long costs only itself", async () => {
  const stream = Readable.from([...Buffer.from("é\r\n123456789\n\nlast")].map((byte) => Buffer.of(byte)));
  const read = [];
  readLines(stream, { onLine: (line) => read.push(line), onTooLong: () => read.push("too long") }, 5);
  await once(stream, "end");
  expect(read).toEqual(["é", "too long", "last"]);
});

test("a tool's name tells whether it shows the environment", () => {
  const showing = ["mcp__a__get-env", "printEnv", "listEnvironmentVariables", "env_list"];
  expect([...showing, "list_environments", "set_env", "get_envelope"].filter(nameShowsEnvironment)).toEqual(showing);
});
