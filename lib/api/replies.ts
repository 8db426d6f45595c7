import type { ServerResponse } from "node:http";
import { Readable } from "node:stream";
import { RESPONSE_ALREADY_SENT } from "@hono/node-server/utils/response";
import type { Problem } from "@/lib/contract/problem";
import { stringifyExact } from "@/lib/text/json";

export const BASE_HEADERS = {
  "Cache-Control": "no-store",
  "X-Content-Type-Options": "nosniff",
  "Content-Security-Policy": "default-src 'none'; frame-ancestors 'none'",
};

const JSON_HEADERS = { ...BASE_HEADERS, "Content-Type": "application/json" };

/** Writes straight to the socket, because a `Response` and its stream cost more than a routine write does. */
export function jsonReply(outgoing: ServerResponse, value: unknown, status = 200): Response {
  const body = Buffer.from(stringifyExact(value));
  outgoing.writeHead(status, { ...JSON_HEADERS, "Content-Length": body.length }).end(body);
  return RESPONSE_ALREADY_SENT;
}

const PROBLEM_HEADERS: Record<number, Record<string, string>> = {
  401: { "WWW-Authenticate": "Bearer" },
  405: { Allow: "POST" },
  429: { "Retry-After": "1" },
  503: { "Retry-After": "1" },
};

export function problemReply({ body }: Problem): Response {
  const headers = {
    ...BASE_HEADERS,
    "Content-Type": "application/problem+json",
    ...PROBLEM_HEADERS[body.status],
    ...(body.retry_after !== undefined && { "Retry-After": String(body.retry_after) }),
  };
  return new Response(stringifyExact(body), { status: body.status, headers });
}

/** Always an attachment, so that a browser never draws an agent's text as a page of this site. */
export function download(
  content: string | Uint8Array | AsyncIterable<string | Uint8Array>,
  name: string,
  type = "text/plain; charset=utf-8",
): Response {
  const disposition = `attachment; filename="${name.replace(/[^\w.-]+/g, "_").slice(-120)}"`;
  const body =
    typeof content === "object" && Symbol.asyncIterator in content
      ? Readable.toWeb(Readable.from(content, { objectMode: false }))
      : content;
  return new Response(body as BodyInit, {
    headers: { ...BASE_HEADERS, "Content-Type": type, "Content-Disposition": disposition },
  });
}
