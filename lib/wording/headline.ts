import { withThousands } from "@/lib/text/decimal";
import { isExactNumber, isJsonObject, type JsonObject, parseExact, stringifyExact } from "@/lib/text/json";
import { maskTokens } from "@/lib/text/mask";
import { head, oneLine, plural } from "@/lib/text/plain";

const MAX_FIELDS = 12;
const MAX_VALUE = 60;

/** "orderId" and "order_id" as "order". */
const labelOf = (name: string) =>
  oneLine(name, 40)
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .replace(/[_-]+/g, " ")
    .toLowerCase()
    .replace(/ id(s?)$/, "$1");

function describeField(name: string, value: unknown): string | undefined {
  const label = labelOf(name);
  if (Array.isArray(value) && value.length === 1 && !Array.isArray(value[0])) return describeField(name, value[0]);
  if (Array.isArray(value))
    return label.endsWith("s") ? `${value.length} ${label}` : `${label} (${plural(value.length, "item")})`;
  if (value === null || value === undefined || value === "" || isJsonObject(value)) return undefined;
  const text = typeof value === "string" ? value : stringifyExact(value);
  // A title is masked before it is sent out, but masking would not know a secret that was relabelled or cut here.
  const named = `${head(name, 100)}: ${head(text, 1_000)}`;
  if (maskTokens(named) !== named) return undefined;
  const isAmount = /\b(amount|total|price)\b/.test(label) && (typeof value === "number" || isExactNumber(value));
  const shown = oneLine(isAmount ? withThousands(text) : text, MAX_VALUE);
  return label === "amount" ? shown : `${label} ${shown}`;
}

/** A business call in words, for a list: "refund · order A-3 · 4,800". Its card shows the arguments exactly. */
export const headlineOf = (tool: string, args: JsonObject): string =>
  oneLine([tool, describeArguments(args)].filter(Boolean).join(" · "));

/** A headline without its tool. */
export function describeArguments(args: JsonObject): string {
  const names = Object.keys(args);
  const fields = names.slice(0, MAX_FIELDS).flatMap((name) => describeField(name, args[name]) ?? []);
  return oneLine([...fields, ...(fields.length < names.length ? ["…"] : [])].join(" · "));
}

function readObject(json: string): JsonObject | undefined {
  try {
    const value = parseExact(json);
    return isJsonObject(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

/** The fields that are whole in an object's JSON that was cut short. */
function readStart(json: string): JsonObject | undefined {
  for (let end = json.lastIndexOf(',"'); end > 0; end = json.lastIndexOf(',"', end - 1)) {
    const fields = readObject(`${json.slice(0, end)}}`);
    if (fields) return fields;
  }
}

/** A call's summary in words, if it is the JSON of its arguments. Agents and stored data keep the JSON. */
export function summaryInWords(summary: string): string {
  if (!summary.startsWith('{"')) return summary;
  const isCut = summary.endsWith("…");
  const args = isCut ? readStart(summary) : readObject(summary);
  const words = args && describeArguments(args);
  if (!words || words === "…") return summary;
  return isCut && !words.endsWith("…") ? `${words} · …` : words;
}

/** The same for an effect, whose summary starts with its tool. */
export function effectInWords(summary: string): string {
  const [, tool, json] = /^(\S+) (\{".*)$/.exec(summary) ?? [];
  const words = json && summaryInWords(json);
  return words === json ? summary : `${tool} · ${words}`;
}
