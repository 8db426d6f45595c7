import { parse, stringify, type Tags } from "yaml";
import { isJsonObject, type JsonObject, parseExact, stringifyExact } from "@/lib/contract/json";
import { lowerKeys, parseJsonText } from "./decode";

const keepingDigits = (_key: unknown, value: unknown) =>
  typeof value === "bigint" ? parseExact(String(value)) : value instanceof Date ? value.toISOString() : value;

/** PyYAML writes "y", "n" and "12e45" bare, since its own reader takes them for text. */
const asPyYaml = (tags: Tags): Tags =>
  tags.map((tag) =>
    typeof tag === "object" && tag.test && /:(bool|float)$/.test(tag.tag)
      ? { ...tag, test: new RegExp(`^(?![yYnN]$|[^.]*\\d[eE])${tag.test.source}`) }
      : tag,
  );

function parseEither(text: string, version: "1.1" | "1.2"): unknown {
  // Text that starts like JSON and is broken should hear so, and not be guessed at as YAML.
  if (/^\s*\{\s*["}]/.test(text)) return parseJsonText(text);
  try {
    // Through JSON, which refuses an alias that holds itself.
    return parseJsonText(
      stringifyExact(
        parse(text, keepingDigits, {
          version,
          intAsBigInt: true,
          logLevel: "error",
          merge: true,
          customTags: version === "1.1" ? asPyYaml : undefined,
        }) ?? null,
      ),
    );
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
