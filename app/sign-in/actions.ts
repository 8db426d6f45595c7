"use server";

import { headers } from "next/headers";
import { redirect } from "next/navigation";
import { signOut } from "@/app/_server/auth";
import { enterSession } from "@/app/_server/enter-session";
import type { SignInAttempt } from "@/components/account/password-sign-in";
import { PasswordSignIn } from "@/lib/contract/account";
import { toProblem } from "@/lib/server/base/errors";
import * as passwords from "@/lib/server/people/passwords";
import type { NewSession } from "@/lib/server/people/sessions";
import { runtime } from "@/lib/server/runtime";

export async function signInWithPassword(_last: SignInAttempt, form: FormData): Promise<SignInAttempt> {
  const input = PasswordSignIn.safeParse({ username: form.get("username"), password: form.get("password") }).data;
  if (!input) return { failure: "That username or password is not right." };
  let session: NewSession;
  try {
    session = await passwords.signInWithPassword(runtime(), input, (await headers()).get("user-agent"));
  } catch (error) {
    return { username: input.username, failure: toProblem(runtime(), error).body.detail };
  }
  return enterSession(session, form.get("to"));
}

/** For a page outside any project, which has only plain forms. */
export async function signOutByForm(): Promise<void> {
  await signOut({ redirect: false });
  redirect("/sign-in");
}
