import { type Document, parseDocument, stringify, type Tags, visit } from "yaml";
import { isJsonObject, type JsonObject, parseExact, stringifyExact } from "@/lib/text/json";
import { lowerKeys, parseJsonText } from "./decode";

const JSON_NUMBER = /^-?(0|[1-9]\d*)(\.\d+)?([eE][+-]?\d+)?$/;

/** `1.10`, `01234` and a date stay as they were written. */
export function keepAsWritten(document: Document): void {
  visit(document, {
    Scalar(key, node) {
      const { value, source = "" } = node;
      if (typeof value === "number" || value instanceof Date)
        node.value = key !== "key" && JSON_NUMBER.test(source) ? parseExact(source) : source;
    },
  });
}

function parseYaml(text: string, version: "1.1" | "1.2"): unknown {
  const document = parseDocument(text, { version, merge: true, customTags: version === "1.1" ? asPyYaml : undefined });
  if (document.errors[0]) throw document.errors[0];
  keepAsWritten(document);
  return document.toJS();
}

/** PyYAML writes "y", "n" and "12e45" bare, since its own reader takes them for text. */
const asPyYaml = (tags: Tags): Tags =>
  tags.map((tag) =>
    typeof tag === "object" && tag.test && /:(bool|float)$/.test(tag.tag)
      ? { ...tag, test: new RegExp(`^(?![yYnN]$|[^.]*\\d[eE])${tag.test.source}`) }
      : tag,
  );

function parseEither(text: string, version: "1.1" | "1.2"): unknown {
  // Broken text that starts like JSON gets JSON's error, and is not read as YAML.
  if (/^\s*\{\s*["}]/.test(text)) return parseJsonText(text);
  try {
    // The value passes through JSON, which refuses a YAML alias that contains itself.
    return parseJsonText(stringifyExact(parseYaml(text, version) ?? null));
  } catch (error) {
    throw new Error(`It is neither JSON nor YAML: ${(error as Error).message.split("\n")[0]?.replace(/:$/, "")}.`);
  }
}

/** A JSON or YAML document of named fields. Their names are read in any letter case, and in camelCase. */
export function parseFields(text: string, version: "1.1" | "1.2" = "1.2"): JsonObject {
  const value = parseEither(text, version);
  if (!isJsonObject(value)) throw new Error("It holds no named fields.");
  const snake = Object.entries(value).map(([name, field]) => [name.replace(/(?<=[a-z])(?=[A-Z])/g, "_"), field]);
  return lowerKeys(Object.fromEntries(snake));
}

function escapeCharacter(character: string): string {
  const code = character.codePointAt(0) ?? 0;
  return code > 0xffff ? `\\U${code.toString(16).padStart(8, "0")}` : `\\u${code.toString(16).padStart(4, "0")}`;
}

/** For a YAML 1.1 reader in any locale: every string is quoted, so that "no" stays one, and is ASCII. */
export function writeYaml11(fields: object): string {
  const text = stringify(fields, {
    version: "1.1",
    defaultStringType: "QUOTE_DOUBLE",
    defaultKeyType: "PLAIN",
    doubleQuotedAsJSON: true,
    lineWidth: 0,
    directives: false,
  });
  return text.replace(/(?<=[:-] )"[^\n]*/g, (quoted) => quoted.replace(/[^ -~]/gu, escapeCharacter));
}
