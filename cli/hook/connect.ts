import { createHash } from "node:crypto";
import { appendFileSync, existsSync, mkdirSync, realpathSync, rmSync } from "node:fs";
import { hostname } from "node:os";
import { basename, dirname, join } from "node:path";
import { connect, serverUrl } from "@/cli/connection";
import { writeAtomically } from "@/cli/files";
import { git } from "@/cli/git";
import { HARNESSES, type HarnessName } from "@/cli/harnesses";
import { configFolder, findLogin } from "@/cli/login/stored-logins";
import { print, say } from "@/cli/output";
import { oneLine } from "@/lib/text/plain";
import { hasCode } from "@/sdk/errors";
import { Transport } from "@/sdk/transport";
import type { HookOptions } from "./harness";
import { connectionOrNothing, type StoredConnection } from "./stored-connection";

type Options = HookOptions & { project?: string; undo?: boolean; commitment?: boolean };

export function connectionFile(name: HarnessName, folder: string): string {
  const hash = createHash("sha256").update(realpathSync(folder)).digest("hex").slice(0, 16);
  return join(configFolder(), name, `${hash}.json`);
}

/** A harness also applies a project's hooks in its subfolders and worktrees. */
export function connectedFolder(name: HarnessName): string | undefined {
  const gitFolder = git("rev-parse", "--path-format=absolute", "--git-common-dir");
  const folders = [process.cwd(), git("rev-parse", "--show-toplevel"), gitFolder && dirname(gitFolder)];
  return folders.find((folder) => folder && existsSync(connectionFile(name, folder)));
}

/** Resolves to the key's project. It throws unless the server answers and the key is an agent's. */
export async function checkKey(connection: Partial<StoredConnection>): Promise<string> {
  const transport = new Transport({ ...connection, agentOnly: true, retryForMs: 2_000, timeoutMs: 5_000 });
  const { items } = await transport.request<{ items: { slug: string }[] }>("GET", "/projects");
  return items[0]?.slug ?? "";
}

/** The same, but nothing for a key that was revoked. */
export const projectOfKey = (connection: StoredConnection): Promise<string | undefined> =>
  checkKey(connection).catch((error) => (hasCode(error, "unauthenticated") ? undefined : Promise.reject(error)));

/** The key of the newest login that fits, unless it was revoked. */
async function keyOfLogin(wanted: { url?: string; project?: string }): Promise<StoredConnection | undefined> {
  const login = findLogin(wanted);
  return login && (await projectOfKey(login))
    ? { url: login.url, key: login.key, loginProject: login.project }
    : undefined;
}

/** The key that was given; else a login's; else the stored one, while it serves; else a new one. */
async function chooseKey(name: HarnessName, folder: string, { project }: Options): Promise<StoredConnection> {
  const url = serverUrl();
  if (process.env.HOLDPOINT_KEY) return { url, key: process.env.HOLDPOINT_KEY.trim() };
  const stored = connectionOrNothing(connectionFile(name, folder));
  if (stored && (!process.env.HOLDPOINT_URL || stored.url === url)) {
    const slug = await projectOfKey(stored);
    // A login elsewhere must not move a connected folder to another project unasked.
    if (slug && slug === (project ?? slug)) return (await keyOfLogin({ url: stored.url, project: slug })) ?? stored;
  }
  const ofLogin = await keyOfLogin({ project });
  if (ofLogin) return ofLogin;
  const keyName = oneLine(`${HARNESSES[name].label} in ${basename(folder)} on ${hostname()}`, 100);
  // A key is listed so that, with nothing at hand, the advice names it first.
  const api = connect(["key", "token", "secret"], { project });
  const { key } = await api<{ key: string }>("POST", `/projects/${encodeURIComponent(project ?? "default")}/keys`, {
    name: keyName,
  });
  print(`Created the agent key "${keyName}".`);
  return { url, key };
}

/** The settings hold no key, but their paths would break every tool call on a teammate's machine. */
function keepOutOfGit(settingsFile: string): void {
  const exclude = git("rev-parse", "--git-path", "info/exclude");
  if (!exclude || git("check-ignore", settingsFile)) return;
  if (git("ls-files", settingsFile))
    say(`${settingsFile} is tracked by git. It holds no key, but paths of this machine.`);
  mkdirSync(dirname(exclude), { recursive: true });
  appendFileSync(exclude, `\n**/${settingsFile}\n`);
}

const quoted = (word: string) => `'${word.replaceAll("'", `'\\''`)}'`;

export async function connectHarness(name: HarnessName, options: Options): Promise<void> {
  const { label, settingsFile, loadInstaller } = HARNESSES[name];
  const installer = await loadInstaller();
  const folder = options.undo ? (connectedFolder(name) ?? process.cwd()) : process.cwd();
  // Asked first, so that settings that cannot be read stop the command before it makes a key.
  const settings = join(folder, settingsFile);
  const wasInstalled = installer.isInstalled(settings);
  const file = connectionFile(name, folder);
  if (options.undo) {
    rmSync(file, { force: true });
    if (!wasInstalled) return print(`${settingsFile} has no hooks of Holdpoint's.`);
    installer.uninstall(settings);
    return print("Removed the hooks and the stored key. The key itself works until it is revoked in Settings.");
  }

  const connection = await chooseKey(name, folder, options);
  const project = await checkKey(connection);
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  writeAtomically(file, JSON.stringify(connection), 0o600);

  const script = join(dirname(realpathSync(process.argv[1] ?? "")), "holdpoint.cjs");
  const switches = (["unattended", "commitment"] as const).filter((each) => options[each]).map((each) => `--${each}`);
  const flags = [`--connection ${quoted(file)} --timeout ${options.timeout}`, ...switches].join(" ");
  installer.install(settings, `${quoted(process.execPath)} ${quoted(script)} hook ${name} ${flags}`, options);
  keepOutOfGit(settingsFile);
  print(`${label} in this folder now asks project ${project} at ${connection.url}.`);
  print(`The hooks are in ${settingsFile}, and the key is in ${file}.`);
  print(
    `Start a new ${label} session. To prove that calls are held, run this again with \`doctor\` in place of \`connect ${name}\`.`,
  );
  if (process.env.HOLDPOINT_TOKEN)
    say("Start it without HOLDPOINT_TOKEN: the hook denies every call while that is set.");
}
