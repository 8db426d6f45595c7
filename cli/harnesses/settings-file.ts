// Reads and edits a harness's settings file. An edit changes only its own lines, so comments and layout stay.
import { existsSync, mkdirSync, readFileSync, rmSync } from "node:fs";
import { dirname } from "node:path";
import {
  applyEdits,
  createScanner,
  findNodeAtLocation,
  format,
  type JSONPath,
  type Node,
  type ParseError,
  parse,
  parseTree,
  printParseErrorCode,
} from "jsonc-parser";
import { writeAtomically } from "@/cli/files";
import { messageOf } from "@/cli/output";
import { decodeText } from "@/lib/formats/decode";
import { isJsonObject, type JsonObject } from "@/lib/text/json";

const LENIENT = { allowTrailingComma: true, allowEmptyContent: true };

function valuesIn(text: string): JsonObject {
  const errors: ParseError[] = [];
  const values = parse(text, errors, LENIENT) ?? {};
  const [fault] = errors;
  if (fault) {
    const words = printParseErrorCode(fault.error).replace(/\B[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);
    throw new Error(`${words} at line ${text.slice(0, fault.offset).split("\n").length}.`);
  }
  if (!isJsonObject(values)) throw new Error("It is not a JSON object.");
  return values;
}

export class SettingsFile {
  readonly #usesCrLf: boolean = false;
  #text = "{}\n";

  constructor(readonly path: string) {
    if (!existsSync(path)) return;
    try {
      const bytes = readFileSync(path);
      const text = decodeText(bytes);
      valuesIn(text);
      this.#usesCrLf = bytes.includes("\r\n");
      this.#text = parseTree(text, [], LENIENT) ? text : `${text.trimEnd()}\n{}\n`.trimStart();
    } catch (error) {
      throw this.unreadable(messageOf(error));
    }
  }

  unreadable(cause: string): Error {
    return new Error(`Cannot read ${this.path}, which was left as it is. ${cause}`);
  }

  get values(): JsonObject {
    return valuesIn(this.#text);
  }

  /** Whether it has neither comments nor a comma before a closing bracket. */
  get isPlainJson(): boolean {
    const errors: ParseError[] = [];
    parse(this.#text, errors, { disallowComments: true });
    return errors.length === 0;
  }

  /** Adds a field to the object at `path`, or with no name an item to the list there. */
  append(path: JSONPath, value: unknown, name?: string): void {
    const parent = this.#nodeAt(path);
    const last = parent.children?.at(-1);
    const content = `${name === undefined ? "" : `${JSON.stringify(name)}: `}${JSON.stringify(value)}`;
    const close = endOf(parent) - 1;
    // The new lines go below any comment on the last item, and the comma goes before that comment.
    const offset = this.#text.slice(0, close).trimEnd().length;
    const comma = last && this.#commaAfter(last) === undefined ? "," : "";
    const split = last ? endOf(last) : offset;
    const closing = this.#text.slice(offset, close).includes("\n") ? "" : "\n";
    const before = `${this.#text.slice(0, split)}${comma}${this.#text.slice(split, offset)}\n`;
    const text = `${before}${content}${closing}${this.#text.slice(offset)}`;

    const indent = /^[ \t]+(?=")/m.exec(this.#text)?.[0] ?? "  ";
    const layout = { insertSpaces: indent[0] === " ", tabSize: indent.length, eol: "\n" };
    const start = before.length - 1;
    const edits = format(text, undefined, layout).filter(
      (edit) => edit.offset >= start && edit.offset <= before.length + content.length,
    );
    this.#text = applyEdits(text, edits);
  }

  /** The library's own removal also takes the comments on either side. */
  remove(path: JSONPath): void {
    const value = this.#nodeAt(path);
    const node = value.parent?.type === "property" ? value.parent : value;
    const siblings = node.parent?.children ?? [];
    const previous = siblings[siblings.indexOf(node) - 1];
    const comma = this.#commaAfter(node) ?? (previous && this.#commaAfter(previous));
    const blanks = /(\n[ \t]*| *)$/.exec(this.#text.slice(0, node.offset))?.[0].length ?? 0;
    const endsItsLine = /^,?[ \t]*\n/.test(this.#text.slice(endOf(node)));
    const start = endsItsLine ? node.offset - blanks : node.offset;
    const cuts = [{ offset: start, length: endOf(node) - start, content: "" }];
    this.#text = applyEdits(
      this.#text,
      comma === undefined ? cuts : [...cuts, { offset: comma, length: 1, content: "" }],
    );
  }

  /** A file with nothing left in it is deleted. */
  save(): void {
    if (/^\s*\{\s*\}\s*$/.test(this.#text)) {
      rmSync(this.path, { force: true });
      return;
    }
    mkdirSync(dirname(this.path), { recursive: true });
    writeAtomically(this.path, this.#usesCrLf ? this.#text.replaceAll("\n", "\r\n") : this.#text);
  }

  #nodeAt(path: JSONPath): Node {
    const root = parseTree(this.#text, [], LENIENT);
    const node = root && findNodeAtLocation(root, path);
    // Readers take the last of two fields with one name, and an edit would go to the first.
    const isAmbiguous = (at: Node | undefined): boolean => at !== undefined && (hasTwin(at) || isAmbiguous(at.parent));
    if (!node || isAmbiguous(node)) throw this.unreadable(`It names "${path.join(".")}" twice.`);
    return node;
  }

  #commaAfter(node: Node): number | undefined {
    const scanner = createScanner(this.#text, true);
    scanner.setPosition(endOf(node));
    scanner.scan();
    return this.#text[scanner.getTokenOffset()] === "," ? scanner.getTokenOffset() : undefined;
  }
}

const endOf = (node: Node): number => node.offset + node.length;

const hasTwin = (node: Node): boolean =>
  node.type === "property" &&
  (node.parent?.children ?? []).some(
    (other) => other !== node && other.children?.[0]?.value === node.children?.[0]?.value,
  );
