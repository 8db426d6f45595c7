import type { NextRequest } from "next/server";
import { handlers, ssoAttempt } from "@/app/_server/auth";
import { failSignIn, unpackFlow } from "@/app/_server/sso-flow";
import { describeProviderRefusal } from "@/lib/server/people/sso-failure";

export async function GET(request: NextRequest): Promise<Response> {
  const { pathname, searchParams } = request.nextUrl;
  if (!pathname.includes("/callback/")) return handlers.GET(request);
  const { callback, returnTo } = await unpackFlow(request);
  if (!callback)
    return failSignIn(
      "SSO did not complete: this browser did not start that sign-in, or it is too old. Try again.",
      returnTo,
    );
  const refusal = searchParams.get("error");
  if (refusal) return failSignIn(describeProviderRefusal(refusal, searchParams.get("error_description")), returnTo);

  const attempt = ssoAttempt();
  const response = await attempt.handlers.GET(callback);
  const failure = attempt.failure();
  return failure ? failSignIn(failure, returnTo) : response;
}
