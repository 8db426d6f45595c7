import type { PageProps } from "@/app/_server/page";
import { Doorway } from "@/components/shell/doorway";
import { Button } from "@/components/ui/button";
import { signInWithLink } from "./actions";

// Opening this page spends nothing, because mail scanners and chat previews open links too.
export default async function LoginLink({ searchParams }: PageProps) {
  const { token } = await searchParams;
  return (
    <Doorway title="Welcome to Holdpoint">
      <p>This link signs you in on this device. It works once.</p>
      <form action={signInWithLink} className="grid">
        <input type="hidden" name="token" value={String(token)} />
        <Button type="submit" variant="primary" size="large">
          Sign in
        </Button>
      </form>
    </Doorway>
  );
}
