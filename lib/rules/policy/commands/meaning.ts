import { DIALECTS, type Dialect, type KnownOption, UNKNOWN_DIALECT, USUAL_MEANINGS, WRAPPERS } from "./dialects";

export type Option = {
  /** Its long name, where it has one. */
  name: string;
  typed: string;
  /** The name is only what that letter usually means. */
  guessed?: boolean;
  value?: string;
};

export type Operand = {
  typed: string;
  /** What it acts on. That is the word itself, but for a refspec it is the remote branch. */
  target: string;
  /** The option before it, if that is not known and so may take this word as its value. */
  after?: Option;
};

/** A simple command, or a rule's pattern for one, with its spelling taken out. */
export type Meaning = { program: string; dialect: Dialect; options: Option[]; operands: Operand[] };

function programOf(word: string): string {
  return word
    .slice(word.lastIndexOf("/") + 1)
    .toLowerCase()
    .replace(/\.(exe|cmd)$/, "")
    .replace(/^(python|pip)[\d.]+$/, "$1");
}

const CMDLET =
  /^(get|set|new|add|remove|clear|copy|move|rename|start|stop|restart|invoke|install|uninstall|publish|out)-[a-z]+$/;

/** Whether `npm i` stays so, as an allow rule needs it, or becomes `npm install`. */
type Subcommands = "as typed" | "by usual name";

export function meaningOf(words: readonly string[], subcommands: Subcommands = "by usual name"): Meaning {
  const program = programOf(words[0] ?? "");
  // A cmdlet's parameter is one word, in any case.
  const isCmdlet = CMDLET.test(program);
  const args = words.slice(1).map((arg) => (isCmdlet && /^-[a-z]{2,}$/i.test(arg) ? `-${arg.toLowerCase()}` : arg));
  if (program === "docker-compose") return meaningOf(["docker", "compose", ...args], subcommands);
  const wrapped = WRAPPERS.has(program) ? args.findIndex((arg) => DIALECTS.has(arg)) : -1;
  if (wrapped === -1) return new Reader(program, subcommands).read(args);

  const outer = new Reader(program, subcommands).read(args.slice(0, wrapped + 1));
  const inner = new Reader(args[wrapped] ?? "", subcommands).read(args.slice(wrapped + 1));
  const { targetsFrom } = inner.dialect;
  return {
    program,
    dialect: {
      ...inner.dialect,
      subcommandWords: 0,
      targetsFrom: targetsFrom === undefined ? undefined : targetsFrom + outer.operands.length,
    },
    options: [...outer.options, ...inner.options],
    operands: [...outer.operands, ...inner.operands],
  };
}

class Reader {
  #dialect: Dialect;
  /** The key of the dialect in use, such as "git push". */
  #subcommand: string;
  #pastSubcommand = false;
  readonly #options: Option[] = [];
  readonly #operands: Operand[] = [];

  constructor(
    readonly program: string,
    readonly subcommands: Subcommands,
  ) {
    this.#subcommand = program;
    this.#dialect = DIALECTS.get(program) ?? UNKNOWN_DIALECT;
  }

  read(args: readonly string[]): Meaning {
    let optionsEnded = false;
    let unknownOption: Option | undefined;
    let index = 0;
    const nextWord = () => args[index++];
    for (let arg = nextWord(); arg !== undefined; arg = nextWord()) {
      const after = unknownOption;
      unknownOption = undefined;
      if (optionsEnded || !/^-./.test(arg)) this.#operand(arg, after);
      // Other programs hand what follows to a script, for which `--force` is still an option.
      else if (arg === "--") optionsEnded = this.#dialect.style === "getopt";
      else unknownOption = this.#optionWord(arg, nextWord);
    }
    return { program: this.program, dialect: this.#dialect, options: this.#options, operands: this.#operands };
  }

  /** Returns the word's last option, if nobody knows whether that takes the next word. */
  #optionWord(word: string, nextWord: () => string | undefined): Option | undefined {
    const isLong = word.startsWith("--") || (word.length > 2 && this.#dialect.style === "words");
    if (isLong) {
      const [, name, value] = /^--?([^=]*)(?:=(.*))?$/s.exec(word) ?? [];
      return this.#option(`--${name}`, value, nextWord);
    }
    if (/^-\d+$/.test(word)) return void this.#options.push({ name: word, typed: word });

    let last: Option | undefined;
    const seen = new Set<string>();
    for (let at = 1; at < word.length; at++) {
      const letter = `-${word[at]}`;
      const known = this.#dialect.options.get(letter);
      const takesRest = known ? known.takesValue : /[^a-zA-Z]/.test(word[at + 1] ?? "a");
      if (takesRest) return this.#option(letter, word.slice(at + 1).replace(/^=/, "") || undefined, nextWord);
      if (!seen.has(letter)) last = this.#option(letter, undefined, nextWord);
      seen.add(letter);
    }
    return last;
  }

  #option(typed: string, attached: string | undefined, nextWord: () => string | undefined): Option | undefined {
    const known = this.#dialect.options.get(typed) ?? this.#abbreviated(typed);
    if (known) {
      const value = attached ?? (known.takesValue ? nextWord() : undefined);
      for (const name of known.means) this.#options.push({ name, typed, value });
      return undefined;
    }
    const usual = USUAL_MEANINGS.get(typed);
    const option = { name: usual ?? typed, typed, guessed: usual !== undefined, value: attached };
    this.#options.push(option);
    return attached === undefined ? option : undefined;
  }

  /** `--for` means every option that it may be short for. */
  #abbreviated(typed: string): KnownOption | undefined {
    if (this.#dialect.style !== "getopt" || !/^--./.test(typed)) return undefined;
    const candidates = [...this.#dialect.options].filter(([name]) => name.startsWith(typed)).map(([, known]) => known);
    if (candidates.length === 0) return undefined;
    return {
      means: candidates.flatMap(({ means }) => means),
      takesValue: candidates.every(({ takesValue }) => takesValue),
    };
  }

  #operand(word: string, after: Option | undefined): void {
    const operands = this.#operands;
    if (this.#subcommand === "git push") return void operands.push({ typed: word, target: this.#refspec(word), after });

    const synonym =
      this.subcommands === "by usual name" &&
      operands.length < 2 &&
      this.#dialect.synonyms.get([...operands.map(({ typed }) => typed), word].join(" "));
    if (synonym) operands.length = 0;
    const typed = synonym || word;
    // The subcommand is the first word that cannot be an option's value, or one before that.
    if (synonym || !this.#pastSubcommand) {
      const subcommand = `${synonym ? this.program : this.#subcommand} ${typed}`;
      const narrower = DIALECTS.get(subcommand);
      if (narrower) [this.#subcommand, this.#dialect] = [subcommand, narrower];
      this.#pastSubcommand = !narrower && after === undefined && typed !== "*";
    }
    operands.push({ typed, target: typed, after });
  }

  /** `+a:b` forces `b`, and `:b` deletes it. A remote's address also has a colon, but is no refspec. */
  #refspec(word: string): string {
    if (/^[^/:]+@[^/:]+:|:\/\//.test(word)) return word;
    const imply = (name: string) => this.#options.push({ name, typed: name });
    const refspec = word.replace(/^\+/, "");
    if (refspec !== word) imply("--force");
    if (refspec.startsWith(":")) imply("--delete");
    return refspec.slice(refspec.lastIndexOf(":") + 1).replace(/^(refs\/)?heads\//, "");
  }
}
