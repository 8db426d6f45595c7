"use server";

import { headers } from "next/headers";
import { redirect } from "next/navigation";
import { enterSession } from "@/app/_server/enter-session";
import { paths } from "@/lib/addresses/pages";
import { isProblem } from "@/lib/contract/problem";
import { redeemLoginLink } from "@/lib/server/people/login-links";
import { runtime } from "@/lib/server/runtime";

export async function signInWithLink(form: FormData): Promise<void> {
  const userAgent = (await headers()).get("user-agent");
  const session = await redeemLoginLink(runtime(), String(form.get("token")), userAgent).catch((error) => {
    if (isProblem(error)) redirect(paths.spentLink);
    throw error;
  });
  await enterSession(session, form.get("to"));
}
