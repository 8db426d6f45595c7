import { HOLE, isResolved } from "@/lib/rules/calls/part";
import { findsNoSecret } from "@/lib/rules/calls/secret-names";
import { mentionsHoldpoint } from "@/lib/rules/calls/sensitive";
import type { Frame } from "@/lib/rules/shell/invocation";
import { copyState } from "@/lib/rules/shell/state";
import { bind, type Given, plainArguments } from "./bind";
import { Call } from "./call";
import { ALSO_PROGRAMS, findCmdlet, type Named } from "./cmdlets";
import type { Session } from "./session";
import type { Block, Of } from "./syntax/tree";
import {
  ALL_VARIABLES,
  fromStream,
  known,
  nothing,
  textOf,
  together,
  toStream,
  unknown,
  type Value,
  wordsOf,
} from "./value";

function argumentsOf(session: Session, { args }: Of<"command">, frame: Frame): Given[] {
  return args.flatMap(({ parameter, value: node }): Given[] => {
    const value = node && session.evaluate(node, frame);
    if (value && node?.type === "list" && node.tight) return [{ parameter, value, isOneWord: true }];
    if (!value || node?.type !== "variable" || !node.splat) return [{ parameter, value }];
    if (value.table) return [...value.table].map(([key, entry]) => ({ parameter: key, value: entry }));
    return wordsOf(value).map((word) => (isResolved(word) ? { value: known(word) } : { parameter: word }));
  });
}

function typedWords(args: Given[]): string[] {
  return args.flatMap(({ parameter, value, isOneWord }) => {
    // A script block has been read by itself.
    const words = !value ? [] : value.blocks?.length ? ["{}"] : isOneWord ? [wordsOf(value).join(",")] : wordsOf(value);
    if (parameter === undefined) return words;
    return isResolved(parameter) ? `-${parameter}${value ? `:${words.join(",")}` : ""}` : parameter;
  });
}

function meansProgram(typed: string, { cmdlet }: Named, args: Given[]): boolean {
  if (!ALSO_PROGRAMS.test(typed)) return false;
  const words = typedWords(args);
  if (/^(curl|wget)$/i.test(typed)) return !words.some((word) => /^-(uri|me|outf|bod|useb|head|inf|conte)/i.test(word));
  if (!cmdlet.parameters) return words.some((word) => /^-(-|\w$)/.test(word));
  return words.some((word) => word.startsWith("--")) || bind(cmdlet.parameters, args).strays.length > 0;
}

export function runCommand(session: Session, node: Of<"command">, frame: Frame, input: Value | undefined): Value {
  const called = session.evaluate(node.name, frame);
  const args = argumentsOf(session, node, frame);
  const typed = textOf(called);
  const own = session.functions.get(typed.toLowerCase());
  const blocks = called.blocks?.length ? called.blocks : own && [own];
  const named = findCmdlet(typed);
  if (!blocks && named && !meansProgram(typed, named, args))
    return runCmdlet(session, named, typed, args, frame, input);
  for (const { value } of args) if (value) session.show(session.runBlocks(value, undefined, frame), frame);
  if (!blocks) return runProgram(session, typed, args, frame, input);

  const run = (scope: Frame) => together(blocks.map((block) => runBlock(session, block, args, scope, input)));
  const output = node.dotSourced ? run(frame) : session.maybe(frame, run);
  // The function may have been defined in a branch that did not run.
  if (own && named) runCmdlet(session, named, typed, args, frame, input);
  else if (own && session.walk.findProgram(typed)) runProgram(session, typed, args, frame, input);
  return output;
}

function runBlock(session: Session, block: Block, args: Given[], frame: Frame, input: Value | undefined): Value {
  const parameters = block.parameters.map(({ name, isSwitch }) => `${name}${isSwitch ? "" : "@"}`).join(" ");
  const { values, strays } = bind(parameters, args);
  session.variables.set("args", unknown("$args", ...args.map(({ value }) => value)), frame.state);
  if (input) for (const name of ["_", "input"]) session.variables.set(name, unknown("$_", input), frame.state);
  return session.run(block, frame, strays.length > 0 || input ? undefined : values);
}

const PASSES_ON = /^(findstr|e?grep|rg|sort|head|tail|more|cat|tee|cut|awk|sed|jq|base64)(\.exe)?$/i;

function runProgram(session: Session, typed: string, args: Given[], frame: Frame, input: Value | undefined): Value {
  const words = typedWords(args);
  const name = typed.replaceAll("\\", "/");
  // A program cannot move the shell, or set its variables.
  const apart = { ...frame, state: copyState(frame.state), stdin: input && toStream(input) };
  const output = fromStream(session.walk.command([name, ...words], apart), `$(${typed})`);
  const patterns = words.filter((word) => !/^[-/]i$/i.test(word));
  const narrows =
    input?.secret === ALL_VARIABLES &&
    /grep|rg|findstr/i.test(name) &&
    findsNoSecret(patterns.join("|").replace(/^[-/].*/, "*"));
  const secret = PASSES_ON.test(name) && !narrows ? input?.secret : undefined;
  return { ...output, secret, downloaded: output.downloaded || input?.downloaded };
}

const SETS_VARIABLE = ["OutVariable", "ErrorVariable", "WarningVariable", "InformationVariable", "PipelineVariable"];

function runCmdlet(
  session: Session,
  { name, cmdlet }: Named,
  typed: string,
  args: Given[],
  frame: Frame,
  input: Value | undefined,
): Value {
  const binding = bind(cmdlet.parameters ?? "Rest@", args);
  const { values, strays } = binding;
  const asTyped = typedWords(args);
  // Project rules see the files that come through the pipe as if they had been named.
  const takesPaths = input && cmdlet.parameters?.startsWith("Path") && !values.has("Path");
  const shownBinding = takesPaths ? { ...binding, values: new Map([...values, ["Path", input]]) } : binding;
  const words = cmdlet.parameters ? plainArguments(shownBinding) : asTyped;
  session.walk.spend(words.length >> 3);
  session.walk.spendOnText(words.reduce((sum, word) => sum + word.length, 0));
  // Allow rules see only the first spelling, in which `-r` cannot hide a `-Recurse` from them.
  const cmd = session.invocation([ALSO_PROGRAMS.test(typed) ? typed : name, ...words], frame);
  const call = new Call(session, cmd, values, input);
  cmd.alsoSpelt([typed, ...asTyped]);
  if (cmd.typed !== name) cmd.alsoSpelt([name, ...words]);
  if (cmdlet.parameters) cmd.alsoSpelt([name, ...plainArguments(shownBinding, true)]);
  cmd.read();
  if (!/^(Write-|Select-String)/.test(name) && words.some((word) => mentionsHoldpoint(word, cmd.site)))
    cmd.risky("gate", "Reaches for Holdpoint itself, or its credentials");
  // After an argument that is not understood, there is no telling which is the target.
  if (cmdlet.parameters && strays.length > 0)
    cmd.risky("unresolved", `Gives ${name} an argument that Holdpoint cannot place: ${strays[0]}`);

  const ofBlocks = cmdlet.runsBlocks
    ? []
    : args.flatMap(({ value }) => (value ? session.runBlocks(value, input, frame) : []));
  const onlyTells =
    call.text("WhatIf") === "true" &&
    /^(Remove|Move|Copy|Rename|New|Set|Clear|Stop|Restart)-(Item|Content|Process|Service)$/.test(name);
  const output = onlyTells ? nothing() : (cmdlet.run(call) ?? unknown(`$(${name})`));
  for (const variable of SETS_VARIABLE.flatMap((each) => call.text(each) ?? [])) {
    if (variable.includes(HOLE)) session.variables.forgetAll(frame.state);
    else session.variables.set(variable.replace(/^\+/, ""), unknown(`$${variable}`, output), frame.state);
  }
  const computed = /^(Select-Object|Format-)/.test(name) ? ofBlocks.find(({ secret }) => secret) : undefined;
  return computed ? unknown("(a value)", output, computed) : output;
}
