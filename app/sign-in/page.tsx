import { TriangleAlert } from "lucide-react";
import { cookies } from "next/headers";
import { redirect } from "next/navigation";
import { auth } from "@/app/_server/auth";
import type { PageProps } from "@/app/_server/page";
import { FAILURE_COOKIE } from "@/app/_server/sso-flow";
import { AwaitSignIn } from "@/components/shell/await-sign-in";
import { Doorway } from "@/components/shell/doorway";
import { buttonClass } from "@/components/ui/button";
import { CopyBlock } from "@/components/ui/copy";
import { Notice } from "@/components/ui/status";
import { safeReturnPath } from "@/lib/addresses/pages";
import { runtime } from "@/lib/server/runtime";

export default async function SignIn({ searchParams }: PageProps) {
  const { to, spent, error } = await searchParams;
  const returnTo = safeReturnPath(to);
  if (!error && (await auth())) redirect(returnTo);
  const cause = (await cookies()).get(FAILURE_COOKIE)?.value;
  const byLink = (
    <>
      <p>
        {spent ? "A sign-in link works once, and not for long. " : "Open a one-time link. "}
        Ask an admin for a new one, or run this where the server runs:
      </p>
      <CopyBlock text="npx holdpoint login-link" />
    </>
  );
  return (
    <Doorway title={spent ? "That link no longer works" : "Sign in to Holdpoint"}>
      {error && (
        <Notice role="alert" tone="amber" icon={TriangleAlert}>
          <span className="wrap-anywhere">{cause ?? "SSO did not complete. Try again."}</span>
        </Notice>
      )}
      {runtime().settings.HOLDPOINT_OIDC_ISSUER ? (
        <>
          <a
            href={`/sign-in/sso?to=${encodeURIComponent(returnTo)}`}
            className={buttonClass({ variant: "primary", size: "large" })}
          >
            Continue with SSO
          </a>
          <details open={Boolean(spent)} className="text-sm">
            <summary className="w-fit py-1 text-muted">Without SSO</summary>
            <div className="mt-2 grid grid-cols-1 gap-3">{byLink}</div>
          </details>
        </>
      ) : (
        byLink
      )}
      {!spent && <AwaitSignIn returnTo={returnTo} />}
    </Doorway>
  );
}
