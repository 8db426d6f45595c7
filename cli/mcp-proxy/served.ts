// What the proxy knows of a server from its own command line. A server's word about itself must not choose its rules.

import { statSync } from "node:fs";
import { homedir } from "node:os";
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { fieldsOf } from "@/lib/text/json";
import type { Message } from "./messages";

const LAUNCHER = /^(npx|npm|pnpm|yarn|dlx|exec|bunx?|deno|node|tsx|uvx?|pipx|python[\d.]*|docker|run|cmd|env)$/;
const SAYS_NOTHING = /^(mcp|servers?|dist|build|src|lib|bin|index|main|cli|www|api)?$/;

const tellingWords = (text: string) =>
  text
    .toLowerCase()
    .split(/[^a-z\d]+/)
    .filter((word) => !SAYS_NOTHING.test(word));

/** `npx -y @modelcontextprotocol/server-filesystem ~/app` is "filesystem". */
export function nameFromCommand(command: string[]): string {
  const words = command
    .filter((word) => !/^-|=/.test(word))
    .map((word) => word.replace(/(?<=\w)[@:][\w.^~-]*$|\.\w+$/, "").split(/[/\\]/))
    .filter((path) => !LAUNCHER.test(path.at(-1) ?? ""));
  const path = words.find((each) => /mcp|server/i.test(each.join())) ?? words[0] ?? [];
  return (
    path
      .map(tellingWords)
      .findLast(({ length }) => length > 0)
      ?.join("-")
      .slice(0, 64) ?? "server"
  );
}

/** `https://mcp.linear.app/mcp` is "linear-app". */
export const nameFromUrl = ({ hostname }: URL): string => tellingWords(hostname).join("-").slice(0, 64) || "server";

function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}

/** The folder from which the server takes a relative path. */
export class ServedFolder {
  path = process.cwd();
  readonly #isFilesystemServer: boolean;

  /** The reference filesystem server takes it from the first folder that it serves, and not from where it runs. */
  constructor(command: string[]) {
    const at = command.findIndex((word) => word.includes("server-filesystem"));
    this.#isFilesystemServer = at !== -1;
    this.#takeFirst(command.slice(at + 1).map((folder) => folder.replace(/^~(?=$|[/\\])/, homedir)));
  }

  /** A client's roots replace the folders on that server's command line. */
  learn(response: Message): void {
    const { roots } = fieldsOf(response.result);
    if (!Array.isArray(roots)) return;
    const uris = roots.map((root) => String(fieldsOf(root).uri)).filter((uri) => uri.startsWith("file:///"));
    this.#takeFirst(uris.map((uri) => fileURLToPath(uri)));
  }

  #takeFirst(folders: string[]): void {
    if (this.#isFilesystemServer) this.path = resolve(folders.find(isFolder) ?? this.path);
  }
}
