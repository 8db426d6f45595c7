import { redirect } from "next/navigation";
import type { NextRequest } from "next/server";
import { SSO_PROVIDER, signIn } from "@/app/_server/auth";
import { packFlow } from "@/app/_server/sso-flow";
import { safeReturnPath } from "@/lib/contract/paths";
import { runtime } from "@/lib/server/runtime";

export async function GET(request: NextRequest): Promise<never> {
  const returnTo = safeReturnPath(request.nextUrl.searchParams.get("to"));
  const url = await signIn(SSO_PROVIDER, { redirect: false, redirectTo: returnTo }).catch(() => undefined);
  if (typeof url !== "string" || !URL.canParse(url) || url.startsWith(`${runtime().publicUrl}/`)) {
    redirect(`/sign-in?error=unreachable&to=${encodeURIComponent(returnTo)}`);
  }
  await packFlow(url);
  redirect(url);
}
