import { TriangleAlert } from "lucide-react";
import { cookies } from "next/headers";
import { redirect } from "next/navigation";
import { auth } from "@/app/_server/auth";
import type { PageProps } from "@/app/_server/page";
import { FAILURE_COOKIE } from "@/app/_server/sso-flow";
import { PasswordSignIn } from "@/components/account/password-sign-in";
import { AwaitSignIn } from "@/components/shell/await-sign-in";
import { Doorway } from "@/components/shell/doorway";
import { buttonClass } from "@/components/ui/button";
import { CopyBlock } from "@/components/ui/copy";
import { Notice } from "@/components/ui/status";
import { paths, safeReturnPath } from "@/lib/addresses/pages";
import { runtime } from "@/lib/server/runtime";
import { signInWithPassword } from "./actions";

export default async function SignIn({ searchParams }: PageProps) {
  const { to, spent, error } = await searchParams;
  const returnTo = safeReturnPath(to);
  if (!error && (await auth())) redirect(returnTo);
  const cause = (await cookies()).get(FAILURE_COOKIE)?.value;
  const withoutSso = (
    <>
      <PasswordSignIn returnTo={returnTo} signIn={signInWithPassword} />
      <p className="text-sm">
        No password, or forgot it? Get a one-time link from your account page on another device, or from an admin. The
        first admin runs this where the server runs:
      </p>
      <CopyBlock text="npx holdpoint login-link" />
    </>
  );
  return (
    <Doorway title={spent ? "That link no longer works" : "Sign in to Holdpoint"}>
      {spent && <p>A sign-in link works once, and not for long.</p>}
      {error && (
        <Notice role="alert" tone="amber" icon={TriangleAlert}>
          <span className="wrap-anywhere">{cause ?? "SSO did not complete. Try again."}</span>
        </Notice>
      )}
      {runtime().settings.HOLDPOINT_OIDC_ISSUER ? (
        <>
          <a href={paths.sso(returnTo)} className={buttonClass({ variant: "primary", size: "large" })}>
            Continue with SSO
          </a>
          {error && (
            <a href={paths.sso(returnTo, "another")} className={buttonClass({ size: "large" })}>
              Use another account
            </a>
          )}
          <details open={Boolean(spent)} className="text-sm">
            <summary className="w-fit py-1 text-muted">Without SSO</summary>
            <div className="mt-2 grid grid-cols-1 gap-3">{withoutSso}</div>
          </details>
        </>
      ) : (
        withoutSso
      )}
      {!spent && <AwaitSignIn returnTo={returnTo} />}
    </Doorway>
  );
}
