import { redirect } from "next/navigation";
import type { NextRequest } from "next/server";
import { SSO_PROVIDER, ssoAttempt } from "@/app/_server/auth";
import { failSignIn, packFlow } from "@/app/_server/sso-flow";
import { safeReturnPath } from "@/lib/addresses/pages";
import { askForAnotherAccount } from "@/lib/server/people/sso";
import { runtime } from "@/lib/server/runtime";

export async function GET(request: NextRequest): Promise<never> {
  const returnTo = safeReturnPath(request.nextUrl.searchParams.get("to"));
  if (!runtime().settings.HOLDPOINT_OIDC_ISSUER) return failSignIn("SSO is not set up on this server.", returnTo);
  const { signIn, failure } = ssoAttempt();
  const wantsAnother = request.nextUrl.searchParams.get("account") === "another";
  const asked = wantsAnother ? askForAnotherAccount(runtime()) : undefined;
  const url = await signIn(SSO_PROVIDER, { redirect: false, redirectTo: returnTo }, asked).catch(() => undefined);
  if (failure() || typeof url !== "string" || !URL.canParse(url))
    return failSignIn(failure() ?? "The SSO provider named no address at which to sign in.", returnTo);
  await packFlow(url);
  redirect(url);
}
