import { type Fields, hasFields, mapFields } from "./values.ts";

type Schema = {
  $ref?: string;
  anyOf?: Schema[];
  type?: unknown;
  properties?: Record<string, Schema>;
  additionalProperties?: unknown;
  items?: Schema;
  default?: unknown;
};

/**
 * The input with the defaults that a JSON Schema declares, and without the fields that it forbids. The Agents SDK
 * would do both out of sight, since it keeps a tool's parser to itself. Nothing is validated here.
 */
export function conformTo(root: object, input: unknown): unknown {
  const resolve = (schema: Schema | undefined): Schema | undefined =>
    schema?.$ref
      ? (schema.$ref
          .split("/")
          .slice(1)
          .reduce((within: unknown, key) => Object(within)[key], root) ?? undefined)
      : schema;

  function conform(given: Schema | undefined, value: unknown): unknown {
    const { anyOf, properties, additionalProperties, items } = resolve(given) ?? {};
    // Of a union, only "this or null" says which schema a value is meant for.
    const choices = anyOf?.filter(({ type }) => type !== "null");
    if (choices?.length === 1) return conform(choices[0], value);
    if (Array.isArray(value)) return value.map((item) => conform(items, item));
    if (!properties || !hasFields(value)) return value;
    const kept = Object.entries(value).filter(
      ([key]) => additionalProperties !== false || Object.hasOwn(properties, key),
    );
    const defaults = Object.entries(properties)
      .map(([key, property]) => [key, property.default ?? resolve(property)?.default] as const)
      .filter(([key, fallback]) => fallback !== undefined && !Object.hasOwn(value, key));
    const fields: Fields = Object.fromEntries([...kept, ...defaults]);
    return mapFields(fields, (item, key) => conform(properties[key], item));
  }
  return conform(root, input);
}
