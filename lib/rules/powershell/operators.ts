import { isResolved } from "@/lib/rules/calls/part";
import { ALL_VARIABLES, known, MAX_ITEMS, someOf, textOf, together, unknown, type Value, wordsOf } from "./value";

type Spend = (characters: number) => void;

const lengthOf = (texts: string[]) => texts.reduce((sum, text) => sum + text.length, 0);

/** Texts joined end to end, as in "$folder\$name", for every value that each may have. */
export function concatenated(parts: Value[], spend: Spend): Value {
  let items = [""];
  for (const part of parts) {
    const endings = part.loose && part.items.length > 0 ? part.items : [part.items.join(" ")];
    if (items.length * endings.length > MAX_ITEMS) return unknown("(many values)", ...parts);
    spend(lengthOf(items) * (endings.length - 1) + lengthOf(endings) * items.length);
    items = items.flatMap((start) => endings.map((ending) => start + ending));
  }
  const loose = parts.some((part) => part.loose);
  return { ...unknown("", ...parts), items, loose, files: loose && parts.some((part) => part.files) };
}

function formatted(format: Value, values: Value, spend: Spend): Value {
  const words = wordsOf(values);
  const pieces = textOf(format)
    .split(/(\{\d+[^{}]*\})/)
    .map((piece, at) => {
      const word = at % 2 ? words[Number(piece.slice(1, -1))] : piece;
      return word === undefined ? unknown(piece) : known(word);
    });
  return { ...unknown("", format, values), items: concatenated(pieces, spend).items };
}

const isNumber = ({ items }: Value) => items.length === 1 && /^\d+$/.test(items[0] ?? "");
const COMPARES = /^-[ci]?(eq|ne|g[et]|l[et]|(not)?(like|match))$/;
const ANSWERS = /^(!|-not|-and|-or|-xor|-is(not)?|-[ci]?(not)?(contains|in))$/;

export function operate(operator: string, operands: Value[], spend: Spend): Value {
  const [left = known(), right, third] = operands;
  // On a list a comparison is a filter, and on one value it gives only a yes or a no.
  if (COMPARES.test(operator))
    return unknown("(a comparison)", left.secret === ALL_VARIABLES ? left : { ...left, secret: undefined });
  if (ANSWERS.test(operator)) return unknown("(a comparison)");
  if (operator === "?" && right && third) return someOf(together([right, third]));
  if (!right) return unknown("(a value)", left);
  if (operator === "??") return someOf(together([left, right]));
  if (operator === "-f") return formatted(left, right, spend);
  if (operator === "-join" && !left.loose && isResolved(textOf(right))) {
    spend(left.items.length * textOf(right).length + textOf(left).length);
    return { ...unknown("", left), items: [left.items.join(textOf(right))] };
  }
  if (operator !== "+" || isNumber(left) || left.table) return unknown("(a value)", left, right);
  if (left.isList || left.items.length === 0) return { ...together([left, right]), isList: left.isList };
  return left.items.length > 1 || left.files ? unknown("(a value)", left, right) : concatenated([left, right], spend);
}
