"use server";

import { cookies } from "next/headers";
import { redirect } from "next/navigation";
import { RETURN_COOKIE, safeReturnPath } from "@/lib/addresses/pages";
import { isProblem } from "@/lib/contract/problem";
import { redeemLoginLink } from "@/lib/server/people/login-links";
import { sessionCookie } from "@/lib/server/people/sessions";
import { runtime } from "@/lib/server/runtime";

export async function signInWithLink(form: FormData): Promise<void> {
  const session = await redeemLoginLink(runtime(), String(form.get("token"))).catch((error) => {
    if (isProblem(error)) redirect("/sign-in?spent=1");
    throw error;
  });
  const jar = await cookies();
  const { name, options } = sessionCookie(runtime());
  jar.set(name, session.token, { ...options, expires: session.expires });
  const returnTo = safeReturnPath(jar.get(RETURN_COOKIE)?.value);
  jar.delete(RETURN_COOKIE);
  redirect(returnTo);
}
