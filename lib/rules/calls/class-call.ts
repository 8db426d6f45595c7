import type { CallClass, Hints } from "@/lib/contract/calls";
import { isJsonObject, type JsonObject } from "@/lib/text/json";
import { keepsHouse, keepsNotes } from "./bookkeeping";
import { classCommands, classStrayCommands, commandsIn, hasUnreadableCommand } from "./command-argument";
import { reading, searching, writing } from "./file-access";
import { PATH_FIELDS } from "./file-shapes";
import { classFileTool, isFileToolCommand, pathsIn, suspectFileTool } from "./file-tools";
import { onlyViews } from "./lookup-tools";
import { forRulesOnly, type Part, risky, type Scope, scopeOf } from "./part";
import { destroyedBy } from "./requests";
import { mentionsHoldpoint, SECRET_NAME } from "./sensitive";
import { inOwnFolder, isWithin, placeOf, type Site, type Surroundings, siteOf } from "./site";
import { sendingStatements, statementsIn } from "./statements";
import { kindOfCall, onlyReads } from "./tool-kinds";
import { isShellTool, namePlainlyReads, nameShowsEnvironment } from "./tool-names";
import { classTyping } from "./typing";

export type Call = { tool: string; args: unknown } & Hints;

export type Classing = {
  class: CallClass;
  /** Whether it runs a test, build or lint, whatever else it does. */
  checks: boolean;
  parts: Part[];
  /** The shell command to which the parts' spans refer. */
  command?: string;
  /** Whether Holdpoint knows the tool itself, and so needs no hints. */
  known: boolean;
};

function reachesGate(args: JsonObject, site: Site): Part[] {
  const addresses = [args.url, args.uri, args.endpoint].filter((value) => typeof value === "string");
  return addresses.some((address) => mentionsHoldpoint(address, site))
    ? [risky("gate", "Reaches for Holdpoint itself")]
    : [];
}

/** The files and patterns that a reading tool opens. A search may name them within a folder of its own. */
function pathsRead(args: JsonObject, site: Site): string[] {
  const patterns = ["glob", "include", "include_pattern"];
  return [...pathsIn(args, site, [...PATH_FIELDS, "dir_path"]), ...pathsIn(args, inOwnFolder(args, site), patterns)];
}

function classPlainTool({ tool, args: given }: Call, args: JsonObject, site: Site): Part[] | undefined {
  const kind = kindOfCall(tool, given);
  if (
    kind === "typing" &&
    [args.session_id, args.shellId, args.sessionId, args.chars].some((each) => each !== undefined)
  )
    return classTyping(tool, args, site);
  if (keepsHouse(tool, args)) return [{ class: "change" }];
  if (!onlyReads(kind) && !keepsNotes(tool, args)) return classFileTool(tool, given, site);
  const paths = kind === "list" ? [] : pathsRead(args, site);
  const patterns = typeof args.pattern === "string" ? [args.pattern] : [];
  // Gemini CLI's fetch has its addresses inside the prompt.
  const addressed = kind === "fetch" ? { ...args, url: args.url ?? args.prompt } : args;
  return [...paths.map((path) => searching(path, site, patterns)), ...reachesGate(addressed, site)];
}

function classKnownTool(call: Call, args: JsonObject, site: Site): Part[] | undefined {
  const { tool, args: given } = call;
  const unreadable = hasUnreadableCommand(args);
  if (!isShellTool(tool)) {
    const parts = classPlainTool(call, args, site)?.concat(classStrayCommands(tool, args, site));
    return unreadable ? parts?.concat(risky("unparsable", "Has a command that cannot be read")) : parts;
  }
  const commands = commandsIn(given);
  return commands.length === 0 || unreadable
    ? [risky("unparsable", "Is a shell call without a command that can be read")]
    : classCommands(tool, commands, args, site);
}

/** A path in an unknown tool's arguments may be no file at all, such as "/v1/users", so only likely files count. */
function isWritten({ class: kind, hazard, path = "" }: Part, { home }: Site): boolean {
  return (
    kind === "risky" &&
    (hazard !== "outside" || isWithin(path, home) || /^\/(etc|usr|var|opt|srv|root|home|Users|\w+:)\//.test(path))
  );
}

const losesFile = (part: Part, site: Site) =>
  part.hazard === "delete" && /\.\w+$/.test(part.path ?? "") && placeOf(part.path ?? "", site) === "workspace";

/** Whether a part of an unknown tool's command adds to what is already known of the call, which is `own`. */
function addsTo(own: Part, part: Part, hinted: boolean): boolean {
  if (part.class === "risky") return true;
  // A hint vouches for a program that Holdpoint does not know. A name that sounds like a read does not.
  return own.class === "read" && (part.class !== "unknown" || !hinted);
}

/** A tool that takes a method and an address sends that request, whatever it is called. */
function requesting({ url, method, body, data }: JsonObject): Part[] {
  if (typeof url !== "string" || typeof method !== "string") return [];
  return destroyedBy({ method, urls: [url], bodies: [body, data].filter((each) => typeof each === "string") });
}

export const toolScope = (tool: string): Scope =>
  scopeOf(`Use the tool ${tool}, with arguments in which nothing is risky`, "tool", tool);

function classOtherTool(call: Call, args: JsonObject, site: Site): Part[] {
  const { tool } = call;
  const hinted = call.mutates ? "change" : call.verification ? "check" : call.read_only ? "read" : undefined;
  const plainlyReads = call.read_only !== false && namePlainlyReads(tool) && !hasUnreadableCommand(args);
  const commands = commandsIn(args);
  // A tool that takes a command is a shell by another name, and no grant covers a shell.
  const scope = commands.length === 0 ? toolScope(tool) : undefined;
  const apparent = hinted ?? (plainlyReads ? "read" : commands.length === 0 && onlyViews(tool, args) && "change");
  const own: Part = apparent
    ? { class: apparent }
    : { class: "unknown", sentence: `Uses ${tool}, a tool that Holdpoint does not know`, scope };

  const paths = pathsIn(args, site);
  const found = [
    ...paths.map((path) => reading(path, site)),
    ...(own.class === "read" ? [] : paths.map((path) => writing(path, site)).filter((part) => isWritten(part, site))),
    ...(own.class === "read" ? [] : suspectFileTool(tool, args, site).filter((part) => losesFile(part, site))),
    // What is asked of a search is only looked up.
    ...(/search|grep|docs/i.test(tool.split("__").at(-1) ?? "") ? [] : sendingStatements(statementsIn(args))),
    ...requesting(args),
    ...classCommands(tool, commands, args, site).map((part) =>
      addsTo(own, part, Boolean(hinted)) ? part : forRulesOnly(part),
    ),
    ...reachesGate(args, site),
  ];
  if (!hinted && plainlyReads && SECRET_NAME.test(tool.replace(/([a-z])([A-Z])/g, "$1_$2").replace(/_value$/i, ""))) {
    found.push(risky("secrets", `Uses ${tool}, whose name says that it reads secrets`));
  }
  if (!hinted && nameShowsEnvironment(tool))
    found.push(risky("secrets", `Uses ${tool}, whose name says that it shows environment variables`));
  return [own, ...found.map((part) => ({ ...part, scope: undefined }))];
}

function worst(parts: readonly Part[]): CallClass {
  const has = (wanted: CallClass) => parts.some((part) => part.class === wanted);
  if (has("risky") || has("unknown")) return has("risky") ? "risky" : "unknown";
  if (has("check") && parts.every((part) => part.class !== "change" || part.incidental)) return "check";
  return has("change") ? "change" : "read";
}

export function classCall(call: Call, surroundings: Surroundings): Classing {
  const site = siteOf(surroundings);
  const args = isJsonObject(call.args) ? call.args : {};
  const known = classKnownTool(call, args, site);
  const parts = known ?? classOtherTool(call, args, site);
  // For a known tool, a hint can only make the class stricter. `verification` is ignored, since a passing check resets the
  // failure counts.
  if (known && (call.mutates || (call.read_only === false && worst(known) === "read"))) parts.push({ class: "change" });
  if (call.high_risk) parts.push(risky("flagged", "The agent itself marked this call as high risk"));

  const [command] = commandsIn(isShellTool(call.tool) ? call.args : args).filter(
    (each) => !isFileToolCommand(call.tool, each),
  );
  return {
    class: worst(parts),
    checks: parts.some((part) => part.class === "check"),
    parts: call.high_risk ? parts.map((part) => ({ ...part, scope: undefined })) : parts,
    command: typeof command === "string" ? command : undefined,
    known: known !== undefined,
  };
}
