import { cookies } from "next/headers";
import { NextRequest } from "next/server";
import { sessionCookie } from "@/lib/server/people/sessions";
import { sha256 } from "@/lib/server/tokens";

// next-auth keeps one sign-in under way for each browser, so a second tab would overwrite the first one's checks and
// return address. Each sign-in's cookies are therefore packed into one that is named after its `state`.

export const FLOW_COOKIES = {
  state: "holdpoint.state",
  nonce: "holdpoint.nonce",
  pkceCodeVerifier: "holdpoint.pkce",
  callbackUrl: "holdpoint.callback",
};

const PREFIX = "holdpoint.flow.";
/** Each is over a kilobyte, and a proxy refuses a request whose cookies pass eight. */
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
    ...sessionCookie().options,
    maxAge: 15 * 60,
  });
}

/** The callback as next-auth expects it. Without the session, so that signing in replaces whoever was signed in. */
export async function unpackFlow(request: NextRequest): Promise<NextRequest> {
  const name = nameFor(request.nextUrl.searchParams.get("state"));
  const values = request.cookies.get(name)?.value.split(" ") ?? [];
  (await cookies()).delete(name);
  const headers = new Headers(request.headers);
  headers.set(
    "cookie",
    values.map((value, index) => `${Object.values(FLOW_COOKIES)[index]}=${encodeURIComponent(value)}`).join("; "),
  );
  return new NextRequest(request.url, { headers });
}
