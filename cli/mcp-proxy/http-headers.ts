import { validateHeaderName, validateHeaderValue } from "node:http";
import { UsageError } from "@/cli/output";
import { fieldsOf, isExactNumber, stringifyExact } from "@/lib/text/json";
import { type Message, versionInRequest } from "./messages";

export type HeaderValues = Record<string, string>;

/** Reads `--header`. A variable keeps a secret out of the list of processes, and no error repeats a value. */
export function readHeaders(given: string[], environment: Record<string, string | undefined>): HeaderValues {
  function fillIn(_reference: string, braced: string | undefined, bare: string): string {
    const value = environment[braced ?? bare];
    if (!value) throw new UsageError(`A --header uses the variable ${braced ?? bare}, which is not set.`);
    return value;
  }
  return Object.fromEntries(
    given.map((header) => {
      const [, name = "", template = ""] = /^([^:]*):(.*)$/s.exec(header) ?? [];
      const value = template.replace(/\$(?:\{(\w+)\}|([A-Z_][A-Z\d_]*)\b)/g, fillIn).trim();
      try {
        validateHeaderName(name);
        validateHeaderValue(name, value);
      } catch {
        throw new UsageError('A --header must have the form "Name: value", on one line.');
      }
      return [name.toLowerCase(), value];
    }),
  );
}

function encode(value: string): string {
  const isPlain = /^[!-~]([\t -~]*[!-~])?$/.test(value) && !/^=\?base64\?.*\?=$/.test(value);
  return isPlain ? value : `=?base64?${Buffer.from(value).toString("base64")}?=`;
}

/** A tool's schema can ask for arguments to be repeated in headers. */
function argumentHeaders(schema: unknown, value: unknown): [string, string][] {
  const { properties, "x-mcp-header": name } = fieldsOf(schema);
  const isPrimitive = ["string", "number", "boolean"].includes(typeof value) || isExactNumber(value);
  if (typeof name === "string" && isPrimitive)
    return [[`mcp-param-${name}`, encode(typeof value === "string" ? value : stringifyExact(value))]];
  return Object.entries(fieldsOf(properties)).flatMap(([key, inner]) => argumentHeaders(inner, fieldsOf(value)[key]));
}

/** What the protocol repeats in headers since its version of 2026-07-28. A client on stdio sends none of it. */
export function headersFromBody(message: Message, inputSchema: unknown): HeaderValues {
  const version = versionInRequest(message);
  if (!version) return {};
  const params = fieldsOf(message.params);
  const name = message.method === "resources/read" ? params.uri : (params.name ?? params.taskId);
  return {
    "mcp-protocol-version": version,
    "mcp-method": String(message.method),
    ...(typeof name === "string" && { "mcp-name": encode(name) }),
    ...Object.fromEntries(argumentHeaders(inputSchema, params.arguments)),
  };
}
