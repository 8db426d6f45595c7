import { posix } from "node:path";
import { isResolved, wordSet } from "@/lib/rules/calls/part";
import { hasNamedWorkspace, type Site } from "@/lib/rules/calls/site";
import { isDeed, isGrave, namesSecrets, wordsOf } from "@/lib/rules/calls/verbs";
import type { Invocation } from "./invocation";

// What can be told of a program that is in no table, from its name and its subcommand alone.

type Effect = "read" | "check" | "change";

const VERBS: [Effect, Set<string>][] = [
  [
    "read",
    wordSet(`help version list ls show view get status info describe inspect explain search find grep query lookup log logs
      history diff stats summary tree graph deps outdated why which whoami count doctor docs ready diagnostics`),
  ],
  ["check", wordSet("check lint validate verify vet typecheck analyze analyse audit test build compile")],
  ["change", wordSet("fmt format codegen")],
];

const effectOfVerb = (word: string) => VERBS.find(([, verbs]) => verbs.has(word))?.[0];

export const isPlainWord = (arg: string) => /^[a-z][\w:-]{0,60}$/i.test(arg);

/** Such a program may take `build` for a folder to delete, or print a password when told to `show`. */
const DANGEROUS_NAME =
  /^[gs]?rm|^(rd|del|rbw|bws|chamber|teller|doppler|infisical|wg|nmcli)$|trash|wipe|erase|shred|kill|nuke|deploy|publish|send|pass|secret|vault|key|cred|token|wallet|crypt|env|ssh/i;
const CHANGING_QUERY = /\b(drop|delete|truncate|update|insert|alter|create|grant|merge|remove|set|call|mutation)\b/i;
const ELSEWHERE = /:\/\/(?!(localhost|127\.0\.0\.1)([:/]|$))|(^|=)(prod|production|live|staging)$/i;

/** The words of the options and the bare words, without paths and prose. */
const namedIn = (args: string[]) =>
  args
    .flatMap((arg) => (arg.startsWith("-") ? arg.replace(/^-+/, "").split("=", 2) : arg))
    .filter(isPlainWord)
    .flatMap(wordsOf);

function effectOfName(name: string): Effect | undefined {
  if (/(lint|linter|check|checker|validator|-doctor)$|^(lint|check|validate)[-_]/.test(name)) return "check";
  return /(fmt|formatter|-format)$/.test(name) ? "change" : undefined;
}

/** The verb comes first, or after one noun as in `issue list`. A short option before it may have taken it as its value. */
function verbOf({ args, walk }: Invocation): string | undefined {
  const [first = "", second = ""] = args.filter((arg) => !arg.startsWith("--"));
  const verbIn = (arg: string) => (isPlainWord(arg) ? wordsOf(arg).find(effectOfVerb) : undefined);
  // In `elsewhere make test` the first word is no noun, and the program is a wrapper.
  return verbIn(first) ?? (isPlainWord(first) && !walk.findProgram(first) ? verbIn(second) : undefined);
}

function asksForHelp(args: string[]): boolean {
  if (args.length === 1) return /^(-h|-v|-V|-?-(help|version)|\/\?)$/.test(args[0] ?? "");
  return /^(--help|-h|--version)$/.test(args.at(-1) ?? "") && args.slice(0, -1).every(isPlainWord);
}

/** Nothing, unless its words plainly say that it is harmless and none of them says otherwise. */
export function apparentEffect(cmd: Invocation, name: string): Effect | undefined {
  const { args } = cmd;
  const words = namedIn(args);
  if (DANGEROUS_NAME.test(name) || wordsOf(name).some(isDeed) || words.some(isGrave)) return undefined;
  if (asksForHelp(args)) return "read";
  if (words.some((word) => isDeed(word) || namesSecrets(word))) return undefined;

  const verb = verbOf(cmd);
  const effect = effectOfName(name) ?? effectOfVerb(verb ?? "");
  if (effect !== "read") {
    if (words.includes("prod") || args.some((arg) => ELSEWHERE.test(arg))) return undefined;
    return effect && args.includes("--fix") ? "change" : effect;
  }
  // Settings often hold tokens.
  if (args.some((arg) => /^(config|configuration|settings?)$/.test(arg))) return undefined;
  const hidesQuery = (arg: string) => !isResolved(arg) || CHANGING_QUERY.test(arg) || /^(-f|--file|@)|\.sql$/.test(arg);
  return verb === "query" && (cmd.frame.stdin || args.some(hidesQuery)) ? undefined : "read";
}

/** The words up to a subcommand or option of the project's own program that destroys or reaches outside. */
export function graveSubcommand(args: string[], isCheck: boolean): string[] | undefined {
  // In `--profile release` the word is a build variant.
  const isVariant = (index: number) =>
    /^(-c|--(profile|config|configuration|mode|variant))$/.test(args[index - 1] ?? "");
  const path = args
    .slice(0, 8)
    .filter((arg, index) => isPlainWord(arg) && !(/^release$/i.test(arg) && isVariant(index)))
    .slice(0, 2);
  // What follows `search` or `test` only chooses what to look for.
  if (isCheck || effectOfVerb(path[0] ?? "")) path.length = 0;
  const at = path.findIndex((word) => !/^(pre|post)-/.test(word) && wordsOf(word).some(isGrave));
  if (at !== -1) return path.slice(0, at + 1);
  const option = args.find((arg) => /^--(deploy|publish|push|upload|broadcast|destroy|wipe|purge)$/.test(arg));
  return option === undefined ? undefined : [...path, option];
}

const withoutLanguage = (name: string) => name.toLowerCase().replace(/[-_.](cli|js|ts|py|rs|go)$/, "");

/** A project's program is usually named as its folder is, and is often installed while it is worked on. */
export function isNamedAsProject(name: string, site: Site): boolean {
  if (!hasNamedWorkspace(site)) return false;
  const folder = posix.basename((site.workspace ?? "").replace(/\/(\.\w+\/worktrees|\.worktrees)\/.*/, ""));
  return withoutLanguage(folder) === withoutLanguage(name);
}
