import { HOLE, risky } from "@/lib/rules/calls/part";
import { type Frame, Invocation, type Walk } from "@/lib/rules/shell/invocation";
import { copyState, mergeState, type Stream } from "@/lib/rules/shell/state";
import { evaluate } from "./evaluate";
import { Unreadable } from "./syntax/scanner";
import { parsePowerShell } from "./syntax/statements";
import type { Block, Node } from "./syntax/tree";
import { ALL_VARIABLES, MAX_ITEMS, nothing, someOf, together, toStream, unknown, type Value } from "./value";
import { Variables } from "./variables";

const RECURSING = "(recursing)";

/** Classes a script, as a new PowerShell would run it. Only the call's own script has positions that a card can mark. */
export function readPowerShell(walk: Walk, source: string, frame: Frame, ownPositions: boolean): Stream {
  const session = new Session(walk, ownPositions);
  const block = session.parse(source, frame, ownPositions);
  if (!block) return {};
  session.declare(block, new Map(), frame);
  const outputs = block.body.map((node) => {
    const output = evaluate(session, node, frame);
    session.show(output, session.at(node, frame));
    return output;
  });
  session.readUncalled(frame);
  return toStream(together(outputs));
}

/** One run of PowerShell: its variables and functions. */
export class Session {
  readonly variables: Variables;
  readonly functions = new Map<string, Block>();
  /** Blocks that have been written and not yet run, with what was known there. */
  readonly #uncalled = new Map<Block, Frame>();
  readonly #running = new Set<Block>();
  /** Blocks from a quoted script, whose positions mean nothing in the call's command. */
  readonly #quoted = new Set<Block>();
  #ownPositions: boolean;

  constructor(
    readonly walk: Walk,
    ownPositions: boolean,
  ) {
    this.variables = new Variables(walk.site.home);
    this.#ownPositions = ownPositions;
  }

  parse(source: string, frame: Frame, ownPositions = false): Block | undefined {
    this.walk.spendOnSource(source);
    try {
      const block = parsePowerShell(source);
      if (!ownPositions) this.#quoted.add(block);
      return block;
    } catch (error) {
      if (!(error instanceof Unreadable)) throw error;
      const sentence = `Cannot be read as PowerShell: ${error.message}`;
      return void this.walk.parts.push({ ...risky("unparsable", sentence), span: frame.span });
    }
  }

  evaluate(node: Node, frame: Frame, input?: Value): Value {
    return evaluate(this, node, frame, input);
  }

  at({ span }: Node, frame: Frame): Frame {
    return this.#ownPositions && span ? { ...frame, span } : frame;
  }

  /** For a deed that is no command, such as a method's call. Project rules know it by `words`. */
  invocation(words: string[], frame: Frame): Invocation {
    return new Invocation(this.walk, this.walk.record(words, frame), frame);
  }

  /** The value reaches the agent, or a file. */
  show({ secret }: Value, frame: Frame): void {
    if (!secret) return;
    const sentence =
      secret === ALL_VARIABLES
        ? "Prints environment variables, which hold secrets"
        : `Prints the secret in $env:${secret}`;
    this.invocation(["Write-Output"], frame).risky(secret.startsWith("HOLDPOINT") ? "gate" : "secrets", sentence);
  }

  /** Reads what may or may not run, or runs in a scope of its own. */
  maybe(frame: Frame, work: (branch: Frame) => Value): Value {
    const state = copyState(frame.state);
    this.walk.spend(state.variables.size >> 6);
    const output = work({ ...frame, state });
    mergeState(frame.state, state);
    return output;
  }

  /** A later round sees what an earlier one changed, so the body is read until nothing more is lost. */
  loop(outer: Frame, body: (branch: Frame) => Value): Value {
    const { state } = outer;
    const knowledge = () => `${state.variables.size} ${state.cwds}`;
    for (;;) {
      const before = knowledge();
      const wasLost = state.cwds[0] === HOLE;
      const output = this.maybe({ ...outer, repeats: true }, body);
      if (wasLost) state.cwds = [HOLE];
      if (knowledge() === before) return someOf(output);
    }
  }

  /** Reads `body` with the variable set to each of the items in turn. */
  forEach(name: string, of: Value, frame: Frame, body: (branch: Frame) => Value): Value {
    const { items, files, loose } = of;
    const each: Value[] =
      items.length > 0 && items.length <= MAX_ITEMS
        ? [...new Set(items)].map((item) => ({ ...of, items: [item], isList: false, loose: files && loose }))
        : [unknown(`$${name}`, of)];
    const outer = this.variables.get("_", frame.state);
    const output = this.loop(frame, (branch) =>
      together(
        each.map((item) => {
          this.variables.set(name, item, branch.state);
          return body(branch);
        }),
      ),
    );
    if (name === "_") this.variables.set("_", outer, frame.state);
    return output;
  }

  define(block: Block, frame: Frame): void {
    if (!this.#ownPositions) this.#quoted.add(block);
    if (!this.#uncalled.has(block)) this.#uncalled.set(block, { ...frame, state: copyState(frame.state) });
  }

  /** Gives a block's parameters their values. Without `given`, they may be anything. */
  declare({ parameters }: Block, given: Map<string, Value> | undefined, frame: Frame): void {
    for (const { name, initial } of parameters) {
      const usual = initial && evaluate(this, initial, frame);
      this.variables.set(name, given && (given.get(name) ?? usual), frame.state);
    }
  }

  /** Runs a block in the scope of `frame`. */
  run(block: Block, frame: Frame, given?: Map<string, Value>): Value {
    this.#uncalled.delete(block);
    const isRecursive = this.#running.has(block);
    // A function that calls itself is read once more, with nothing known, which covers all further rounds.
    if (isRecursive && frame.state.assigned.has(RECURSING)) return unknown();
    if (isRecursive) {
      this.variables.forgetAll(frame.state);
      frame.state.assigned.add(RECURSING);
    }
    const before = this.#ownPositions;
    this.#ownPositions = !this.#quoted.has(block);
    this.#running.add(block);
    this.declare(block, isRecursive ? undefined : given, frame);
    const output = together(block.body.map((node) => evaluate(this, node, frame)));
    if (isRecursive) frame.state.assigned.delete(RECURSING);
    else this.#running.delete(block);
    this.#ownPositions = before;
    return output;
  }

  /** Runs each block that a value holds, also in its table, once for each item of `input`. */
  runBlocks({ blocks = [], table }: Value, input: Value | undefined, frame: Frame): Value {
    const all = [...blocks, ...[...(table?.values() ?? [])].flatMap((entry) => entry.blocks ?? [])];
    if (all.length === 0) return nothing();
    return this.forEach("_", input ?? unknown("$_"), frame, (branch) =>
      together(all.map((block) => this.run(block, branch))),
    );
  }

  /** The shell may outlive this command and run them later. */
  readUncalled(last: Frame): void {
    for (const [block, frame] of this.#uncalled) {
      mergeState(frame.state, last.state);
      this.show(this.run(block, frame), frame);
    }
  }
}
