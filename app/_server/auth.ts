import { headers } from "next/headers";
import NextAuth, { customFetch, type NextAuthConfig } from "next-auth";
import type { Adapter } from "next-auth/adapters";
import type { Person } from "@/lib/server/base/actor";
import { toProblem } from "@/lib/server/base/errors";
import {
  endSession,
  findSession,
  SSO_SESSION_SECONDS,
  sessionCookie,
  storeSession,
} from "@/lib/server/people/sessions";
import { admit, findBySubject } from "@/lib/server/people/sso";
import { describeSsoFailure, fetchFromProvider } from "@/lib/server/people/sso-failure";
import { runtime } from "@/lib/server/runtime";
import { FLOW_COOKIES } from "./sso-flow";

declare module "next-auth" {
  interface Session {
    person: Person;
  }
}

declare module "next-auth/adapters" {
  interface AdapterUser {
    person: Person;
  }
}

export const SSO_PROVIDER = "oidc";

const refuse = () => Promise.reject(new Error("People are made by Holdpoint's own operations."));
const asUser = (person: Person) => ({ id: person.id, email: "", emailVerified: null, person });

// Our own adapter, because the stock one stores session tokens unhashed and finds people by e-mail.
const adapter: Adapter = {
  async getSessionAndUser(sessionToken) {
    const found = await findSession(runtime(), sessionToken);
    return found
      ? { session: { sessionToken, userId: found.person.id, expires: found.expiresAt }, user: asUser(found.person) }
      : null;
  },
  async createSession(session) {
    const { sessionToken: token, userId: personId, expires } = session;
    const userAgent = (await headers()).get("user-agent");
    await storeSession(runtime().db, { token, personId, expires, method: "sso", userAgent });
    return session;
  },
  async getUserByAccount({ providerAccountId }) {
    const person = await findBySubject(runtime(), providerAccountId);
    return person ? asUser(person) : null;
  },
  deleteSession: (token) => endSession(runtime(), token),
  // A session ends when it was first set to: use does not extend it.
  updateSession: async () => null,
  getUser: async () => null,
  getUserByEmail: async () => null,
  createUser: refuse,
  updateUser: refuse,
  linkAccount: refuse,
};

function providers(): NextAuthConfig["providers"] {
  const {
    HOLDPOINT_OIDC_ISSUER: issuer,
    HOLDPOINT_OIDC_CLIENT_ID: clientId,
    HOLDPOINT_OIDC_CLIENT_SECRET: clientSecret,
    HOLDPOINT_OIDC_SCOPES: scope,
  } = runtime().settings;
  if (!issuer) return [];
  // `idToken: false` also fetches userinfo, the only place where some providers put groups. The ID token is checked either way.
  return [
    {
      id: SSO_PROVIDER,
      name: "SSO",
      type: "oidc",
      issuer,
      clientId,
      clientSecret,
      idToken: false,
      checks: ["pkce", "state", "nonce"],
      authorization: { params: { scope } },
      [customFetch]: fetchFromProvider,
    },
  ];
}

const claimsIn = (idToken = "") => JSON.parse(Buffer.from(idToken.split(".")[1] ?? "", "base64url").toString());

const configure = (onFailure: (cause: string) => void): NextAuthConfig => ({
  adapter,
  providers: providers(),
  secret: runtime().secret,
  trustHost: true,
  session: { strategy: "database", maxAge: SSO_SESSION_SECONDS },
  cookies: {
    sessionToken: sessionCookie(runtime()),
    ...Object.fromEntries(Object.entries(FLOW_COOKIES).map(([role, name]) => [role, { name }])),
  },
  pages: { signIn: "/sign-in", error: "/sign-in" },
  logger: { error: (error) => onFailure(describeSsoFailure(error, runtime().settings.HOLDPOINT_OIDC_ISSUER)) },
  callbacks: {
    async signIn({ account, profile }) {
      const refusal = await admit(runtime(), { ...profile, ...claimsIn(account?.id_token) }).catch(
        (error) => toProblem(runtime(), error).body.detail,
      );
      if (refusal) onFailure(refusal);
      return !refusal;
    },
    session: ({ session, user }) => ({ expires: session.expires, person: user.person }),
  },
});

// The settings are given as a function, so that a build opens no database.
export const { auth, handlers, signOut } = NextAuth(() =>
  configure((error) => runtime().log.warn({ error }, "session failed")),
);

/** next-auth for one request of a sign-in. It tells only its logger why a sign-in failed, and `failure` has that cause. */
export function ssoAttempt() {
  const causes: string[] = [];
  const { signIn, handlers } = NextAuth(() => configure((cause) => causes.push(cause)));
  return { signIn, handlers, failure: () => causes[0] };
}
