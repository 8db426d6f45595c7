import { bind } from "@/lib/rules/powershell/bind";
import { findCmdlet, type Named } from "@/lib/rules/powershell/cmdlets";
import { Unreadable } from "@/lib/rules/powershell/syntax/scanner";
import { parsePowerShell } from "@/lib/rules/powershell/syntax/statements";
import type { Argument, Node, Of } from "@/lib/rules/powershell/syntax/tree";

// Evidence needs only which programs ran, in what order, and where their output went. So a PowerShell script is
// respelt as the shell command that does the same, and read like any other.

const SAME_AS: Record<string, string> = {
  "Set-Location": "cd",
  "Push-Location": "cd",
  "Remove-Item": "rm",
  "Move-Item": "mv",
  "Copy-Item": "cp",
  "Write-Output": "echo",
  "Write-Host": "echo",
  "Get-Content": "cat",
  "Out-String": "cat",
  "Out-Host": "cat",
  "Tee-Object": "cat",
  "Select-String": "grep",
};

const KEYWORD = /^(if|then|elif|else|fi|for|while|until|do|done|function|case|esac|select|time|coproc)$/;

const quoted = (word: string) =>
  /^[\w./:@,-]+$/.test(word) && !KEYWORD.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;

const asPath = (word = "$") => (word === "$null" ? "/dev/null" : word.includes("$") ? '"$UNKNOWN"' : quoted(word));

/** A variable keeps its name, so that a printed `$LASTEXITCODE` can be recognised. */
function wordsOf(node: Node): string[] {
  if (node.type === "text") return [node.value];
  if (node.type === "variable") return [`$${node.name}`];
  if (node.type === "template") return [node.parts.flatMap(wordsOf).join("")];
  if (node.type === "sequence" && node.body.length === 1) return node.body.flatMap(wordsOf);
  return node.type === "list" ? node.items.flatMap(wordsOf) : ["$_"];
}

function typedWords({ parameter, value }: Argument): string[] {
  const words = value ? wordsOf(value) : [];
  if (parameter !== undefined) return [value ? `-${parameter}:${words.join()}` : `-${parameter}`];
  return value?.type === "list" && value.tight ? [words.join()] : words;
}

function ofCmdlet({ name, cmdlet }: Named, args: Argument[]): string | undefined {
  const given = args.map(({ parameter, value }) => ({ parameter, value: value && { items: wordsOf(value) } }));
  const { values } = bind(cmdlet.parameters ?? "Rest@", given);
  const items = (...names: string[]) => names.flatMap((each) => values.get(each)?.items ?? []);
  if (name === "Select-Object") {
    const fromEnd = args.some(({ parameter = "" }) => /^l/i.test(parameter));
    return `${fromEnd ? "tail" : "head"} -n ${quoted(items("Rest")[0] ?? "")}`;
  }
  if (/^(Set-Content|Add-Content|Out-File)$/.test(name))
    return `${name} ${name === "Add-Content" || values.has("Append") ? ">>" : ">"} ${asPath(items("Path")[0])}`;
  const program = SAME_AS[name];
  if (!program) return undefined;
  const operands = name === "Tee-Object" ? [] : items("Pattern", "Path", "Destination", "Rest");
  const options = program === "rm" && values.has("Recurse") ? ["-r"] : [];
  return [program, ...options, ...operands.map(/^(cd|rm|mv|cp)$/.test(program) ? asPath : quoted)].join(" ");
}

function ofCommand({ name, args }: Of<"command">): string {
  if (name.type === "block") return group(name.body);
  const typed = wordsOf(name).join(" ");
  const named = findCmdlet(typed);
  const program = /^findstr$/i.test(typed) ? "grep" : typed.replaceAll("\\", "/");
  const own = (named && ofCmdlet(named, args)) ?? [program, ...args.flatMap(typedWords)].map(quoted).join(" ");
  const blocks = args.flatMap(({ value }) => (value?.type === "block" ? value.body : []));
  return blocks.length > 0 ? `{ ${perhaps(blocks)}; ${own}; }` : own;
}

const statements = (nodes: Node[]) => nodes.map(respelt).join("; ") || ":";
const group = (nodes: Node[]) => `{ ${statements(nodes)}; }`;
/** The call's success must not vouch for what may not have run. */
const perhaps = (nodes: Node[]) => `if :; then ${statements(nodes)}; fi`;

function respelt(node: Node): string {
  switch (node.type) {
    case "command":
      return ofCommand(node);
    case "pipeline":
      return node.stages.map(respelt).join(" | ");
    case "chain":
      return [respelt(node.first), ...node.links.flatMap((link) => [link.operator, respelt(link.node)])].join(" ");
    case "redirected": {
      const redirects = node.redirects.map(
        ({ operator, target }) => `${operator.replace("*", "")} ${asPath(wordsOf(target)[0])}`,
      );
      return [respelt(node.inner), ...redirects].join(" ");
    }
    case "assignment":
      return /^(text|template|variable)$/.test(node.value.type) ? ":" : respelt(node.value);
    case "sequence":
    case "array":
      return group(node.body);
    case "maybe":
    case "test":
    case "loop":
      return perhaps(node.body);
    case "cast":
      return respelt(node.operand);
    case "member":
    case "index":
      return /^(sequence|array)$/.test(node.target.type) ? perhaps([node.target]) : ":";
    case "text":
    case "template":
    case "variable":
      return `echo ${quoted(wordsOf(node).join(" "))}`;
    default:
      return ":";
  }
}

/** Nothing if it cannot be parsed. Throws a RangeError if it nests too deeply. */
export function fromPowerShell(source: string): string | undefined {
  try {
    return statements(parsePowerShell(source).body);
  } catch (error) {
    if (error instanceof Unreadable) return undefined;
    throw error;
  }
}
