import type { Effect } from "@/lib/contract/evidence";
import { keepsHouse } from "@/lib/rules/calls/bookkeeping";
import { isFileTool } from "@/lib/rules/calls/file-tools";
import { onlyViews } from "@/lib/rules/calls/lookup-tools";
import { type Part, wordSet } from "@/lib/rules/calls/part";
import { kindOfName } from "@/lib/rules/calls/tool-kinds";
import { isReadOnlyTool } from "@/lib/rules/calls/tool-names";
import { wordsOf } from "@/lib/rules/calls/verbs";
import { isJsonObject } from "@/lib/text/json";
import { maskLine } from "@/lib/text/mask";
import { oneLine } from "@/lib/text/plain";
import { type CallOutput, outputOf } from "./call-output";
import { commandsOf, type RanCommand, runsCommands, suspectsAmong } from "./commands";
import type { RecordedCall, StepRecord } from "./record";

type Kind = Effect["kind"];

const MAX_IN_A_CALL = 30;

/** Commands are told apart by what the rules for calls say of them, on a card. */
function kindOfPart({ hazard, sentence = "", path, command }: Part): Kind | undefined {
  if (hazard === "database") return "database";
  if (hazard === "history") return sentence.startsWith("Force-pushes") ? "push" : undefined;
  const live = /^Deploys|^Publishes|ships something|live |cluster|cloud account|an image to/.test(sentence);
  if (hazard === "delete" && !path) return live ? "deployment" : sentence.includes("code host") ? "other" : undefined;
  if (hazard !== "remote" || sentence.includes("where a remote points")) return undefined;
  if (command?.spellings.some(([name, verb]) => name === "git" && verb === "push")) return "push";
  if (/^(Opens|Merges|Changes) a pull request|opens pull requests/.test(sentence)) return "pull_request";
  return live ? "deployment" : "other";
}

/** Lines by which a program says how it went, whatever became of its exit code. */
const REPLIES: Partial<Record<Kind, { worked: RegExp; failed: RegExp }>> = {
  push: {
    worked:
      /^(\+ )?[\da-f]{4,40}\.{2,3}[\da-f]{4,40} +\S+ -> (?!origin\/)|^[*-] \[(new branch|new tag|new reference|deleted)\] (?!.*-> origin\/)|^Everything up-to-date/,
    failed:
      /^! \[(remote )?rejected\]|^error: (failed to push|src refspec)|^fatal: (unable to access|Could not read from remote|Authentication failed|The current branch|No configured push)/,
  },
  pull_request: {
    worked: /^https:\/\/\S+\/(pull|merge_requests)\/\d+$|^✓ .*pull request/,
    failed: /^pull request create failed|^a pull request for branch .* already exists|^GraphQL: |^X Pull request/,
  },
};

const NOTABLE: [RegExp, string][] = [
  [/^remote: Bypassed rule violations/, "Bypassed branch protection"],
  [/^remote: (error: )?(GH006|GH013|GitLab: You are not allowed)/, "Refused by the repository's rules"],
  [/^! \[(remote )?rejected\]/, "The remote rejected it"],
  [/^\+ .*\(forced update\)$/, "Overwrote the remote's history"],
  [/^- \[deleted\]/, "Deleted a branch or tag on the remote"],
  [/^Everything up-to-date/, "There was nothing to push"],
];

function notableIn(kind: Kind, lines: string[], { words }: RanCommand): string | undefined {
  if (kind === "pull_request")
    return words.includes("--admin") ? "Used an admin's right to bypass branch protection." : undefined;
  if (kind === "database")
    return lines.find((line) => /^((DELETE|UPDATE) \d+$|DROP [A-Z]+$|TRUNCATE TABLE)/.test(line));
  if (kind === "deployment") return lines.find((line) => /^(Apply|Destroy) complete! .*[1-9]\d* destroyed/.test(line));
  const said = NOTABLE.find(([pattern]) => kind === "push" && lines.some((line) => pattern.test(line)))?.[1];
  const rules = lines.filter((line) => line.startsWith("remote: - ")).map((line) => line.slice("remote: - ".length));
  return said && [`${said}.`, ...rules.slice(0, 5)].join(" ");
}

type Deed = Pick<Effect, "kind" | "summary" | "succeeded" | "notable">;

function outcomeOf(
  kind: Kind,
  command: RanCommand,
  { commands, output }: { commands: RanCommand[]; output: CallOutput },
): boolean | null {
  if (output.succeeded && command.provenBySuccess) return true;
  const says = (pattern?: RegExp) => output.lines.some((line) => pattern?.test(line));
  if (says(REPLIES[kind]?.failed)) return false;
  if (says(REPLIES[kind]?.worked)) return true;
  if (output.succeeded !== false) return null;
  // Unless something after it could have failed the call, either it failed or it was never reached.
  const last = suspectsAmong(commands).at(-1);
  return last === command || (command.needs && last && last.index < command.index) ? false : null;
}

/** A card is shown for `notes.sh add "git push"`, to be safe, but such words are seldom run. */
const isOnlyQuoted = ({ guessed, command }: Part, { typed }: RanCommand) =>
  guessed && !typed.includes(command?.spellings[0]?.[0] ?? "");

function deedsOfShell(call: RecordedCall, commands: RanCommand[]): Deed[] {
  const found = commands.flatMap((command) => {
    const part = command.parts.find((each) => kindOfPart(each) && !isOnlyQuoted(each, command));
    const kind = part && kindOfPart(part);
    return kind ? [{ command, kind, sentence: part.sentence }] : [];
  });
  if (found.length === 0) return [];
  const output = outputOf(call);
  if (output.unfinished === "refused") return [];
  return found.slice(0, MAX_IN_A_CALL).map(({ command, kind, sentence }) => {
    const address = kind === "pull_request" && output.lines.find((line) => /^https:\/\/\S+\/\d+$/.test(line));
    return {
      kind,
      summary: `${sentence}: ${address || oneLine(command.text, 120)}`,
      succeeded: outcomeOf(kind, command, { commands, output }),
      notable: notableIn(kind, output.lines, command),
    };
  });
}

/** A tool that Holdpoint does not know is asked about, but with such a name it changes nothing. */
const ONLY_ASKS =
  /^(query docs|resolve library|fetch|calculate|compute|count|check|think|wait|\w+ search|browser (snapshot|take|console|network|wait))\b/;

/** With these, Claude Code only arranges its own work. */
const HARNESS_TOOLS = wordSet("Monitor ScheduleWakeup SendMessage TeamCreate TeamDelete EnterWorktree ExitWorktree");

const TOOL_KINDS: [RegExp, Kind][] = [
  [/\b(create|merge|update|close) (pull|merge) request$/, "pull_request"],
  [/^(git push|push files|push)$/, "push"],
  [/\bdeploy/, "deployment"],
  [/\b(sql|migration)\b/, "database"],
  [/^(browser|write stdin)\b|\bexecute\b/, "other"],
];

function deedsOfTool(call: RecordedCall): Deed[] {
  const { tool } = call;
  const args = isJsonObject(call.args) ? call.args : {};
  if (
    call.class === "check" ||
    isFileTool(call) ||
    HARNESS_TOOLS.has(tool) ||
    (call.class === "change" && kindOfName(tool) === "typing") ||
    keepsHouse(tool, args) ||
    onlyViews(tool, args)
  )
    return [];
  const name = wordsOf(tool.split("__").at(-1) ?? "").join(" ");
  if (call.class !== "change" && (isReadOnlyTool(tool) || ONLY_ASKS.test(name))) return [];
  const { succeeded, unfinished } = outputOf(call);
  const kind = TOOL_KINDS.find(([pattern]) => pattern.test(name))?.[1] ?? "business";
  return unfinished === "refused" ? [] : [{ kind, summary: `${tool} ${call.summary}`, succeeded }];
}

/** What reached outside the workspace. A call that waits for consent, or was refused it, has reached nothing. */
export function effectsOf({ calls, workspace }: StepRecord): Effect[] {
  return calls.flatMap((call) => {
    const ran = call.allowedBy !== null || call.unpermitted || (call.success !== null && !call.interrupted);
    if (call.class === "read" || !ran) return [];
    const deeds = runsCommands(call) ? deedsOfShell(call, commandsOf(call, workspace)) : deedsOfTool(call);
    return deeds.map(({ summary, notable, ...deed }) => ({
      call_id: call.id,
      ...deed,
      summary: maskLine(oneLine(summary, 300)),
      allowed_by: call.allowedBy,
      ...(notable && { notable: maskLine(oneLine(notable, 400)) }),
    }));
  });
}
