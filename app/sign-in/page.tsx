import { redirect } from "next/navigation";
import { auth } from "@/app/_server/auth";
import type { PageProps } from "@/app/_server/page";
import { AwaitSignIn } from "@/components/shell/await-sign-in";
import { Doorway } from "@/components/shell/doorway";
import { CopyBlock } from "@/components/ui/copy";
import { safeReturnPath } from "@/lib/contract/paths";

export default async function SignIn({ searchParams }: PageProps) {
  const query = await searchParams;
  const returnTo = safeReturnPath(query.to);
  if (await auth()) redirect(returnTo);
  return (
    <Doorway title={query.spent ? "That link no longer works" : "Sign in to Holdpoint"}>
      <p>
        {query.spent
          ? "A sign-in link works once, for 15 minutes. For a new one, run"
          : "Open the one-time link that the server printed when it started. For a new one, run"}{" "}
        this where the server runs:
      </p>
      <CopyBlock text="npx holdpoint login-link" />
      {!query.spent && <AwaitSignIn returnTo={returnTo} />}
    </Doorway>
  );
}
