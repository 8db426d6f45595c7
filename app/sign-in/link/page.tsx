import { redirect } from "next/navigation";
import { auth } from "@/app/_server/auth";
import type { PageProps } from "@/app/_server/page";
import { Doorway } from "@/components/shell/doorway";
import { Button } from "@/components/ui/button";
import { paths } from "@/lib/addresses/pages";
import { lacksWayBack } from "@/lib/server/people/account";
import { describeLoginLink } from "@/lib/server/people/login-links";
import { runtime } from "@/lib/server/runtime";
import { signInWithLink } from "./actions";

// Opening this page spends nothing, because mail scanners and chat previews open links too.
export default async function LoginLink({ searchParams }: PageProps) {
  const token = String((await searchParams).token);
  const account = await describeLoginLink(runtime(), token);
  if (!account) redirect(paths.spentLink);
  const present = (await auth())?.person;
  return (
    <Doorway title="Welcome to Holdpoint">
      <p className="wrap-anywhere">
        This link signs you in on this device as <strong className="font-medium text-ink">{account.name}</strong>
        {account.email && ` (${account.email})`}. It works once.
      </p>
      {present && present.id !== account.id && (
        <p className="wrap-anywhere">This browser is signed in as {present.name}, who will be signed out.</p>
      )}
      <form action={signInWithLink} className="grid gap-2">
        <input type="hidden" name="token" value={token} />
        <Button type="submit" variant="primary" size="large">
          Sign in
        </Button>
        {lacksWayBack(account) && (
          <>
            <Button type="submit" size="large" name="to" value={paths.ownAccount}>
              Start by setting a password
            </Button>
            <p className="text-muted text-sm">With a password, you can come back without another link.</p>
          </>
        )}
      </form>
    </Doorway>
  );
}
