import { HOLE, isResolved, type SimpleCommand } from "@/lib/rules/calls/part";
import { basesOf, isWithin, locate, type Site, shortPath } from "@/lib/rules/calls/site";
import { otherSpellings } from "@/lib/rules/windows-paths";
import { type Meaning, meaningOf, type Operand } from "./meaning";

/** `./build/` is `build`. `./*` stays, or it would stand for any text. */
export const plainPath = (word: string) => word.replace(/^(\.\/)+(?=[^*/])/, "").replace(/(?<=[^/])\/+$/, "");

/** One spelling of one of a call's commands. What rules ask of it is worked out when first needed, and only once. */
export class Spelling {
  readonly text: string;
  readonly resolved: boolean;
  #meaning?: Meaning;
  #typedMeaning?: Meaning;
  #names?: string[][];
  #places?: Map<string, number[]>;

  constructor(
    readonly words: string[],
    readonly cwds: SimpleCommand["cwds"],
    readonly site: Site,
  ) {
    this.text = words.join(" ");
    this.resolved = isResolved(this.text);
  }

  get meaning(): Meaning {
    this.#meaning ??= meaningOf(this.words);
    return this.#meaning;
  }

  get typedMeaning(): Meaning {
    this.#typedMeaning ??= meaningOf(this.words, "as typed");
    return this.#typedMeaning;
  }

  #paths(word: string): string[] {
    return this.cwds.map((cwd) => locate(word, cwd, this.site.home)).filter(isResolved);
  }

  /** Where a word leads, if it is a path, in each spelling that a rule may use. */
  located(word: string): string[] {
    return this.#paths(word).flatMap((path) => [path, ...otherSpellings(path)]);
  }

  /** A word as typed and, if it is a path, as it would be written in the workspace. */
  namesOfPath(word: string): string[] {
    const short = this.#paths(word).flatMap((path) => [
      ...basesOf(path, this.site).map((base) => path.slice(base.length + 1) || "."),
      ...(isWithin(path, this.site.workspace ?? HOLE) ? [] : [shortPath(path, this.site)]),
    ]);
    return [word, plainPath(word), ...short];
  }

  #mayBePath({ typed }: Operand): boolean {
    return this.meaning.dialect.subcommandWords === 0 || /^[.~/]/.test(typed);
  }

  /** For each operand, every name by which a rule may know it. */
  get names(): string[][] {
    this.#names ??= this.meaning.operands.map((operand) => {
      const { typed, target } = operand;
      const plain = this.#mayBePath(operand) ? this.namesOfPath(typed) : [typed, plainPath(typed)];
      // A value that only the shell will know goes by its source, such as `$TOKEN`.
      return [...new Set([...plain, target, target.replaceAll(HOLE, "")])];
    });
    return this.#names;
  }

  /** The positions of the operands that go by exactly this name. */
  placesOf(name: string): number[] {
    if (!this.#places) {
      this.#places = new Map();
      for (const [index, operand] of this.meaning.operands.entries()) {
        // Absolute paths are kept from wildcards, or `rm /*` would match every `rm`.
        const absolute = this.#mayBePath(operand) ? this.located(operand.typed) : [];
        for (const each of [...(this.names[index] ?? []), ...absolute]) {
          const places = this.#places.get(each);
          if (places) places.push(index);
          else this.#places.set(each, [index]);
        }
      }
    }
    return this.#places.get(name) ?? [];
  }
}
