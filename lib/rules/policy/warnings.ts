import type { Rule, RuleWarning } from "@/lib/contract/policy";
import { changesFiles, kindOfCall } from "@/lib/rules/calls/tool-kinds";
import { CARRY_CODE } from "./commands/dialects";
import { type Construct, commandPattern } from "./commands/pattern";

const NEVER_MATCHED: Partial<Record<Construct, string>> = {
  list: "A rule sees one command or pipeline at a time, and never the &&, || or ; between two. Make a rule for each.",
  redirect: "A redirect is no part of a command. Name its file in the path field.",
  assignment: "A variable that is set before a command is no part of it. Leave it out.",
};

const NEVER_ALLOWED: Partial<Record<Construct, string>> = {
  ...NEVER_MATCHED,
  pipeline: "Each command of a pipeline is allowed by itself. Make a rule for each.",
  expansion: "An allow rule sees values, and not the variables or substitutions that give them. Write the value, or *.",
  quotes: "An allow rule sees a command after its quotes are removed. Leave them out.",
};

function commandFlaw({ command = "", effect, tool }: Rule): string | undefined {
  if (tool && changesFiles(kindOfCall(tool, {})))
    return `${tool} changes files and runs no command. Use the path field.`;
  const { constructs, meaning } = commandPattern(command);
  // There the same characters may be part of an argument, as in `psql *; DROP *`.
  if (CARRY_CODE.has(meaning.program) || meaning.program.includes("*")) return undefined;
  const flaws = effect === "allow" ? NEVER_ALLOWED : NEVER_MATCHED;
  return [...constructs].map((construct) => flaws[construct]).find(Boolean);
}

function pathFlaw({ path = "", effect }: Rule): string | undefined {
  if (/(^|\/)\.\.?(\/|$)/.test(path.replace(/^\.\//, "")))
    return "Paths are compared after . and .. are resolved. Write the full path, or ** for the whole workspace.";
  if (/\{[^}]*,[^}]*\}/.test(path)) return "A path knows only * and **, and no braces. Make a rule for each choice.";
  if (/^\$/.test(path)) return "A path holds no variables. Write ~ for the home folder.";
  if (effect === "allow" && /\\|^[a-z]:\//i.test(path))
    return "Write a path with forward slashes, and a drive as /c:/.";
  return undefined;
}

function toolFlaw({ tool = "" }: Rule): string | undefined {
  return /^\w+\(.*\)$/.test(tool)
    ? "Give only the tool's name here, and put what is in the brackets in the command or path field."
    : undefined;
}

const FLAWS = [
  ["tool", toolFlaw],
  ["command", commandFlaw],
  ["path", pathFlaw],
] as const;

/** One for each rule that can never match. */
export function warningsFor(rules: readonly Rule[]): RuleWarning[] {
  return rules.flatMap((rule, index) =>
    FLAWS.flatMap(([field, flawOf]) => {
      const flaw = rule[field] && flawOf(rule);
      return flaw ? [{ rule: index, field, message: `This rule can never match. ${flaw}` }] : [];
    }).slice(0, 1),
  );
}
