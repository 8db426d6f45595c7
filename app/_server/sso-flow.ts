import { cookies } from "next/headers";
import { redirect } from "next/navigation";
import { NextRequest } from "next/server";
import { RETURN_COOKIE, safeReturnPath } from "@/lib/addresses/pages";
import { sha256 } from "@/lib/server/base/tokens";
import { sessionCookie } from "@/lib/server/people/sessions";
import { runtime } from "@/lib/server/runtime";

// next-auth keeps one sign-in under way for each browser, so a second tab would overwrite the first one's checks and
// return address. Each sign-in's cookies are therefore packed into one that is named after its `state`.

export const FLOW_COOKIES = {
  state: "holdpoint.state",
  nonce: "holdpoint.nonce",
  pkceCodeVerifier: "holdpoint.pkce",
  callbackUrl: "holdpoint.callback",
};

const PREFIX = "holdpoint.flow.";
/** Each sign-in's cookies take over a kilobyte, and a proxy refuses a request with more than eight kilobytes of them. */
const MAX_FLOWS = 4;

const nameFor = (state: string | null) => PREFIX + sha256(state ?? "").slice(0, 12);

export async function packFlow(authorizationUrl: string): Promise<void> {
  const jar = await cookies();
  const values = Object.values(FLOW_COOKIES).map((name) => jar.get(name)?.value ?? "");
  const older = jar
    .getAll()
    .filter(({ name }) => name.startsWith(PREFIX))
    .slice(0, 1 - MAX_FLOWS);
  for (const name of [...Object.values(FLOW_COOKIES), ...older.map((cookie) => cookie.name)]) jar.delete(name);
  jar.set(nameFor(new URL(authorizationUrl).searchParams.get("state")), values.join(" "), {
    ...sessionCookie(runtime()).options,
    // Longer than the checks inside it, which next-auth ends after 15 minutes, so that a slow sign-in keeps its link.
    maxAge: 2 * 3_600,
  });
}

/**
 * The page that the person wanted, and the callback as next-auth expects it, unless this browser has no such sign-in.
 * The callback carries no session, so that signing in replaces whoever was signed in.
 */
export async function unpackFlow(request: NextRequest): Promise<{ callback?: NextRequest; returnTo: string }> {
  const name = nameFor(request.nextUrl.searchParams.get("state"));
  const packed = request.cookies.get(name)?.value;
  if (!packed) return { returnTo: safeReturnPath(request.cookies.get(RETURN_COOKIE)?.value) };
  (await cookies()).delete(name);
  const [names, values] = [Object.values(FLOW_COOKIES), packed.split(" ")];
  const headers = new Headers(request.headers);
  headers.set("cookie", values.map((value, index) => `${names[index]}=${encodeURIComponent(value)}`).join("; "));
  const wanted = values[names.indexOf(FLOW_COOKIES.callbackUrl)] ?? "";
  return {
    callback: new NextRequest(request.url, { headers }),
    returnTo: safeReturnPath(wanted.replace(/^https?:\/\/[^/]*/, "")),
  };
}

/** The cause travels in a cookie, because anyone could send a link whose address puts their own words on the sign-in page. */
export const FAILURE_COOKIE = "holdpoint.sso-failure";

/** Goes back to the sign-in page, which shows the cause and still leads to the page that the person wanted. */
export async function failSignIn(cause: string, returnTo: string): Promise<never> {
  runtime().log.warn({ error: cause }, "sign-in failed");
  (await cookies()).set(FAILURE_COOKIE, cause, { ...sessionCookie(runtime()).options, maxAge: 15 * 60 });
  redirect(`/sign-in?${new URLSearchParams({ error: "sso", to: returnTo })}`);
}
