/** A command's arguments, sorted into options and operands. */
export class Options {
  readonly operands: string[] = [];
  /** The operands after `--`. */
  readonly literal: string[] = [];
  /** With `stopAtOperand`: the first operand and all that follows it. */
  readonly rest: string[] = [];
  readonly #given = new Map<string, string[]>();

  /** `valued` lists the options that take a value, as in "-o --output". */
  constructor(args: readonly string[], valued = "", { stopAtOperand = false } = {}) {
    const takesValue = (name: string) => ` ${valued} `.includes(` ${name} `);
    for (let index = 0; index < args.length; index++) {
      const arg = args[index] ?? "";
      if (arg === "--") {
        for (const list of stopAtOperand ? [this.rest] : [this.operands, this.literal])
          list.push(...args.slice(index + 1));
        break;
      }
      if (!arg.startsWith("-") || arg === "-") {
        if (stopAtOperand) {
          this.rest.push(...args.slice(index));
          break;
        }
        this.operands.push(arg);
      } else if (arg.startsWith("--") || takesValue(arg)) {
        const equals = arg.indexOf("=");
        if (equals === -1) this.#add(arg, takesValue(arg) ? args[++index] : undefined);
        else this.#add(arg.slice(0, equals), arg.slice(equals + 1));
      } else {
        for (let at = 1; at < Math.min(arg.length, 64); at++) {
          const name = `-${arg[at]}`;
          this.#add(name, takesValue(name) ? arg.slice(at + 1) || args[++index] : undefined);
          if (takesValue(name)) break;
        }
      }
    }
  }

  #add(name: string, value: string | undefined): void {
    const values = this.#given.get(name) ?? [];
    if (value !== undefined) values.push(value);
    this.#given.set(name, values);
  }

  get names(): string[] {
    return [...this.#given.keys()];
  }

  has(names: string): boolean {
    return names.split(" ").some((name) => this.#given.has(name));
  }

  /** Also true for an abbreviation, such as `--har`, which Git and GNU tools accept. */
  mayHave(names: string): boolean {
    return (
      this.has(names) ||
      this.names.some((given) => given.length > 3 && names.split(" ").some((name) => name.startsWith(given)))
    );
  }

  hasOnly(names: string): boolean {
    return this.names.every((name) => ` ${names} `.includes(` ${name} `));
  }

  values(names: string): string[] {
    return names.split(" ").flatMap((name) => this.#given.get(name) ?? []);
  }

  value(names: string): string | undefined {
    return this.values(names).at(-1);
  }
}
