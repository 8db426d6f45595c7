import { type Command, forEachChild, type ParsedScript, parse, type Redirection, type SyntaxNode } from "unbash";
import { altering, isStream, reading, writing } from "@/lib/rules/calls/file-access";
import { type CommandRange, HOLE, type Part, risky, type SimpleCommand } from "@/lib/rules/calls/part";
import { locate, type Site, withWorktrees } from "@/lib/rules/calls/site";
import { readPowerShell } from "@/lib/rules/powershell/session";
import { type Expansion, expandValue, expandWord, joinParts, visitSubstitutions } from "./expand";
import { fileTestIn } from "./guards";
import { type Frame, Invocation, type Walk } from "./invocation";
import { findProgram } from "./programs";
import { runProgram } from "./run-program";
import { assign, copyState, initialState, mergeState, type ShellState, type Stream } from "./state";
import { finishesWithin } from "./time-limit";

// Past these, a command is not worth reading further: it goes to a person.
const MAX_LENGTH = 256 * 1024;
const MAX_WORD_LENGTH = 32 * 1024;
const MAX_STEPS = 10_000;
const MAX_DEPTH = 60;
const MAX_LOOP_VALUES = 12;
/** Steps cannot count what the parser does, and a few kilobytes of open brackets keep it busy for seconds. */
const MAX_MS = 500;

/** Setting a time limit costs more than reading such a command does. */
export const isShortAndFlat = (text: string) => text.length <= 500 && text.split(/[$({`]/).length <= 16;

/** A word that begins with another command's output. */
const SUBSTITUTED = new RegExp(`^${HOLE}([$<]\\(|\`)`);

type Language = "bash" | "powershell";

/** Output that is sent to a file never reaches the pipe. */
function outputOf({ redirects }: Command): Partial<Frame> {
  const last = redirects.findLast(
    ({ operator, descriptor }) =>
      operator.includes(">") && (!descriptor || (descriptor.type === "FileDescriptor" && descriptor.value === 1)),
  );
  return last?.type === "Redirect" ? { readers: undefined, isDiscarded: last.target?.value === "/dev/null" } : {};
}

class TooMuch extends Error {}

/** Every part of a shell command, or of an argument vector. A call with several commands gives each a `share` of its time. */
export function classShell(command: string | string[], site: Site, share = 1, language: Language = "bash"): Part[] {
  const text = [command].flat().join(" ");
  if (text.includes(HOLE)) return [risky("unparsable", "Holds a NUL character, which shells read in different ways")];
  let parts: Part[] = [];
  function read(): void {
    const walker = new Walker(site);
    const frame: Frame = { state: initialState(site), stdin: undefined };
    parts = walker.parts;
    if (typeof command !== "string") walker.command(command, frame);
    else if (language === "powershell") readPowerShell(walker, command, frame, true);
    else walker.script(command, frame, true);
  }
  try {
    if (isShortAndFlat(text)) read();
    else if (!finishesWithin(Math.ceil(MAX_MS * share), read)) throw new TooMuch();
  } catch (error) {
    if (!(error instanceof TooMuch || error instanceof RangeError)) throw error;
    parts.push(risky("unparsable", "Is too long or too deeply nested to be read with confidence"));
  }
  return parts;
}

class Walker implements Walk {
  readonly parts: Part[] = [];
  readonly files = new Map<string, Stream>();
  readonly findProgram = findProgram;
  readonly #functions = new Map<string, SyntaxNode>();
  commandCount = 0;
  #steps = 0;
  #depth = 0;
  #parsed = 0;
  /** Positions inside a quoted script mean nothing in the command, so its parts take the span of what ran it. */
  #ownPositions = true;

  constructor(public site: Site) {}

  spend(steps = 1): void {
    this.#steps += steps;
    if (this.#steps > MAX_STEPS) throw new TooMuch();
  }

  spendOnText(characters: number): void {
    this.spend(Math.floor(characters / 128));
  }

  nested<Result>(work: () => Result): Result {
    this.spend();
    if (++this.#depth > MAX_DEPTH) throw new TooMuch();
    const result = work();
    this.#depth--;
    return result;
  }

  spendOnSource(source: string): void {
    this.#parsed += source.length;
    if (source.length > MAX_LENGTH || this.#parsed > 2 * MAX_LENGTH) throw new TooMuch();
  }

  powerShell(source: string, frame: Frame): Stream {
    return readPowerShell(this, source, frame, false);
  }

  script(source: string, frame: Frame, isTop = false): Stream {
    this.spendOnSource(source);
    return this.#parsedScript(parse(source), frame, isTop);
  }

  #parsedScript(script: ParsedScript | undefined, frame: Frame, keepsPositions: boolean): Stream {
    if (!script || script.errors?.length) {
      this.parts.push({
        ...risky(
          "unparsable",
          `Cannot be read as a shell command: ${script?.errors?.[0]?.message ?? "it nests too deeply"}`,
        ),
        span: frame.span,
      });
    }
    const before = this.#ownPositions;
    this.#ownPositions &&= keepsPositions && script?.source === undefined;
    const output = script ? this.#sequence(script.commands, frame) : {};
    this.#ownPositions = before;
    return output;
  }

  record(words: string[], { state, fedBy = [] }: Frame): SimpleCommand {
    return { index: this.commandCount++, spellings: [words], cwds: state.cwds, fedBy };
  }

  /** The frame for a command that gets the output of those read since `from`. */
  fed(frame: Frame, from: number): Frame {
    const range: CommandRange = [from, this.commandCount];
    return { ...frame, fedBy: [...(frame.fedBy ?? []), range] };
  }

  command(words: string[], frame: Frame, command = this.record(words, frame)): Stream {
    // Long words count too, so that no chain of wrappers reads the same text without end.
    this.spend(words.length >> 3);
    this.spendOnText(words.reduce((sum, word) => sum + word.length, 0));
    if (words.some((word) => word.length > MAX_WORD_LENGTH)) throw new TooMuch();
    return this.nested(() => runProgram(new Invocation(this, command, frame, words)));
  }

  #sequence(nodes: readonly SyntaxNode[], frame: Frame): Stream {
    const untested = frame.isTested ? { ...frame, isTested: false } : frame;
    const outputs = nodes.map((node) => this.#node(node, untested));
    return outputs.length === 1 ? (outputs[0] ?? {}) : { downloaded: outputs.some((output) => output.downloaded) };
  }

  #apart(node: SyntaxNode, frame: Frame): Stream {
    return this.#node(node, { ...frame, state: copyState(frame.state) });
  }

  /** Walks what may or may not run. Returns whether that cost any knowledge. */
  #maybe(frame: Frame, work: (branch: Frame) => unknown): boolean {
    const state = copyState(frame.state);
    work({ ...frame, state });
    return mergeState(frame.state, state);
  }

  #expansion(frame: Frame): Expansion {
    return {
      state: frame.state,
      spendOnText: (characters) => this.spendOnText(characters),
      substitute: (script) =>
        this.#parsedScript(
          script,
          { ...frame, state: copyState(frame.state), readers: undefined, isDiscarded: false },
          true,
        ),
    };
  }

  #node(node: SyntaxNode, frame: Frame): Stream {
    return this.nested(() => this.#byType(node, frame) ?? {});
  }

  #byType(node: SyntaxNode, frame: Frame): Stream | undefined {
    switch (node.type) {
      case "Statement":
        return node.background ? this.#apart(node.command, frame) : this.#node(node.command, frame);
      case "CompoundList":
        return this.#sequence(node.commands, frame);
      case "BraceGroup":
        return this.#node(node.body, frame);
      case "Subshell":
        return this.#apart(node.body, frame);
      case "Command":
        return this.#simple(node, frame);
      case "Redirected":
        return this.#redirected(node.redirects, frame, (stdin) => this.#node(node.command, { ...frame, stdin }));
      case "Pipeline": {
        if (node.commands.length === 1) return this.#sequence(node.commands, frame);
        const start = this.commandCount;
        return node.commands.reduce<Stream | undefined>((stdin, command, index) => {
          const readers = () => [...node.commands.slice(index + 1), ...(frame.readers?.() ?? [])];
          const output = this.#apart(command, { ...this.fed(frame, start), stdin, readers, isDiscarded: false });
          return { ...output, downloaded: output.downloaded || stdin?.downloaded };
        }, frame.stdin);
      }
      case "AndOr":
        return void this.#andOr(node.commands, node.operators, frame);
      case "For":
      case "Select": {
        const values = node.wordlist?.flatMap((word) => expandWord(word, this.#expansion(frame))) ?? [];
        const known = values.length > 0 && values.length <= MAX_LOOP_VALUES;
        return void this.#loop(frame, (branch) => {
          for (const value of known ? values : [undefined]) {
            assign(branch.state, node.name.value, value);
            this.#node(node.body, branch);
          }
        });
      }
      case "While":
      case "ArithmeticFor":
        return void this.#loop(frame, (branch) => forEachChild(node, (child) => void this.#node(child, branch)));
      case "Function":
        // Read now, as the shell may outlive this command, and again at each call, with what is known there.
        this.#apart(node.body, frame);
        return void this.#functions.set(node.name.value, node.body);
      case "If":
        return void forEachChild(node, (child) => {
          const known = child === node.then || child === node.else;
          const guarded = known ? this.#after(node.clause, child === node.then, frame) : frame;
          this.#maybe(guarded, (branch) => this.#node(child, branch));
        });
      case "Elif":
      case "Case":
      case "CaseItem":
      case "Coproc":
        return void forEachChild(node, (child) => void this.#maybe(frame, (branch) => this.#node(child, branch)));
      default:
        return void visitSubstitutions(node, this.#expansion(frame));
    }
  }

  /** The frame for what runs only when a test has had this result, as in `[ -f .env ] || cp …`. */
  #after(test: SyntaxNode | undefined, result: boolean, frame: Frame): Frame {
    const found = fileTestIn(test);
    if (!found) return frame;
    const paths = frame.state.cwds.map((cwd) => locate(found.file, cwd, this.site.home));
    return found.whenAbsent === result ? { ...frame, absent: paths } : frame;
  }

  /** A later round sees what an earlier one changed, so the body is read until nothing more is lost. */
  #loop(outer: Frame, body: (branch: Frame) => void): void {
    const frame = { ...outer, repeats: true };
    while (this.#maybe(frame, body) && frame.state.cwds[0] !== HOLE);
    if (frame.state.cwds[0] === HOLE) this.#maybe(frame, body);
  }

  #andOr(commands: readonly SyntaxNode[], operators: readonly string[], frame: Frame): void {
    const [first, ...rest] = commands;
    const before = copyState(frame.state);
    const { site } = this;
    let from = this.parts.length;
    if (first) this.#node(first, { ...frame, isTested: true });
    let chain: ShellState = copyState(frame.state);
    for (const [index, command] of rest.entries()) {
      // A new worktree counts only for what runs once git has made it. Where git fails, the folder is someone else's.
      const previous = commands[index];
      const isGit = previous?.type === "Command" && previous.name?.value === "git" && operators[index - 1] !== "||";
      if (operators[index] === "||") this.site = site;
      else if (isGit)
        this.site = withWorktrees(
          this.site,
          this.parts
            .slice(from)
            .filter(({ redirect }) => !redirect)
            .slice(-1),
        );
      from = this.parts.length;
      // What follows `||` runs when something before it failed, so perhaps without its effects.
      if (operators[index] === "||") mergeState(chain, before);
      const next = {
        ...(index === 0 ? this.#after(first, operators[0] === "&&", frame) : frame),
        state: chain,
        isTested: frame.isTested || index < rest.length - 1,
      };
      if (operators[index] === "||") this.#maybe(next, (branch) => this.#node(command, branch));
      else this.#node(command, next);
      const exits = command.type === "Command" && /^(exit|return)$/.test(command.name?.value ?? "");
      if (exits) chain = copyState(frame.state);
      else mergeState(frame.state, chain);
    }
    this.site = site;
  }

  #simple(node: Command, outer: Frame): Stream {
    const frame = { ...outer, span: this.#ownPositions ? ([node.pos, node.end] as [number, number]) : outer.span };
    const expansion = this.#expansion(frame);
    const start = this.commandCount;
    const words = (node.name ? [node.name, ...node.args] : node.args).flatMap((word) => {
      if (word.type === "Word") return expandWord(word, expansion);
      if (word.value.type !== "Word" || word.append || word.index) visitSubstitutions(word, expansion);
      return `${word.name}=${word.value.type === "Word" && !word.append && !word.index ? expandValue(word.value, expansion) : HOLE}`;
    });
    // In `sh -c "$(curl …)"` and `sh <(curl …)` the output arrives as it would through a pipe.
    const firstOperand = words.find((word, index) => index > 0 && !word.startsWith("-"));
    const fed = SUBSTITUTED.test(firstOperand ?? "") ? this.fed(frame, start) : frame;
    const command = this.record(words, fed);

    const assignments = node.prefix.filter((item) => item.type === "Assignment");
    const state = words.length > 0 && assignments.length > 0 ? copyState(frame.state) : frame.state;
    for (const item of assignments) {
      const plain = item.value.type === "Word" && !item.append && !item.index ? item.value : undefined;
      if (!plain) visitSubstitutions(item, expansion);
      const value = plain ? expandValue(plain, this.#expansion({ ...frame, state })) : HOLE;
      new Invocation(this, this.record([item.name], frame), { ...frame, state }).set(item.name, value);
    }

    return this.#redirected(
      node.redirects,
      frame,
      (stdin) => {
        const body = this.#functions.get(words[0] ?? "");
        if (body) return this.#node(body, { ...fed, stdin });
        const output =
          words.length > 0 ? this.command(words, { ...fed, state, stdin, ...outputOf(node) }, command) : {};
        // `X=1 cd ..` still moves the shell.
        frame.state.cwds = state.cwds;
        return output;
      },
      command,
    );
  }

  #redirected(
    redirects: readonly Redirection[],
    frame: Frame,
    work: (stdin: Stream | undefined) => Stream,
    command = this.record([], frame),
  ): Stream {
    const ofCommand = { redirect: true, command };
    const expansion = this.#expansion(frame);
    const written: string[] = [];
    let { stdin } = frame;
    for (const redirect of redirects) {
      this.spend();
      const span = this.#ownPositions ? ([redirect.pos, redirect.end] as [number, number]) : frame.span;
      if (redirect.type === "HereDoc") {
        stdin = { text: redirect.body.parts ? joinParts(redirect.body.parts, expansion) : redirect.body.text };
        continue;
      }
      const target = redirect.target ? expandValue(redirect.target, expansion) : HOLE;
      if (redirect.type === "HereString") stdin = { text: target };
      else if (!(redirect.operator.endsWith("&") && /^(\d+-?|-)$/.test(target)) && !target.startsWith(`${HOLE}>(`)) {
        for (const path of frame.state.cwds.map((cwd) => locate(target, cwd, this.site.home))) {
          if (redirect.operator.startsWith("<")) {
            this.parts.push({ ...reading(path, this.site), ...ofCommand, span });
            stdin = this.files.get(path) ?? {};
          }
          if (redirect.operator.includes(">") && !isStream(path)) {
            const keeps = redirect.operator.endsWith(">>") || frame.absent?.includes(path);
            this.parts.push({ ...(keeps ? altering : writing)(path, this.site), ...ofCommand, span, incidental: true });
            written.push(path);
          }
        }
      }
    }
    const output = work(stdin);
    for (const path of written) {
      const earlier = this.files.get(path);
      const text = [earlier?.text, output.text].filter((each) => each !== undefined).join("\n") || undefined;
      // Each `cat <f >>f` doubles the file.
      if (text && text.length > 2 * MAX_LENGTH) throw new TooMuch();
      this.files.set(path, { text, downloaded: earlier?.downloaded || output.downloaded });
    }
    return redirects.some((redirect) => redirect.operator.includes(">") && !redirect.descriptor) ? {} : output;
  }
}
