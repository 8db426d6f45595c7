// JSON-RPC as MCP uses it. Every message is parsed and written anew with its numbers exact, so that no other parser can
// find in it what this one did not, such as the first of two keys with one name.
import { say } from "@/cli/output";
import { MAX_JSON_DEPTH } from "@/lib/contract/limits";
import { fieldsOf, type JsonObject, measureJson, parseExact, toPlainNumber } from "@/lib/text/json";

export type Message = JsonObject;

export const MAX_MESSAGE_BYTES = 64 * 1024 * 1024;
export const TOO_LARGE = "A message may have at most 64 MiB.";

export const ERRORS = { parse: -32700, request: -32600, params: -32602, internal: -32603 } as const;

/** For the person who reads the client's log. Stdout belongs to the protocol. */
export const log = (text: string) => say(`holdpoint mcp-proxy: ${text}`);

export const pick = (fields: JsonObject, names: string[]): JsonObject =>
  Object.fromEntries(names.filter((name) => Object.hasOwn(fields, name)).map((name) => [name, fields[name]]));

export const metaOf = (message: Message): JsonObject => fieldsOf(fieldsOf(message.params)._meta);

/** Since the protocol's version of 2026-07-28 there is no handshake, and each request names its version. */
export function versionInRequest(message: Message): string | undefined {
  const version = metaOf(message)["io.modelcontextprotocol/protocolVersion"];
  return typeof version === "string" ? version : undefined;
}

/** For looking an id or a progress token up, where a peer may send 1.0 back as 1. Undefined if it cannot be one. */
export function keyOf(id: unknown): string | undefined {
  const plain = toPlainNumber(id);
  return typeof plain === "string" || typeof plain === "number" ? JSON.stringify(plain) : undefined;
}

export const errorReply = (id: unknown, code: number, message: string): Message => ({
  jsonrpc: "2.0",
  id,
  error: { code, message },
});

/** Throws for text that is no JSON, or that nests too deeply to be written again. */
export function parseMessage(text: string, maxDepth = MAX_JSON_DEPTH): unknown {
  if (measureJson(text).depth > maxDepth) throw new Error(`It nests more than ${maxDepth} levels deep.`);
  return parseExact(text);
}
