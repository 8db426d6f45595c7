import { cookies } from "next/headers";
import { redirect } from "next/navigation";
import { RETURN_COOKIE, safeReturnPath } from "@/lib/addresses/pages";
import { endSession, type NewSession, sessionCookie } from "@/lib/server/people/sessions";
import { runtime } from "@/lib/server/runtime";

/** Gives the browser its new session, and leads it to `wanted`, or else to the page that sent it to sign in. */
export async function enterSession({ token, expires }: NewSession, wanted?: unknown): Promise<never> {
  const jar = await cookies();
  const { name, options } = sessionCookie(runtime());
  // Otherwise the account page would list a session that no browser holds.
  const replaced = jar.get(name)?.value;
  if (replaced) await endSession(runtime(), replaced);
  jar.set(name, token, { ...options, expires });
  const returnTo = safeReturnPath(wanted ?? jar.get(RETURN_COOKIE)?.value);
  jar.delete(RETURN_COOKIE);
  redirect(returnTo);
}
