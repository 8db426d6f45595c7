import fc from "fast-check";

const AWKWARD_TEXT = [
  ...[
    "",
    " ",
    "\0",
    "a\0b",
    "\ud83d",
    "\u202e",
    "😀",
    "%",
    "_",
    "\\",
    "'",
    '"',
    "\r\n",
    "{}",
    "$1",
    "__proto__",
    "constructor",
  ],
  ...[
    "-1",
    "1e999",
    "NaN",
    "9007199254740993",
    "x".repeat(300),
    "語".repeat(3_000),
    "git push -f",
    "$(",
    "a/../b",
    "[",
  ],
  ...["0000-01-01T00:00:00Z", "9999-12-31T23:59:59-23:59", "2026-02-30T00:00:00Z", "2026-03-01T10:00:00+23:59"],
];
const awkwardText = fc.oneof({ arbitrary: fc.constantFrom(...AWKWARD_TEXT), weight: 3 }, fc.string({ unit: "binary" }));
const awkwardNumber = fc.constantFrom(0, 1, -1, 0.5, 2 ** 31 - 1, 2 ** 31, 2 ** 53 - 1, 1e300);

export const anything = fc.oneof(
  awkwardText,
  awkwardNumber,
  fc.dictionary(awkwardText, fc.oneof(awkwardText, awkwardNumber), { maxKeys: 3 }),
  fc.jsonValue({ maxDepth: 2 }),
);

const mostly = (usual, other, weight = 3) => fc.oneof({ arbitrary: usual, weight }, other);

/**
 * Values for a JSON Schema. They mostly fit it, and lean on `example`, since one that is refused at the door tests
 * nothing behind it.
 */
export function fromSchema(schema, components, example = undefined, depth = 0) {
  const inner = (each, known?) => fromSchema(each, components, known, depth + 1);
  if (depth > 8) return anything;
  if (schema.$ref) return inner(components[schema.$ref.split("/").at(-1)], example);
  const choices = schema.anyOf ?? schema.oneOf;
  if (choices) return fc.oneof(...choices.map((choice) => inner(choice, choice.type === "null" ? undefined : example)));
  if (schema.properties) {
    const fields = Object.entries(schema.properties).map(([name, each]) => {
      const value = mostly(inner(each, example?.[name]), anything, 30);
      const needed = schema.required?.includes(name) || example?.[name] !== undefined;
      return [name, needed ? value : mostly(fc.constant(undefined), value, 1)];
    });
    return fc.record(Object.fromEntries(fields));
  }
  const fitting = ofType(schema, inner);
  return example === undefined ? fitting : mostly(fc.constant(example), fitting);
}

function ofType(schema, inner) {
  if (schema.enum || "const" in schema) return fc.constantFrom(...(schema.enum ?? [schema.const]));
  if (schema.format === "date-time") return fc.constantFrom(...AWKWARD_TEXT.slice(-4), "2026-03-01T10:00:00Z");
  switch (schema.type) {
    case "string":
      return fc.oneof(fc.stringMatching(/^[a-c]{1,2}$/), awkwardText);
    case "integer":
    case "number":
      return fc.constantFrom(schema.minimum ?? 0, schema.maximum ?? 2 ** 31, 1, 2);
    case "boolean":
      return fc.boolean();
    case "null":
      return fc.constant(null);
    case "array":
      return fc.array(inner(schema.items ?? {}), { minLength: schema.minItems, maxLength: 3 });
    case "object":
      return fc.dictionary(awkwardText, inner(schema.additionalProperties || {}), { maxKeys: 3 });
    default:
      return anything;
  }
}

/** `example`, with some of its values, at any depth, dropped or replaced by anything. */
export function mutated(example) {
  const kept = Array.isArray(example)
    ? fc.tuple(...example.map(mutated))
    : example && typeof example === "object"
      ? fc.record(Object.fromEntries(Object.entries(example).map(([name, value]) => [name, mutated(value)])))
      : fc.constant(example);
  return mostly(kept, fc.option(anything, { nil: undefined }), 12);
}
