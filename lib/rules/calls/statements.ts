import { isJsonObject } from "@/lib/text/json";
import { type Part, risky } from "./part";

// Statements that destroy stored data, wherever they turn up. Each must read as a whole statement, so that a sentence
// such as "Drop table support from the parser" is not one.

const NAME = String.raw`[\w."\x60[\]$\0{}%-]{1,200}`;
const END = String.raw`\s*(;|$|["'\x60),]|\b(cascade|restrict|restart|with|sync|on cluster)\b)`;
const STORES = "table|database|schema|keyspace|collection|measurement|materialized view|view|index|user|role|owned by";

const STATEMENTS: [deed: string, source: string][] = [
  ["drops part of a database", String.raw`drop\s+(${STORES})\s+(if\s+exists\s+)?${NAME}${END}`],
  ["drops part of a table", String.raw`alter\s+table\s+(\S{1,200}\s+){1,3}(drop|delete)\s`],
  ["replaces a table", String.raw`create\s+or\s+replace\s+table\s`],
  ["empties a table", String.raw`truncate\s+(table\s+)?(only\s+|if\s+exists\s+)?${NAME}${END}`],
  ["deletes rows", String.raw`delete\s+from\s+${NAME}(${END}|(\s+\w+){0,2}\s+(where|using|returning|limit)\b)`],
  ["overwrites rows", String.raw`update\s+${NAME}(\s+\w+){0,2}\s+set\s+${NAME}\s*=`],
  ["empties a database", `flush(all|db)${END}`],
];

/** Where a statement can begin: at the start, or after another one, a comment, a quote or a bracket. */
const START = String.raw`(^|[;("'\x60=)]|\*/)[ \t]{0,40}`;

const DESTRUCTIVE: [deed: string, pattern: RegExp][] = [
  ...STATEMENTS.map(([deed, source]): [string, RegExp] => [deed, new RegExp(START + source, "im")]),
  ["deletes records", /\bdetach\s+delete\b|\.(deleteMany|delete_many|dropDatabase)\(|\bdb\.\w+\.(drop|remove)\(/i],
  ["deletes records", /\bmutation\b[^{]{0,200}\{\s*(delete_?(all|many)|purge|truncate|wipe|reset_?(db|database|all))/i],
];

const MAY_DESTROY = /drop|delete|truncate|update|replace|flush|remove|mutation/i;

/** What the first destructive statement in a text does, in words that follow "a statement that". */
export function destructiveDeed(text: string): string | undefined {
  if (!MAY_DESTROY.test(text)) return undefined;
  // Inside JSON or code, a statement's line breaks are escaped.
  const plain = text.replace(/\\[nrt]/g, "\n").replaceAll('\\"', '"');
  return DESTRUCTIVE.find(([, pattern]) => pattern.test(plain))?.[0];
}

/** A query may quote a statement as a value, as in `where text = 'drop table a'`. */
const withoutValues = (sql: string) =>
  /^\s*(select|show)\b/i.test(sql) && !sql.includes("\\") ? sql.replace(/'[^']*'/g, "''") : sql;

export function sendingStatements(texts: readonly string[]): Part[] {
  const deeds = new Set(texts.flatMap((text) => destructiveDeed(withoutValues(text)) ?? []));
  return [...deeds].map((deed) => risky("database", `Sends a statement that ${deed}`));
}

const STATEMENT_FIELD = /(sql|query|queries|statements?|stmt|cypher|cql|ddl|migration)(_?(text|string))?$|^q$/i;
const MAX_DEPTH = 4;

/** The texts among a tool's arguments that are named as statements. */
export function statementsIn(value: unknown, isNamed = false, depth = 0): string[] {
  if (typeof value === "string") return isNamed ? [value] : [];
  if (depth > MAX_DEPTH) return [];
  if (Array.isArray(value)) return value.flatMap((item) => statementsIn(item, isNamed, depth + 1));
  if (!isJsonObject(value)) return [];
  return Object.keys(value).flatMap((field) => statementsIn(value[field], STATEMENT_FIELD.test(field), depth + 1));
}
