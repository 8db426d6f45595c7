import type { Context } from "hono";
import { getCookie } from "hono/cookie";
import { Problem } from "@/lib/contract/problem";
import { authenticateBearer } from "@/lib/server/access/authenticate";
import type { Principal } from "@/lib/server/base/actor";
import { findSession, sessionCookie } from "@/lib/server/people/sessions";
import { isOwnOrigin } from "./origin";

/** A cookie serves only for reading, from this site: the dashboard writes through server actions, which check the origin. */
export async function identify(context: Context): Promise<Principal> {
  const header = context.req.header("authorization");
  const bearer = header && /^Bearer +(.+)$/i.exec(header)?.[1];
  if (bearer) return authenticateBearer(bearer);

  const reads = context.req.method === "GET" || context.req.method === "HEAD";
  const [origin, site] = [context.req.header("origin"), context.req.header("sec-fetch-site")];
  const fromHere = (!origin || isOwnOrigin(origin, context.req.header("host"))) && !/-site$/.test(site ?? "");
  const cookie = reads && fromHere && getCookie(context, sessionCookie().name);
  const session = cookie && (await findSession(cookie));
  if (session) return session.person;
  throw new Problem("unauthenticated", "Send an agent key or a personal token as `Authorization: Bearer …`.");
}
