import { HOLE } from "@/lib/rules/calls/part";
import { isWindows, type Site } from "@/lib/rules/calls/site";
import { Invocation } from "@/lib/rules/shell/invocation";
import type { Session } from "./session";
import { textOf, type Value } from "./value";

/** Says what a cmdlet does, and returns what is known of its output. */
export type Cmdlet = {
  /**
   * Its parameters. Those that may be given by position come first and end in `@`, others that take a value end in `=`,
   * and the rest are switches. Other names for one follow a `|`. Without a list, no argument has any bearing.
   */
  parameters?: string;
  /** It runs the script blocks that it is given itself. */
  runsBlocks?: boolean;
  run(call: Call): Value | undefined;
};

/** Keys hold a cmdlet's name, and then its aliases. */
export type Cmdlets = Record<string, Cmdlet>;

/** PowerShell takes a backslash for a slash on every system. */
export function asPath(path: string, site: Site): string {
  const plain = path.replace(/^(Microsoft\.PowerShell\.Core\\)?FileSystem::/i, "").replace(/^Temp:/i, "/tmp/");
  return isWindows(site) ? plain : plain.replaceAll("\\", "/");
}

/** One call of a cmdlet, with its arguments bound. */
export class Call {
  constructor(
    readonly session: Session,
    readonly cmd: Invocation,
    readonly values: Map<string, Value>,
    readonly input: Value | undefined,
  ) {}

  text(name: string): string | undefined {
    const value = this.values.get(name);
    return value && textOf(value);
  }

  /** Whether a switch may be on. */
  has(name: string): boolean {
    return this.values.has(name) && this.text(name) !== "false";
  }

  /** The paths in a parameter, or else those that come through the pipe. */
  paths(name = "Path", otherwise = this.input?.items ?? [`${HOLE}(no path)`]): string[] {
    return (this.values.get(name)?.items ?? otherwise).map((path) => asPath(path, this.cmd.site));
  }

  /** It does what this command does in Bash, so the same rules class it, and project rules about that one meet it. */
  actsAs(...words: string[]): void {
    const { walk, command, frame, output } = this.cmd;
    this.cmd.alsoSpelt(words);
    const same = new Invocation(walk, command, frame, words);
    same.output = output;
    walk.findProgram(same.name)?.(same);
  }
}
