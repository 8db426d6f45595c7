import {
  type AndOr,
  type Command,
  forEachChild,
  type Pipeline,
  parse,
  type Redirection,
  type SyntaxNode,
} from "unbash";
import { HOLE } from "@/lib/rules/calls/part";
import type { Site } from "@/lib/rules/calls/site";
import { type Expansion, expandValue, expandWord, joinParts } from "@/lib/rules/shell/expand";
import { assign, copyState, initialState, type ShellState } from "@/lib/rules/shell/state";
import { absolutePath } from "../places";
import { innerCommand } from "./inner-command";

/** How the commands around one decide whether it runs, and what becomes of its exit code and its output. */
type Flow = {
  /** If the call succeeded, this command ran and succeeded. */
  provenBySuccess: boolean;
  /** Its failure would fail the call. */
  canFailCall: boolean;
  /** It stands in a branch, or after `||`. */
  conditional: boolean;
  background: boolean;
  /** It runs only if that command succeeded, as after `&&`. */
  needs?: ShellCommand;
  /** The file that its output goes to. */
  stdout?: { path: string; append: boolean };
  /** The pipeline that it stands in: the commands of each stage, and which stage is its own. */
  pipe?: { stages: ShellCommand[][]; stage: number };
};

export type ShellCommand = Flow & {
  /** As typed, with what is known of variables filled in. */
  typed: string[];
  text: string;
  cwd: string;
  /** Its here-document. */
  stdin?: string;
};

type Shell = { state: ShellState; source: string; pipefail: boolean; errexit: boolean; depth: number };

const MAX_COMMANDS = 300;
const MAX_NESTED_SHELLS = 3;
const MAX_WORDS = 5_000;

const HIDDEN = { provenBySuccess: false, canFailCall: false };

/** The simple commands of a line of shell, or of an argument vector, in the order in which they run. Throws a RangeError if there is too much. */
export function flatten(line: string | string[], site: Site): ShellCommand[] {
  const found: ShellCommand[] = [];
  // A short command can ask for gigabytes, by doubling a variable.
  let room = 10_000 + 4 * String(line).length;

  function expansion(shell: Shell, flow: Flow): Expansion {
    return {
      state: shell.state,
      spendOnText(characters) {
        room -= characters;
        if (room < 0) throw new RangeError("The command expands to too much text.");
      },
      substitute(script) {
        if (script) sequence(script.commands, apart(shell), { ...flow, ...HIDDEN, stdout: undefined, pipe: undefined });
        return {};
      },
    };
  }

  const apart = (shell: Shell): Shell => ({ ...shell, state: copyState(shell.state) });

  // Each of these returns the command whose success is implied by the success of the whole.

  function sequence(nodes: readonly SyntaxNode[], shell: Shell, flow: Flow): ShellCommand | undefined {
    let last: ShellCommand | undefined;
    for (const [index, node] of nodes.entries()) {
      // `set -e` does not stop at a failure inside a list of `&&`.
      const stops = shell.errexit && !(node.type === "Statement" && node.command.type === "AndOr");
      last = visit(node, shell, index === nodes.length - 1 || stops ? flow : { ...flow, ...HIDDEN });
    }
    return last;
  }

  function andOr({ commands, operators }: AndOr, shell: Shell, flow: Flow): ShellCommand | undefined {
    const lastOr = operators.lastIndexOf("||");
    const final = commands.at(-1);
    const onlyExits =
      operators.indexOf("||") === commands.length - 2 &&
      /^exit( [1-9]| \$\?|$)/.test(shell.source.slice(final?.pos, final?.end));
    let { needs } = flow;
    for (const [index, node] of commands.entries()) {
      const afterOr = operators[index - 1] === "||";
      const own: Flow = { ...flow, needs: afterOr ? flow.needs : needs, conditional: flow.conditional || afterOr };
      if (afterOr) own.provenBySuccess = false;
      if (index <= lastOr && !onlyExits) Object.assign(own, HIDDEN);
      const last = visit(node, shell, own);
      needs = afterOr ? flow.needs : (last ?? needs);
    }
    return needs;
  }

  function pipeline({ commands, prefixes }: Pipeline, shell: Shell, outer: Flow): ShellCommand | undefined {
    const negated = prefixes.some(({ type }) => type === "Negation");
    const flow = negated ? { ...outer, ...HIDDEN } : outer;
    const stages: ShellCommand[][] = [];
    let last: ShellCommand | undefined;
    for (const [stage, node] of commands.entries()) {
      const from = found.length;
      const isLast = stage === commands.length - 1;
      const own = {
        ...flow,
        ...(!isLast && { pipe: { stages, stage }, stdout: undefined, ...(!shell.pipefail && HIDDEN) }),
      };
      last = visit(node, apart(shell), { ...own, pipe: own.pipe ?? { stages, stage } });
      stages.push(found.slice(from));
    }
    return negated ? undefined : last;
  }

  function redirect(redirects: readonly Redirection[], shell: Shell, flow: Flow): Flow & { stdin?: string } {
    const result: Flow & { stdin?: string } = { ...flow };
    const values = expansion(shell, flow);
    for (const each of redirects) {
      if (each.type === "HereDoc") {
        result.stdin = each.body.parts ? joinParts(each.body.parts, values) : each.body.text;
        continue;
      }
      const target = each.target ? expandValue(each.target, values) : HOLE;
      const ofStdout = !each.descriptor || (each.descriptor.type === "FileDescriptor" && each.descriptor.value === 1);
      if (each.type === "HereString") result.stdin = `${target}\n`;
      else if (ofStdout && /^&?>[>|]?$/.test(each.operator))
        result.stdout = { path: absolutePath(target, cwdOf(shell), site), append: each.operator.endsWith(">>") };
    }
    return result;
  }

  const cwdOf = ({ state }: Shell) => state.cwds[0] ?? HOLE;

  function simple(node: Command, shell: Shell, flow: Flow): ShellCommand | undefined {
    const values = expansion(shell, flow);
    const words = [node.name ?? [], node.args]
      .flat()
      .flatMap((word) => (word.type === "Word" ? expandWord(word, values) : []));
    for (const item of [...node.prefix, ...node.args]) {
      if (item.type !== "Assignment") continue;
      const value = item.value.type === "Word" ? expandValue(item.value, values) : undefined;
      if (words.length === 0 || words[0] === "export") assign(shell.state, item.name, value);
    }
    const [name, ...args] = words;
    if (name === "cd" || name === "pushd" || name === "popd") {
      const target = args.at(-1) ?? (name === "cd" ? "~" : "-");
      shell.state.cwds = [target === "-" ? site.cwd : absolutePath(target, cwdOf(shell), site)];
    } else if (name === "set") {
      const on = !args[0]?.startsWith("+");
      if (args.includes("pipefail")) shell.pipefail = on;
      if (args.some((arg) => /^[-+][a-df-z]*e|^errexit$/.test(arg))) shell.errexit = on;
    }
    const end = node.args.at(-1)?.end ?? node.name?.end ?? node.end;
    return run(words, shell, { ...redirect(node.redirects, shell, flow), text: shell.source.slice(node.pos, end) });
  }

  function run(words: string[], shell: Shell, flow: Flow & { text: string; stdin?: string }): ShellCommand | undefined {
    if (words.length > MAX_WORDS) throw new RangeError("The command has too many words.");
    const inner = innerCommand(words);
    if (typeof inner === "string" && shell.depth < MAX_NESTED_SHELLS) return script(inner, shell, flow);
    const command = { ...flow, typed: Array.isArray(inner) ? inner : words, cwd: cwdOf(shell) };
    if (found.push(command) > MAX_COMMANDS) throw new RangeError("The command has too many parts.");
    return command;
  }

  function script(source: string, outer: Shell, flow: Flow): ShellCommand | undefined {
    const shell = { ...apart(outer), source, pipefail: false, errexit: false, depth: outer.depth + 1 };
    return sequence(parse(source).commands, shell, flow);
  }

  function visit(node: SyntaxNode, shell: Shell, flow: Flow): ShellCommand | undefined {
    switch (node.type) {
      case "Statement":
        return visit(node.command, shell, node.background ? { ...flow, ...HIDDEN, background: true } : flow);
      case "CompoundList":
        return sequence(node.commands, shell, flow);
      case "BraceGroup":
        return visit(node.body, shell, flow);
      case "Subshell":
        return visit(node.body, apart(shell), flow);
      case "Redirected":
        return visit(node.command, shell, redirect(node.redirects, shell, flow));
      case "AndOr":
        return andOr(node, shell, flow);
      case "Pipeline":
        return pipeline(node, shell, flow);
      case "Command":
        return simple(node, shell, flow);
      case "Function":
        return undefined;
      default:
        return void forEachChild(node, (child) => void visit(child, shell, { ...flow, ...HIDDEN, conditional: true }));
    }
  }

  const state = initialState(site);
  // A check's exit code is often printed with `echo $?`, which must stay recognisable.
  state.variables.delete("?");
  const shell = { state, source: "", pipefail: false, errexit: false, depth: 0 };
  const flow = { provenBySuccess: true, canFailCall: true, conditional: false, background: false };
  if (typeof line === "string") script(line, shell, flow);
  else run(line, shell, { ...flow, text: line.join(" ") });
  return found;
}
