import type { IncomingMessage, ServerResponse } from "node:http";
import { parse as parseCookies } from "hono/utils/cookie";
import { type BodyBudget, SMALL_BODY_BYTES } from "@/lib/api/body-budget";
import { expectedBytes } from "@/lib/api/read-body";
import { MAX_BODY_BYTES } from "@/lib/contract/limits";
import type { Services } from "@/lib/server/base/ctx";
import { toProblem } from "@/lib/server/base/errors";
import { findSession, sessionCookie } from "@/lib/server/people/sessions";

/** All who are not signed in share one sender's part of the budget. */
async function senderOf(services: Services, { headers }: IncomingMessage): Promise<string> {
  const cookie = parseCookies(headers.cookie ?? "")[sessionCookie(services).name];
  const session = cookie ? await findSession(services, cookie) : undefined;
  return session?.person.id ?? "anonymous";
}

/** Next reads a server action's body itself, so a large one gets its room first. Returns false, having answered, if there is none. */
export async function admitPageBody(
  { services, bodies }: { services: Services; bodies: BodyBudget },
  request: IncomingMessage,
  response: ServerResponse,
): Promise<boolean> {
  const bytes = Math.min(expectedBytes(request), MAX_BODY_BYTES);
  if (bytes <= SMALL_BODY_BYTES) return true;
  try {
    const room = await bodies.reserve(await senderOf(services, request), bytes);
    if (response.destroyed) room.release();
    else response.once("close", room.release);
    response.setTimeout(bodies.limits.silenceMs, () => request.complete || response.destroy());
    return !response.destroyed;
  } catch (error) {
    const { status, detail } = toProblem(services, error).body;
    response.writeHead(status, { "Content-Type": "text/plain", "Retry-After": "1" }).end(`${detail}\n`);
    return false;
  }
}
