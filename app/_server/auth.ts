import NextAuth from "next-auth";
import type { Adapter } from "next-auth/adapters";
import type { Person } from "@/lib/server/access/actor";
import { endSession, findSession, SESSION_SECONDS, sessionCookie } from "@/lib/server/people/sessions";
import { runtime } from "@/lib/server/runtime";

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

const refuse = () => Promise.reject(new Error("People and sessions are made by Holdpoint's own operations."));

// Our own adapter, because the stock one stores session tokens unhashed and finds people by e-mail.
const adapter: Adapter = {
  async getSessionAndUser(sessionToken) {
    const found = await findSession(sessionToken);
    if (!found) return null;
    const { person, expiresAt } = found;
    return {
      session: { sessionToken, userId: person.id, expires: expiresAt },
      user: { id: person.id, email: "", emailVerified: null, person },
    };
  },
  deleteSession: endSession,
  // A session ends when it was first set to: use does not extend it.
  updateSession: async () => null,
  getUser: async () => null,
  getUserByEmail: async () => null,
  getUserByAccount: async () => null,
  createSession: refuse,
  createUser: refuse,
  updateUser: refuse,
  linkAccount: refuse,
};

// The function form, so that a build opens no database.
export const { auth, handlers, signOut } = NextAuth(() => ({
  adapter,
  providers: [],
  secret: runtime().secret,
  trustHost: true,
  session: { strategy: "database", maxAge: SESSION_SECONDS },
  cookies: { sessionToken: sessionCookie() },
  pages: { signIn: "/sign-in", error: "/sign-in" },
  callbacks: { session: ({ session, user }) => ({ expires: session.expires, person: user.person }) },
}));
