"use client";

import { useState } from "react";
import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { Failure, Pending } from "@/components/ui/states";
import { SteadyButton } from "@/components/ui/steady-button";
import { useAction } from "@/lib/client/actions";
import { hasCode, useResource } from "@/lib/client/api";
import { resources } from "@/lib/client/resources";
import { useProject } from "@/lib/client/viewer";
import type { PastPolicy } from "@/lib/contract/policy-versions";
import { ChangeList } from "./change-list";

type Props = { version: number; onClose(): void };

export function GoBackDialog({ version, onClose }: Props) {
  const query = useResource(resources.pastPolicy(useProject(), version));
  // A live update must not change what the button does after the person has read the list.
  const [shown, setShown] = useState<PastPolicy>();
  if (!shown && query.data && !query.isFetching) setShown(query.data);
  const restore = useAction("restorePolicy", { onSuccess: onClose });
  const isOutdated = hasCode(restore.error, "conflict");
  const compareAgain = () => {
    restore.reset();
    setShown(undefined);
  };

  return (
    <Dialog title={`Go back to version ${version}?`} onClose={onClose}>
      {shown ? <ChangeList changes={shown.changes} /> : <Pending query={query} />}
      {shown?.pilot_stays_off && (
        <p className="text-soft">That version had the pilot on. It stays off, so calls are still held.</p>
      )}
      <Failure error={restore.error} />
      <div className="flex justify-end gap-2">
        <Button size="large" onClick={onClose}>
          Cancel
        </Button>
        <SteadyButton
          size="large"
          variant="primary"
          disabled={!shown?.changes.length || restore.isPending}
          onClick={() => (isOutdated ? compareAgain() : shown && restore.run(version, shown.current_version))}
        >
          {isOutdated ? "Compare again" : "Go back"}
        </SteadyButton>
      </div>
    </Dialog>
  );
}
