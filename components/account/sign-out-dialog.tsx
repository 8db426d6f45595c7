"use client";

import { Button, ButtonLink } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { paths } from "@/lib/addresses/pages";
import { useProject } from "@/lib/client/viewer";

/** For an invited person who has no password. */
export function SignOutDialog({ onSignOut, onClose }: { onSignOut(): void; onClose(): void }) {
  return (
    <Dialog title="Sign out without a password?" onClose={onClose}>
      <p className="text-soft">To come back, you will need a link from another of your devices, or from an admin.</p>
      <div className="flex flex-wrap justify-end gap-2">
        <Button size="large" onClick={onSignOut}>
          Sign out anyway
        </Button>
        <ButtonLink
          size="large"
          variant="primary"
          href={paths.account(useProject())}
          prefetch={false}
          onClick={onClose}
        >
          Set a password
        </ButtonLink>
      </div>
    </Dialog>
  );
}
