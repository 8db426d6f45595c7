import type { SyntaxNode } from "unbash";
import type { Hazard } from "@/lib/contract/calls";
import { altering, deleting, reading, writing } from "@/lib/rules/calls/file-access";
import {
  type CommandRange,
  forRulesOnly,
  HOLE,
  isResolved,
  type Part,
  risky,
  type Scope,
  type SimpleCommand,
  scopeOf,
} from "@/lib/rules/calls/part";
import { mentionsHoldpoint } from "@/lib/rules/calls/sensitive";
import { locate, type Site } from "@/lib/rules/calls/site";
import { Options } from "./options";
import { assign, copyState, type ShellState, type Stream } from "./state";

export type Frame = {
  state: ShellState;
  stdin: Stream | undefined;
  span?: [number, number];
  /** The later stages of the pipeline, which read this command's output in turn. */
  readers?: () => readonly SyntaxNode[];
  /** Its output goes to /dev/null. */
  isDiscarded?: boolean;
  /** What follows depends on its success, as after `&&`. */
  isTested?: boolean;
  /** It runs once for each of many things, as in a loop. */
  repeats?: boolean;
  /** Files that a test has just shown not to be there. */
  absent?: readonly string[];
  /** The earlier stages of each pipeline that this command stands in. */
  fedBy?: readonly CommandRange[];
  /** Set under `uv run` and its like, where a name that is not known is one of the project's own programs. */
  inProject?: boolean;
};

export type Walk = {
  site: Site;
  parts: Part[];
  /** Files that the command itself has written. */
  files: Map<string, Stream>;
  findProgram(name: string): Program | undefined;
  spend(steps?: number): void;
  /** Call it before building a text, since a short command can ask for gigabytes. */
  spendOnText(characters: number): void;
  script(source: string, frame: Frame): Stream;
  powerShell(source: string, frame: Frame): Stream;
  /** `command` is what project rules see, if that is not just these words. */
  command(words: string[], frame: Frame, command?: SimpleCommand): Stream;
  /** Call it before parsing a script. */
  spendOnSource(source: string): void;
  /** Does `work` one level deeper, if the limits allow it. */
  nested<Result>(work: () => Result): Result;
  /** Counts a command, for project rules. */
  record(words: string[], frame: Frame): SimpleCommand;
  commandCount: number;
  fed(frame: Frame, from: number): Frame;
};

/** Says what one program does with the given arguments, by calling the methods of its invocation. */
export type Program = (cmd: Invocation) => void;

/** Variables that send a command somewhere other than where its words say. */
const REDIRECTING = /^(GIT_|GH_|GITHUB_|SSH_|LD_|DYLD_|XDG_|(PATH|HOME|CDPATH|(HTTPS?|ALL)_PROXY)$)/i;

const HOLDS_A_COMMAND =
  /^(GIT_)?(SEQUENCE_)?(PAGER|EDITOR|VISUAL|SSH|SSH_COMMAND|ASKPASS|EXTERNAL_DIFF|PROMPT_COMMAND|BROWSER)$/;
const INJECTS_CODE = /^(LD_PRELOAD|DYLD_INSERT_LIBRARIES|BASH_ENV|GIT_CONFIG_(KEY_\d+|PARAMETERS))$/;

/** Further spellings count towards the limit on a command's size, as each is matched against every rule. */
const FREE_SPELLINGS = 4;

/** One simple command, with its arguments expanded as far as they can be known. */
export class Invocation {
  /** As it was typed, perhaps with a folder. */
  readonly typed: string;
  readonly name: string;
  readonly args: string[];
  output: Stream = {};

  constructor(
    readonly walk: Walk,
    readonly command: SimpleCommand,
    readonly frame: Frame,
    words = command.spellings[0] ?? [],
  ) {
    this.typed = words[0] ?? "";
    this.name = this.typed.slice(this.typed.lastIndexOf("/") + 1).replace(/\.(exe|cmd|bat)$/i, "");
    this.args = words.slice(1);
  }

  get site(): Site {
    return this.walk.site;
  }

  options(valued = ""): Options {
    return new Options(this.args, valued);
  }

  /** For a program whose own options end where a subcommand or another command begins. */
  leadingOptions(valued = ""): Options {
    return new Options(this.args, valued, { stopAtOperand: true });
  }

  /** So that a rule which denies `git push` also meets `git -C dir push`. */
  alsoSpelt(words: string[]): void {
    if (this.command.spellings.push(words) > FREE_SPELLINGS) this.walk.spend(words.length >> 3);
  }

  /** The same program with other arguments, and perhaps in another folder. */
  with(args: string[], folder?: string): Invocation {
    const state =
      folder === undefined ? this.frame.state : { ...copyState(this.frame.state), cwds: this.paths(folder) };
    const next = new Invocation(this.walk, this.command, { ...this.frame, state }, [this.typed, ...args]);
    next.output = this.output;
    return next;
  }

  /** Everywhere that a path may lead. */
  paths(path: string): string[] {
    return [...new Set(this.frame.state.cwds.map((cwd) => locate(path, cwd, this.site.home)))];
  }

  /** The folder, when there is no doubt of it. */
  get folder(): string | undefined {
    const [only, another] = this.frame.state.cwds;
    return another === undefined && only && isResolved(only) ? only : undefined;
  }

  add(part: Part): void {
    const redirected = part.scope && [...this.frame.state.assigned].some((name) => REDIRECTING.test(name));
    this.walk.spend();
    this.walk.parts.push({
      ...part,
      scope: redirected ? undefined : part.scope,
      span: this.frame.span,
      command: this.command,
    });
  }

  read(): void {
    this.add({ class: "read" });
  }

  check(): void {
    this.add({ class: "check" });
  }

  /** Changes something in the folder that it runs in, or in `folder`. */
  change(folder = "."): void {
    for (const path of this.paths(folder)) this.add(writing(path, this.site, true));
  }

  risky(hazard: Hazard, sentence: string, scope?: Scope): void {
    this.add(risky(hazard, sentence.replaceAll(HOLE, ""), scope));
  }

  reads(...paths: string[]): void {
    for (const path of paths.flatMap((each) => this.paths(each))) this.add(reading(path, this.site));
  }

  writes(...paths: string[]): void {
    for (const path of paths.flatMap((each) => this.paths(each)))
      this.add((this.frame.absent?.includes(path) ? altering : writing)(path, this.site));
  }

  /** Makes a file from a template, which loses nothing if the command or the agent's machine shows that it is new. */
  creates(file: string): void {
    for (const path of this.paths(file)) {
      const isNew = this.frame.absent?.includes(path) || this.site.absentFiles.includes(path);
      this.add({ ...(isNew ? altering : writing)(path, this.site), isFromTemplate: true });
    }
  }

  /** Changes files without losing what they hold. */
  alters(...paths: string[]): void {
    for (const path of paths.flatMap((each) => this.paths(each))) this.add(altering(path, this.site));
  }

  deletes(paths: string[], recursive: boolean): void {
    for (const path of paths.flatMap((each) => this.paths(each))) this.add(deleting(path, this.site, recursive));
    // `cd dist; rm -rf *` empties the project when there is no dist.
    const left = this.frame.state.folderLeft;
    const sweep = paths.find((path) => /^(\.\/)?\.?\*$/.test(path));
    if (left && sweep && deleting(locate(sweep, left, this.site.home), this.site, recursive).hazard)
      this.risky("delete", "Deletes everything in the wrong folder if the cd before it fails");
  }

  /** Notes what a file now holds, in case the same command goes on to run it. */
  fills(path: string, content: Stream): void {
    for (const each of this.paths(path)) this.walk.files.set(each, content);
  }

  set(name: string, value: string): void {
    if (name.startsWith("HOLDPOINT_") || mentionsHoldpoint(value, this.site))
      this.risky("gate", `Sets ${name}, which bears on Holdpoint itself`);
    if (INJECTS_CODE.test(name))
      this.risky("unresolved", `Sets ${name}, which makes other programs run code of its choosing`);
    if (HOLDS_A_COMMAND.test(name)) this.suspect(() => this.script(value));
    assign(this.frame.state, name, value.startsWith("~") ? this.paths(value)[0] : value);
  }

  /** Runs another program, as a wrapper does. */
  run(words: string[], frame: Partial<Frame> = {}): void {
    this.read();
    if (words.length > 0)
      Object.assign(
        this.output,
        this.walk.command(words, { ...this.frame, state: copyState(this.frame.state), ...frame }),
      );
  }

  /** Runs shell code. */
  script(source: string, frame: Partial<Frame> = {}): void {
    this.read();
    if (!isResolved(source)) this.risky("unresolved", "Runs code that cannot be known beforehand");
    else this.walk.script(source, { ...this.frame, state: copyState(this.frame.state), ...frame });
  }

  /** `named` is how much of the command a grant would name: the program, and its subcommand if it has one. */
  unknown(
    named = [
      this.typed,
      ...this.options()
        .operands.slice(0, 1)
        .filter((word) => /^[a-z][\w:-]*$/i.test(word)),
    ],
  ): void {
    const what = named.join(" ");
    const grantable = [...named, ...this.args].every(isResolved);
    const scope = grantable
      ? scopeOf(`Run ${what}, with arguments in which nothing is risky`, "program", ...named)
      : undefined;
    this.add({ class: "unknown", sentence: `Runs ${what.replaceAll(HOLE, "")}, which Holdpoint does not know`, scope });
  }

  /**
   * Counts only what is plainly risky among the parts that `work` finds: for arguments that may or may not be a command.
   * Where they are `likely` to be one, what cannot be resolved counts too, and project rules get to see all of it.
   */
  suspect(work: () => void, likely = false): void {
    const { parts } = this.walk;
    const from = parts.length;
    work();
    for (const part of parts.splice(from)) {
      const { hazard } = part;
      if (hazard && hazard !== "unparsable" && (likely || hazard !== "unresolved"))
        parts.push({ ...part, scope: undefined, guessed: true });
      else if (likely) parts.push(forRulesOnly(part));
    }
  }
}
