import { randomBytes } from "node:crypto";
import type { IncomingMessage, ServerResponse } from "node:http";
import { isOwnOrigin } from "@/lib/api/origin";
import type { Services } from "@/lib/server/base/ctx";

function contentPolicy(dev: boolean): string {
  return [
    "default-src 'self'",
    `script-src 'self' 'nonce-${randomBytes(16).toString("base64")}' 'strict-dynamic'${dev ? " 'unsafe-eval'" : ""}`,
    // Menus and dialogs place themselves with inline styles.
    "style-src 'self' 'unsafe-inline'",
    // Diffs are coloured in a worker.
    "worker-src 'self'",
    "object-src 'none'",
    "base-uri 'none'",
    "form-action 'self'",
    "frame-ancestors 'none'",
  ].join("; ");
}

/** Sets a page's security headers. Returns false, having answered, for a write from another origin. */
export function guardPage(
  { services, dev }: { services: Services; dev: boolean },
  request: IncomingMessage,
  response: ServerResponse,
): boolean {
  const { publicUrl } = services;
  const { headers, method } = request;
  if (method !== "GET" && method !== "HEAD") {
    if (!headers.origin || !isOwnOrigin(services, headers.origin, headers.host)) {
      response
        .writeHead(403, { "Content-Type": "text/plain" })
        .end(`This request did not come from ${publicUrl}. If that is not this site's address, set HOLDPOINT_URL.\n`);
      return false;
    }
    // Next compares the origin with the host too, which a proxy may have rewritten.
    headers["x-forwarded-host"] = new URL(headers.origin).host;
  }
  // Next reads the nonce from the request, and puts it on its own scripts.
  headers["content-security-policy"] = contentPolicy(dev);
  response.setHeader("Content-Security-Policy", headers["content-security-policy"]);
  response.setHeader("X-Frame-Options", "DENY");
  response.setHeader("X-Content-Type-Options", "nosniff");
  response.setHeader("Referrer-Policy", "same-origin");
  if (publicUrl.startsWith("https:")) response.setHeader("Strict-Transport-Security", "max-age=31536000");
  return true;
}
