import type { ChangedFile } from "@/lib/contract/evidence";
import { isFileTool } from "@/lib/rules/calls/file-tools";
import { holdsSecrets } from "@/lib/rules/calls/sensitive";
import { inOwnFolder, placeOf, type Site, siteOf } from "@/lib/rules/calls/site";
import { isJsonObject } from "@/lib/text/json";
import { maskTokens } from "@/lib/text/mask";
import type { Hunk } from "@/lib/text/patch";
import { outputOf } from "./call-output";
import { checksRunBy } from "./checks/runners";
import { commandsOf, type RanCommand } from "./commands";
import type { Edit } from "./edits/edit";
import { countMarked, formatHunk } from "./edits/hunks";
import { type FileHistory, type Gap, Ledger, settle } from "./edits/ledger";
import { editsOfCommand, located } from "./edits/of-commands";
import { editsOfTool, pathIn } from "./edits/of-tools";
import { absolutePath, shownPath } from "./places";
import { checkoutsIn, type RecordedCall, type StepRecord } from "./record";

const MAX_DIFF_LENGTH = 1_000_000;

const GAP_NOTES: Record<Gap, string> = {
  unseen: "A command changed this file, and its arguments do not show which lines.",
  overwritten: "The file was written whole, and the calls do not show what it held before.",
  perhapsNew: "The calls do not show whether it replaced a file of the same name.",
  everywhere: "An edit that replaced every occurrence is shown and counted once.",
  unnumbered: "Line numbers count from the start of each edit.",
};

/** Scratch files are no part of the work, and a path with a variable in it names no file. */
function isWorthListing(path: string, site: Site): boolean {
  const place = placeOf(path, site);
  return (place === "workspace" || place === "outside") && !/^\/dev\/|\/nul$/i.test(path);
}

/** The log of a check, as in `pytest | tee out.txt`, is no change to what it checks. */
function logsCheck(command: RanCommand): boolean {
  const source = command.pipe?.stages[0]?.at(-1) ?? command;
  return checksRunBy(source as RanCommand).length > 0;
}

function editsOf(call: RecordedCall, workspace: string | undefined, commands = commandsOf(call, workspace)): Edit[] {
  if (!call.success || call.interrupted || call.class === "read") return [];
  const site = inOwnFolder(isJsonObject(call.args) ? call.args : {}, siteOf({ ...call, workspace }));
  if (isFileTool(call)) return editsOfTool(call).map((edit) => located(edit, site.cwd, site));
  const edits = commands.flatMap((command) => {
    const own = editsOfCommand(command, site);
    return own.length > 0 && logsCheck(command) ? [] : own;
  });
  return edits.length > 0 && outputOf(call).succeeded === false ? [] : edits;
}

function pathsOf(edits: Edit[], site: Site): string[] {
  const paths = edits.flatMap((edit) => (edit.does === "move" ? [edit.path, edit.to] : [edit.path]));
  return [...new Set(paths)].filter((path) => isWorthListing(path, site)).map((path) => shownPath(path, site));
}

/** The files that a call changed, as far as its arguments show. */
export function pathsChangedBy(call: RecordedCall, workspace?: string): string[] {
  return pathsOf(editsOf(call, workspace), siteOf({ ...call, workspace }));
}

/** Those of them that it changed after its own last check, as `pytest && sed -i …` does. */
export function pathsChangedAfterChecks(call: RecordedCall, workspace?: string): string[] {
  const commands = commandsOf(call, workspace);
  const later = commands.slice(commands.findLastIndex((command) => checksRunBy(command).length > 0) + 1);
  return pathsOf(editsOf(call, workspace, later), siteOf({ ...call, workspace }));
}

/** Line by line, so that the diff keeps its shape. A private key is masked from its first line to its last. */
function masked(hunk: Hunk): Hunk {
  const text = hunk.lines.map((line) => line.slice(1)).join("\n");
  if (maskTokens(text) === text) return hunk;
  let inKey = false;
  const lines = hunk.lines.map((line) => {
    inKey ||= /-----BEGIN [A-Z ]{0,30}PRIVATE KEY/.test(line);
    const shown = inKey ? "[masked]" : maskTokens(line.slice(1));
    inKey &&= !line.includes("-----END ");
    return line.slice(0, 1) + shown;
  });
  return { ...hunk, lines };
}

function whyWithheld(secret: boolean, hunks: Hunk[]): string | undefined {
  if (secret) return "This file may hold secrets, so its content is left out.";
  const lines = hunks.flatMap((hunk) => hunk.lines);
  if (lines.some((line) => line.includes("\0"))) return "This is a binary file.";
  return lines.reduce((sum, line) => sum + line.length, 0) > MAX_DIFF_LENGTH
    ? "The diff is too large to keep."
    : undefined;
}

function changedFile(at: string, history: FileHistory, site: Site): ChangedFile[] {
  const { origin, deleted, gaps } = history;
  const hunks = settle(history);
  if (!isWorthListing(at, site)) {
    // What is moved to a scratch folder is gone from the workspace.
    const left = origin !== undefined && origin !== at && isWorthListing(origin, site);
    return left ? changedFile(origin, { origin, deleted: true, hunks: [], gaps: new Set(["unseen"]) }, site) : [];
  }
  const from = origin !== undefined && isWorthListing(origin, site) ? origin : undefined;
  if (from !== origin) gaps.add("unseen");
  const change = deleted ? "deleted" : from === undefined ? "added" : from === at ? "modified" : "renamed";
  if (change === "modified" && hunks.length === 0 && gaps.size === 0) return [];

  const [path, oldPath] = [shownPath(at, site), from && shownPath(from, site)];
  const withheld = whyWithheld(history.secret || holdsSecrets(at, site), hunks);
  const name = (side: string, shown?: string) =>
    shown ? `${side}/${shown.replace(/^\//, "").replace(/[\r\n]/g, " ")}` : "/dev/null";
  const heading = `--- ${name("a", oldPath)}\n+++ ${name("b", deleted ? undefined : path)}\n`;
  const gapNotes =
    deleted && gaps.size > 0 ? "The calls do not show what it held." : [...gaps].map((gap) => GAP_NOTES[gap]).join(" ");
  const note = withheld ?? (gapNotes || (hunks.length > 0 ? undefined : "The calls changed none of its lines."));
  return [
    {
      path,
      ...(change === "renamed" && { old_path: oldPath }),
      change,
      additions: countMarked(hunks, "+"),
      deletions: countMarked(hunks, "-"),
      diff: withheld || hunks.length === 0 ? null : heading + hunks.map(masked).map(formatHunk).join(""),
      ...(note && { diff_note: note }),
      source: "calls",
    },
  ];
}

/** What a step's calls did to files, for when no hook could look at the working tree. */
export function filesFromCalls({ calls, workspace: given }: StepRecord): ChangedFile[] {
  const workspace = given ?? calls.find(({ cwd }) => cwd)?.cwd;
  const site = siteOf({ workspace, checkouts: checkoutsIn(calls) });
  const ledger = new Ledger((path) => holdsSecrets(path, site));
  for (const call of calls) {
    const read = call.class === "read" && call.success && isJsonObject(call.args) && pathIn(call.args);
    if (read) ledger.seen.add(absolutePath(read, siteOf({ ...call, workspace }).cwd, site));
    for (const edit of editsOf(call, workspace, commandsOf(call, given))) ledger.apply(edit);
  }
  return [...ledger.files].flatMap(([path, history]) => changedFile(path, history, site));
}
