import { appendFileSync, existsSync, mkdirSync, realpathSync, rmSync } from "node:fs";
import { hostname } from "node:os";
import { basename, dirname, join } from "node:path";
import { connect, serverUrl } from "@/cli/connection";
import { writeAtomically } from "@/cli/files";
import { git } from "@/cli/git";
import { HARNESSES, type HarnessName } from "@/cli/harnesses";
import { findLogin } from "@/cli/login/stored-logins";
import { messageOf, print, say, UsageError } from "@/cli/output";
import type { Mode } from "@/lib/contract/modes";
import { oneLine, plural } from "@/lib/text/plain";
import { hasCode } from "@/sdk/errors";
import { Transport } from "@/sdk/transport";
import { connectedFolder, connectionFile, connectionFiles } from "./connection-files";
import type { HookOptions, Installer } from "./harness";
import { connectionOrNothing, type StoredConnection } from "./stored-connection";

type Options = HookOptions & {
  project?: string;
  mode?: Mode;
  global?: boolean;
  print?: boolean;
  undo?: boolean;
  commitment?: boolean;
};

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
async function chooseKey(
  name: HarnessName,
  folder: string | undefined,
  { project }: Options,
): Promise<StoredConnection> {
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
  const keyName = oneLine(`${HARNESSES[name].label}${folder ? ` in ${basename(folder)}` : ""} on ${hostname()}`, 100);
  // "key" is listed first so that, if there is no credential at all, the error suggests a key first.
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

/** Without `connection`, the hook uses the key of whoever has logged in on its machine. */
function hookCommand(name: HarnessName, options: Options, connection?: string): string {
  const script = join(dirname(realpathSync(process.argv[1] ?? "")), "holdpoint.cjs");
  const words = [
    `${quoted(process.execPath)} ${quoted(script)} hook ${name}`,
    connection && `--connection ${quoted(connection)}`,
    `--timeout ${options.timeout}`,
    options.mode && `--mode ${options.mode}`,
    options.unattended && "--unattended",
    options.commitment && "--commitment",
  ];
  return words.filter(Boolean).join(" ");
}

/** A harness runs the hooks of a folder and of the user, and each would report every prompt and call. */
function warnOfSecondHook(name: HarnessName, folder: string | undefined): void {
  const { label } = HARNESSES[name];
  const undo = `holdpoint connect ${name} --undo`;
  if (folder) {
    if (existsSync(connectionFile(name, undefined)))
      say(
        `${label} is also connected for all folders, so here it would report twice. Run \`${undo}\` here, or with --global.`,
      );
    return;
  }
  const count = connectionFiles(name).length - 1;
  if (count > 0)
    say(
      `${label} is also connected in ${plural(count, "folder")}, where it would report twice. Run \`${undo}\` there.`,
    );
}

/** Why the harness would let calls past the hooks that were just installed, if it would, and what else to beware of. */
async function examine(installer: Installer): Promise<{ obstacle?: string; cautions?: string[] }> {
  try {
    installer.inspect(process.cwd());
    return { cautions: await installer.cautions?.(process.cwd()) };
  } catch (error) {
    return { obstacle: messageOf(error) };
  }
}

export async function connectHarness(name: HarnessName, options: Options): Promise<void> {
  const { label, settingsFile, loadInstaller } = HARNESSES[name];
  const installer = await loadInstaller();
  if (options.print) return print(installer.managedSettings(hookCommand(name, options), options));

  const folder = options.global ? undefined : (options.undo && connectedFolder(name)) || process.cwd();
  const settings = folder ? join(folder, settingsFile) : installer.userFile();
  if (folder && settings === installer.userFile())
    throw new UsageError(
      `${label} applies ${settings} in every folder. Add --global, or run this in a project's folder.`,
    );
  const shown = folder ? settingsFile : settings;
  // Asked first, so that settings that cannot be read stop the command before it makes a key.
  const wasInstalled = installer.isInstalled(settings);
  const file = connectionFile(name, folder);
  if (options.undo) {
    rmSync(file, { force: true });
    if (wasInstalled) installer.uninstall(settings);
    print(
      wasInstalled
        ? "Removed the hooks and the stored key. The key itself works until it is revoked in Settings."
        : `${shown} has no hooks of Holdpoint's.`,
    );
    if (existsSync(connectionFile(name, undefined)))
      say(`${label} is still connected for all folders. Add --global to undo that.`);
    return;
  }

  const connection = await chooseKey(name, folder, options);
  const project = await checkKey(connection);
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  writeAtomically(file, JSON.stringify(connection), 0o600);
  installer.install(settings, hookCommand(name, options, file), options);
  if (folder) keepOutOfGit(settingsFile);

  const { obstacle, cautions = [] } = await examine(installer);
  const place = folder ? "this folder" : "all your folders";
  print(
    obstacle
      ? `The hooks are installed, but calls are not held yet. ${obstacle}`
      : `${label} in ${place} now asks project ${project} at ${connection.url}.`,
  );
  print(`The hooks are in ${shown}, and the key is in ${file}.`);
  print(
    `Start a new ${label} session. To prove that calls are held, run this again with \`doctor\` in place of \`connect ${name}\`.`,
  );
  for (const caution of cautions) print(caution);
  warnOfSecondHook(name, folder);
  if (process.env.HOLDPOINT_TOKEN)
    say("Start it without HOLDPOINT_TOKEN: the hook denies every call while that is set.");
}
