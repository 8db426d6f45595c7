import type { Context } from "hono";
import { getCookie } from "hono/cookie";
import { Problem } from "@/lib/contract/problem";
import { authenticateBearer } from "@/lib/server/access/authenticate";
import type { Principal } from "@/lib/server/base/actor";
import type { Services } from "@/lib/server/base/ctx";
import { findSession, sessionCookie } from "@/lib/server/people/sessions";
import { isOwnOrigin } from "./origin";

/** A cookie serves only for reading, from this site: the dashboard writes through server actions, which check the origin. */
export async function identify(services: Services, context: Context): Promise<Principal> {
  const header = context.req.header("authorization");
  const bearer = header && /^Bearer +(.+)$/i.exec(header)?.[1];
  if (bearer) return authenticateBearer(services, bearer);

  const reads = context.req.method === "GET" || context.req.method === "HEAD";
  const [origin, site] = [context.req.header("origin"), context.req.header("sec-fetch-site")];
  const fromHere = (!origin || isOwnOrigin(services, origin, context.req.header("host"))) && !/-site$/.test(site ?? "");
  const cookie = reads && fromHere && getCookie(context, sessionCookie(services).name);
  const session = cookie && (await findSession(services, cookie));
  if (session) return session.person;
  throw new Problem("unauthenticated", "Send an agent key or a personal token as `Authorization: Bearer …`.");
}
