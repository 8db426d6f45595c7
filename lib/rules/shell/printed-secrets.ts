import type { SyntaxNode } from "unbash";
import { HOLE } from "@/lib/rules/calls/part";
import { findsNoSecret, isSecretVariable } from "@/lib/rules/calls/secret-names";
import type { Invocation } from "./invocation";
import { Options } from "./options";

// Whether a secret that a command prints would reach the agent, or is lost in the filters that follow it.

/** `variables` is a NAME=value on each line, `settings` is JSON or YAML, and `value` is the secret itself. */
type Printed = "variables" | "settings" | "value";

type Filter = (options: Options, printed: Printed) => "hides" | "passes" | "unknown";

const search: Filter = (options, printed) => {
  const patterns = options.has("-e") ? options.values("-e") : options.operands.slice(0, 1);
  if (options.has("-c --count -q --quiet")) return "hides";
  if (printed === "value" || !options.hasOnly("-i -E -F -P -e -w -n -o -m -a --color --ignore-case")) return "passes";
  const takesNames = options.has("-o") && patterns.every((each) => /^\^[\w[\]*+-]*(\[\^=\][*+])?=?$/.test(each));
  return (takesNames && printed === "variables") || (patterns.length > 0 && patterns.every(findsNoSecret))
    ? "hides"
    : "passes";
};

const keepsNames =
  (test: (options: Options) => boolean): Filter =>
  (options, printed) =>
    printed === "variables" && test(options) ? "hides" : "passes";

const query: Filter = ({ operands: [path = ""] }, printed) =>
  printed === "settings" &&
  (/\|\s*(keys|length)$/.test(path) ||
    /^(keys|length)$/.test(path) ||
    findsNoSecret(path.replace(/\[\d*\]/g, "").replaceAll(",", "|"))) &&
  !/env/i.test(path)
    ? "hides"
    : "passes";

/** A substitution that takes all that follows the name, as `s/=.*$/=set/` does. Its group keeps at most a few characters. */
function masksValues(script: string): boolean {
  const [, , pattern = "", replacement = ""] = /^s([/|#])([^/|#]*)\1([^/|#&;]*)\1g?$/.exec(script) ?? [];
  const bare = pattern.replace(/\\(?=[(){}+])/g, "");
  const takesValue = /^\^?(\(?(\[\^=\][*+])?\)?=\)?)(\(?\.\{(0,)?[1-8]\}\)?)?\.[*+]\$?$/.test(bare);
  return takesValue && !/\\[^1]/.test(replacement);
}

/** The first few characters of a secret show only which kind it is. */
const isGlimpse = (count = "") => /^(1?-)?([1-9]|1[0-2])$/.test(count);

const head: Filter = (options, printed) =>
  printed === "value" && isGlimpse(`1-${options.value("-c")}`) ? "hides" : "passes";

const cut: Filter = (options, printed) => {
  const takesNames = printed === "variables" && options.value("-d") === "=" && options.value("-f") === "1";
  return takesNames || (printed === "value" && isGlimpse(options.value("-c"))) ? "hides" : "passes";
};

const FILTERS: [names: RegExp, valued: string, filter: Filter][] = [
  [/^(wc|md5(sum)?|sha\d*sum)$/, "", () => "hides"],
  [/^(e?grep|rg)$/, "-e -m -A -B -C", search],
  [/^cut$/, "-d -f -c", cut],
  [/^head$/, "-n -c", head],
  [
    /^awk$/,
    "-F",
    keepsNames((options) => options.value("-F") === "=" && /^[^{]*\{ ?print \$1 ?\}$/.test(options.operands[0] ?? "")),
  ],
  [/^sed$/, "", keepsNames(({ operands }) => masksValues(operands.join(" ")))],
  [/^(jq|yq)$/, "", query],
  [/^(sort|uniq|tail)$/, "-n -c", () => "passes"],
];

function filtering(node: SyntaxNode, printed: Printed): ReturnType<Filter> {
  if (node.type !== "Command") return "unknown";
  const [, valued, filter] = FILTERS.find(([names]) => names.test(node.name?.value ?? "")) ?? [];
  const args = node.args.map((arg) => (arg.type === "Word" ? arg.value : arg.text));
  // A pattern in a variable could be anything.
  const expands = node.args.some((arg) => /\$[\w{(]|`/.test(arg.text.replace(/'[^']*'/g, "")));
  const verdict = filter?.(new Options(args, valued), printed) ?? "unknown";
  if (verdict === "hides" && !expands) return verdict;
  return verdict === "unknown" || node.redirects.some(({ descriptor }) => !descriptor) ? "unknown" : "passes";
}

export function isHidden({ frame }: Invocation, printed: Printed): boolean {
  if (frame.isDiscarded) return true;
  for (const reader of frame.readers?.() ?? []) {
    const verdict = filtering(reader, printed);
    if (verdict !== "passes") return verdict === "hides";
  }
  return false;
}

/** Prints the named variables, or else the whole environment. */
export function showEnvironment(cmd: Invocation, names: string[] = []): void {
  const [filter] = cmd.frame.readers?.() ?? [];
  const sought = filter?.type === "Command" ? filter.args.map(({ text }) => text) : [];
  const secret = names.find((name) => isSecretVariable(name) || name.includes(HOLE));
  if ([...names, ...sought].some((name) => /holdpoint/i.test(name))) cmd.risky("gate", "Prints Holdpoint's settings");
  else if (names.length > 0 ? !secret || isHidden(cmd, "value") : isHidden(cmd, "variables")) cmd.read();
  else if (secret) cmd.risky("secrets", `Prints the secret in $${secret.replace(`${HOLE}$`, "")}`);
  else cmd.risky("secrets", "Prints environment variables, which hold secrets");
}

/** `${NAME:+set}`, `${#NAME}` and the first few characters show only that there is a secret. */
const EXPANSION = /\$\{?(\w+)(?!\w|:?\+|:0?:[1-8]\})/g;

/** The first variable with a secret's name whose value is in a text that the shell has expanded. */
export function secretVariableIn(text: string, { frame }: Invocation): string | undefined {
  // As in `while read cache_key`: the environment's names are in capitals.
  const isOwn = (name: string) => frame.state.assigned.has(name) && name === name.toLowerCase();
  return text
    .split(HOLE)
    .slice(1)
    .flatMap((rest) => [...(/^\$(\{[^}]*\}?|\w+)/.exec(rest)?.[0] ?? "").matchAll(EXPANSION)])
    .map(([, name = ""]) => name)
    .find((name) => isSecretVariable(name) && !isOwn(name));
}

export function showText(cmd: Invocation, text: string): void {
  const secret = secretVariableIn(text, cmd);
  if (secret?.startsWith("HOLDPOINT_")) cmd.risky("gate", `Prints the secret in $${secret}`);
  else if (secret && !isHidden(cmd, "value")) cmd.risky("secrets", `Prints the secret in $${secret}`);
}
