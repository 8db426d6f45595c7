import type { Frame } from "@/lib/rules/shell/invocation";
import { copyState, mergeState } from "@/lib/rules/shell/state";
import { assignTo, changeInPlace, KEEPS_VALUE } from "./assign";
import { guardedBy } from "./guards";
import { member } from "./members";
import { concatenated, operate } from "./operators";
import { redirected } from "./redirect";
import { runCommand } from "./run-command";
import type { Session } from "./session";
import type { Node, Of } from "./syntax/tree";
import { known, nothing, someOf, textOf, together, unknown, type Value } from "./value";

/** Classes all that a node does, and returns what is known of its output. `input` comes through a pipe. */
export function evaluate(session: Session, node: Node, frame: Frame, input?: Value): Value {
  return node.type === "text"
    ? known(node.value)
    : session.walk.nested(() => byType(session, node, session.at(node, frame), input));
}

function byType(session: Session, node: Node, frame: Frame, input: Value | undefined): Value {
  const { walk, variables } = session;
  const all = (nodes: Node[], where = frame) => nodes.map((each) => evaluate(session, each, where));
  const spend = (characters: number) => walk.spendOnText(characters);
  switch (node.type) {
    case "text":
      return known(node.value);
    case "type":
      return unknown(`[${node.name}]`);
    case "template":
      return concatenated(all(node.parts), spend);
    case "variable":
      if (/[\\/]/.test(node.name)) session.invocation(["Get-Content", node.name], frame).reads(node.name);
      return variables.get(node.name, frame.state);
    case "list":
      return { ...together(all(node.items)), isList: true };
    case "array":
      return { ...together(all(node.body)), isList: true };
    case "sequence":
      return together(all(node.body, { ...frame, isTested: false }));
    case "maybe":
      return someOf(session.maybe(guardedBy(session, node.when, frame), (branch) => together(all(node.body, branch))));
    case "test":
      all(node.body);
      return nothing();
    case "loop": {
      const body = (branch: Frame) => together(all(node.body, branch));
      const { each } = node;
      return each
        ? session.forEach(each.name, evaluate(session, each.of, frame), frame, body)
        : session.loop(frame, body);
    }
    case "table": {
      const entries = node.entries.map((entry) => all(entry) as [Value, Value]);
      const table = new Map(entries.map(([key, value]) => [textOf(key), value]));
      return { ...unknown("(a table)", ...table.values()), table };
    }
    case "block":
      session.define(node, frame);
      return { ...unknown("(a script block)"), blocks: [node] };
    case "function":
      session.define(node.block, frame);
      session.functions.set(node.name.toLowerCase(), node.block);
      return nothing();
    case "cast": {
      const value = evaluate(session, node.operand, frame);
      if (node.name === "ref") changeInPlace(session, node.operand, frame);
      if (node.name === "void") return nothing();
      if (/^bool/.test(node.name)) return unknown();
      if (node.name === "string" && value.items.length > 1) return concatenated([value], spend);
      return KEEPS_VALUE.test(node.name) ? value : unknown("(a value)", value);
    }
    case "member":
      return member(session, node, frame);
    case "index":
      return itemOf(evaluate(session, node.target, frame), evaluate(session, node.index, frame));
    case "operation": {
      const operands = all(node.operands);
      const [first] = node.operands;
      if (/match$/.test(node.operator)) variables.set("matches", unknown("$Matches", operands[0]), frame.state);
      if (!/^(\+\+|--)$/.test(node.operator) || !first) return operate(node.operator, operands, spend);
      assignTo(session, first, unknown(), frame);
      return nothing();
    }
    case "assignment": {
      const value = evaluate(session, node.value, frame);
      const operator = node.operator.slice(0, -1);
      const whole = operator ? operate(operator, [evaluate(session, node.target, frame), value], spend) : value;
      assignTo(session, node.target, whole, frame);
      return nothing();
    }
    case "command":
      return runCommand(session, node, frame, input);
    case "redirected":
      return redirected(session, node, frame, input);
    case "chain":
      return chain(session, node, frame);
    case "pipeline": {
      const start = walk.commandCount;
      const piped = (fed: Value | undefined, stage: Node) => evaluate(session, stage, walk.fed(frame, start), fed);
      return node.stages.reduce(piped, undefined) ?? nothing();
    }
  }
}

function itemOf(target: Value, index: Value): Value {
  const entry = target.table?.get(textOf(index));
  if (entry) return entry;
  // An index into a text gives a character.
  if (target.table || !(target.isList || target.files)) return unknown("(an item)", target);
  return { ...someOf(target), isList: false };
}

function chain(session: Session, { first, links }: Of<"chain">, frame: Frame): Value {
  const runs: Node[][] = [];
  for (const [index, { operator, node }] of links.entries()) {
    // In `a && cd b && c`, the last runs only after the `cd`.
    if (operator === "&&" && links[index - 1]?.operator === "&&") runs.at(-1)?.push(node);
    else runs.push([node]);
  }
  const before = copyState(frame.state);
  const output = evaluate(session, first, { ...frame, isTested: true });
  // What follows `||` runs when something before it failed, so perhaps without its effects.
  if (links.some(({ operator }) => operator === "||")) mergeState(frame.state, before);
  return together([output, ...runs.map((body) => evaluate(session, { type: "maybe", body }, frame))]);
}
