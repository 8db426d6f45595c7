export class Unreadable extends Error {}

const MAX_NESTING = 120;

export const VARIABLE = /\$(\{[^}`]+\}|[$^?]|[\p{L}\d_]+(:(?!:)[\p{L}\d_]+)?)/uy;
export const NUMBER = /(0x[\da-f]+|\d+(\.\d+)?(e[+-]?\d+)?|\.\d+)[dlu]?([kmgtp]b)?(?![\w\\])/iy;

const SPACE = /[ \t]+|`\r?\n|`[ \t]|#[^\r\n]*|<#[\s\S]*?#>/y;
const LINE_ENDS = /[\r\n]+/y;

/** PowerShell takes typographic quotes, dashes and spaces for the plain ones. Each replacement keeps its position. */
const plain = (source: string) =>
  source
    .replace(/[\u2018-\u201b]/g, "'")
    .replace(/[\u201c-\u201e]/g, '"')
    .replace(/[\u2013-\u2015]/g, "-")
    .replace(/[\v\f\u0085\p{Z}]/gu, " ");

/** A place in a script. PowerShell splits text differently in commands and in expressions, so there is no token stream. */
export class Scanner {
  readonly source: string;
  at = 0;
  #nesting = 0;

  constructor(source: string) {
    this.source = plain(source);
  }

  get isAtEnd(): boolean {
    return this.at >= this.source.length;
  }

  /** What comes next, if it matches. A pattern must be sticky. */
  sees(wanted: RegExp | string): string | undefined {
    if (typeof wanted === "string") return this.source.startsWith(wanted, this.at) ? wanted : undefined;
    wanted.lastIndex = this.at;
    return wanted.exec(this.source)?.[0];
  }

  take(wanted: RegExp | string): string | undefined {
    const found = this.sees(wanted);
    this.at += found?.length ?? 0;
    return found;
  }

  expect(wanted: RegExp | string): string {
    return this.take(wanted) ?? this.fail();
  }

  /** Passes over spaces and comments. */
  space(): this {
    while (this.take(SPACE));
    return this;
  }

  /** Passes over line ends too. */
  lines(): this {
    while (this.space().take(LINE_ENDS));
    return this;
  }

  /** Takes what is wanted from this line or a later one, and otherwise stays where it is. */
  takeAhead(wanted: RegExp | string): string | undefined {
    const from = this.at;
    const found = this.lines().take(wanted);
    if (found === undefined) this.at = from;
    return found;
  }

  nested<Result>(read: () => Result): Result {
    if (++this.#nesting > MAX_NESTING) throw new RangeError("The script nests too deeply.");
    const result = read();
    this.#nesting--;
    return result;
  }

  fail(): never {
    const next = this.source.slice(this.at, this.at + 20).split(/[\r\n]/)[0];
    throw new Unreadable(next ? `unexpected ${next}` : "it ends too soon");
  }
}
