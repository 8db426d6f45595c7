import { posix } from "node:path";
import { wildcard } from "@/lib/rules/policy/wildcard";
import { isAgentNote } from "./harness-folders";
import { controlsSupervision, holdsHookSettings, isHarnessFolder, isHarnessHook } from "./hook-settings";
import { irreplaceableKind, namesBackup } from "./irreplaceable";
import { type Part, risky, scopeOf, wordSet } from "./part";
import { findsNoSecret } from "./secret-names";
import { holdsSecrets, holdsSettings, isHoldpointData, startsShell } from "./sensitive";
import { innermost, isWithin, placeOf, type Site, shortPath, tempFolderOf, workspaceFolders } from "./site";

// What reading, writing or deleting one path amounts to, for shell commands and file tools alike. Paths are absolute.

const GLOB = /[*?]|\[[^\]]*\](?!\]?[/.])/;

export function reading(path: string, site: Site): Part {
  const name = shortPath(path, site);
  if (isHoldpointData(path, site)) return { ...risky("gate", `Reads Holdpoint's own data in ${name}`), path };
  if (holdsSecrets(path, site)) return { ...risky("secrets", `Reads secrets from ${name}`), path };
  if (startsShell(path, site))
    return { ...risky("secrets", `Reads ${name}, a shell's start-up file, where tokens are often kept`), path };
  return { class: "read", path };
}

/** Reads only the lines that match. */
export function searching(path: string, site: Site, patterns: readonly string[]): Part {
  const isNarrow = startsShell(path, site) && patterns.length > 0 && patterns.every(findsNoSecret);
  return isNarrow ? { class: "read", path } : reading(path, site);
}

export const isStream = (path: string) =>
  /^\/dev\/(null|stdout|stderr|tty|fd\/\d+)$/.test(path) || /^\/\w+:\/(.*\/)?nul:?$/i.test(path);

/** Replaces what a file holds, or some of it. `isFolder` is for a change somewhere inside `path`, rather than to `path` itself. */
export function writing(path: string, site: Site, isFolder = false): Part {
  const part = altering(path, site, isFolder);
  const lost = isFolder || (part.hazard && part.hazard !== "outside") ? undefined : lostWith(path, site);
  if (!lost || (!part.hazard && namesBackup(fromTop(path, site)))) return part;
  const sentence = `Overwrites ${shortPath(path, site)}, ${lost} that cannot be made again`;
  // A write outside the workspace keeps that hazard, but no grant for its folder covers it.
  return { ...risky(part.hazard ?? "delete", sentence), path, overwrites: true };
}

/** A change that loses nothing of what a file holds: adding to its end, renaming it, or making it where there is none. */
export function altering(path: string, site: Site, isFolder = false): Part {
  if (isStream(path)) return { class: "read" };
  return { ...judgeWrite(path, site, isFolder), path };
}

function judgeWrite(path: string, site: Site, isFolder: boolean): Part {
  const name = shortPath(path, site);
  if (isHoldpointData(path, site) || controlsSupervision(path) || (!isFolder && isHarnessFolder(path)))
    return risky("gate", `Changes ${name}, on which supervision depends`);
  if (/^\/dev\/(tcp|udp)\//.test(path)) return risky("remote", "Sends data over the network");
  if (/\/\.git(\/(config|commondir|hooks\/[^/]+|HEAD|refs\/.*|worktrees(\/.*)?))?$/i.test(path))
    return risky("history", `Changes Git's own files, in ${name}`);
  if (isHarnessHook(path)) return risky("code", `Changes ${name}, which the agent's harness runs by itself`);
  const place = placeOf(path, site);
  // As in `/tmp/run-$ID.log`: only the name is open.
  if (place === "unresolved" && path.startsWith("/tmp/") && !path.includes("..")) return { class: "change" };
  if (place === "unresolved") return risky("unresolved", `Writes to a place that cannot be known beforehand: ${name}`);
  if (place !== "outside" || isAgentNote(path)) return { class: "change" };

  const folder = isFolder ? path : posix.dirname(path);
  const grantable =
    !holdsSettings(folder, site) && !holdsSettings(path, site) && !holdsSecrets(path, site) && !GLOB.test(folder);
  const scope = grantable ? scopeOf(`Write files in ${folder}`, "write", folder) : undefined;
  return risky("outside", `Writes outside the workspace, ${isFolder ? "in" : "to"} ${name}`, scope);
}

const BUILD_OUTPUT =
  wordSet(`node_modules dist build out target obj coverage htmlcov tmp temp _build deps .build .next .nuxt .output
  .svelte-kit .astro .turbo .cache .parcel-cache .vite .vitest .angular .expo .docusaurus .nyc_output .gradle .terraform .tox .nox
  .venv venv .eggs __pycache__ .pytest_cache .mypy_cache .ruff_cache .hypothesis .dart_tool .zig-cache zig-out dist-newstyle
  .stack-work deriveddata pods cmake-build-debug cmake-build-release test-results playwright-report storybook-static .tmp`);
const LEFTOVER =
  /(\.(log|tmp|temp|bak|orig|rej|swp|pyc|pyo|o|class|tsbuildinfo|egg-info|prof|out|tgz|coverage)|~|\.DS_Store)$/i;
const FILE_ENDING =
  /[^/]\.([cm]?[jt]sx?|jsonl?|md|txt|py|go|rs|rb|java|kt|cs|c|h|cpp|sh|ya?ml|toml|lockb?|html|css|sql|csv|png|svg|zip)$/i;

function isDisposable(relative: string): boolean {
  const folders = relative.toLowerCase().split("/");
  // "src/build" is as likely to be source as output.
  const isOutput = (name: string, index: number) =>
    BUILD_OUTPUT.has(name) && (/^[._]|_/.test(name) || !folders.slice(0, index).includes("src"));
  // .NET puts bin and obj beside each project; a bin at the top often holds scripts.
  return (
    (/\/(bin|obj)(\/(Debug|Release).*)?$/.test(relative) && /(^|\/)[A-Z][^/]*\/(bin|obj)/.test(relative)) ||
    folders.some(isOutput) ||
    LEFTOVER.test(relative)
  );
}

/** Whether a path is, holds or matches the starting folder, the repository or a worktree. */
function takesWholeFolder(path: string, site: Site): boolean {
  if (!GLOB.test(path)) return workspaceFolders(site).some((folder) => isWithin(folder, path));
  const tests = path
    .toLowerCase()
    .split("/")
    .map((name) => wildcard(name.replace(/\?|\[[^\]]*\]/g, "*")));
  return workspaceFolders(site).some((folder) => {
    const names = folder.toLowerCase().split("/");
    return tests.length <= names.length && tests.every((matches, index) => matches(names[index] ?? ""));
  });
}

/** A path from the nearest top of the workspace, since a repository or a worktree may itself lie in a folder named tmp. */
function fromTop(path: string, site: Site): string {
  const top = innermost(path, workspaceFolders(site));
  return top ? path.slice(top.length + 1) : path;
}

/** What would be lost for good with this file. Nothing is, in a temporary folder or among build output. */
function lostWith(path: string, site: Site): string | undefined {
  const name = fromTop(path, site);
  const kind = irreplaceableKind(name);
  const place = kind && placeOf(path, site);
  return place === "temp" || (place === "workspace" && isDisposable(name)) ? undefined : kind;
}

export function deleting(path: string, site: Site, recursive: boolean): Part {
  return { ...judgeDelete(path, site, recursive), path };
}

const MAX_SINGLE_FILES = 20;

export const deletingMany = (count: number): Part[] =>
  count > MAX_SINGLE_FILES ? [risky("delete", `Deletes ${count} files at once`)] : [];

export function copying(sources: string[], targets: string[], site: Site): Part[] {
  return [...sources.map((path) => reading(path, site)), ...targets.map((path) => writing(path, site))];
}

/** Within the workspace a move loses nothing. Out of it, it takes something away. */
export function moving(sources: string[], targets: string[], site: Site): Part[] {
  const stays = [...sources, ...targets].every((path) => placeOf(path, site) === "workspace");
  const taken = sources.map((path) =>
    stays && !/\/\.[^/]+$/.test(path) && !holdsHookSettings(path) ? altering(path, site) : deleting(path, site, true),
  );
  return [...copying(sources, targets, site), ...taken];
}

function judgeDelete(path: string, site: Site, recursive: boolean): Part {
  const name = shortPath(path, site);
  if (isHoldpointData(path, site) || controlsSupervision(path) || holdsHookSettings(path)) {
    return risky("gate", `Deletes ${name}, on which supervision depends`);
  }
  const place = placeOf(path, site);
  if (place === "unresolved") return risky("unresolved", `Deletes something that cannot be known beforehand: ${name}`);
  if (isHarnessHook(path)) return risky("code", `Deletes ${name}, which the agent's harness runs by itself`);
  if (place === "outside" && isAgentNote(path) && path.endsWith(".md") && !GLOB.test(path)) return { class: "change" };
  if (place === "outside") return risky("delete", `Deletes ${name}, outside the workspace`);
  if (place === "temp") {
    const sweepsAll = /^(\/[*?.]+)*$/.test(path.slice(tempFolderOf(path)?.length));
    const fixedStart = path.toLowerCase().split(/[*?[]/)[0] ?? "";
    const mayHoldWorkspace = workspaceFolders(site).some((folder) =>
      GLOB.test(path) ? folder.toLowerCase().startsWith(fixedStart) : isWithin(folder, path),
    );
    return sweepsAll || mayHoldWorkspace
      ? risky("delete", `Deletes ${name} and all that is in it`)
      : { class: "change" };
  }
  if (takesWholeFolder(path, site)) return risky("delete", `Deletes ${name} and all that is in it`);
  if (isDisposable(fromTop(path, site))) return { class: "change" };
  if (/(^|\/)\.git(\/|$)/i.test(name) && !name.endsWith(".lock"))
    return risky("history", `Deletes Git's own data in ${name}`);
  if (GLOB.test(name)) return risky("delete", `Deletes everything that matches ${name}`);
  const lost = lostWith(path, site);
  if (lost) return risky("delete", `Deletes ${name}, ${lost} that cannot be made again`);
  if (recursive && !FILE_ENDING.test(name)) return risky("delete", `Deletes ${name} and all that is in it`);
  // Git holds no copy of such a file.
  return holdsSecrets(path, site) ? risky("delete", `Deletes ${name}, which holds secrets`) : { class: "change" };
}
