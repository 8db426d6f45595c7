"use client";

import { Ellipsis } from "lucide-react";
import Link from "next/link";
import { useState } from "react";
import { BrakeDialog } from "@/components/run/brake";
import { revoking } from "@/components/settings/credentials";
import { Button } from "@/components/ui/button";
import { ConfirmDialog } from "@/components/ui/confirm";
import { Menu, MenuItem } from "@/components/ui/menu";
import { paths } from "@/lib/addresses/pages";
import { useAction } from "@/lib/client/actions";
import { useHasRole, useViewer } from "@/lib/client/viewer";
import type { ConnectedAgent } from "@/lib/contract/agents";
import { describeClient } from "@/lib/wording/agents";

export function AgentMenu({ agent: { client, key, owner } }: { agent: ConnectedAgent }) {
  const { person, project } = useViewer();
  const [isAdmin, mayBrake] = [useHasRole("admin"), useHasRole("supervisor")];
  const mayManage = isAdmin || owner?.id === person.id;
  const [dialog, setDialog] = useState<"brake" | "revoke" | "forget">();
  const close = () => setDialog(undefined);
  const brake = useAction("setBrake", { showsNoError: true });
  const revoke = useAction("revokeCredential", { showsNoError: true });
  const forget = useAction("forgetAgent", { showsNoError: true });

  const trigger = (
    <Button variant="quiet" size="icon" aria-label={`Actions for ${client ? describeClient(client) : key.name}`}>
      <Ellipsis />
    </Button>
  );
  return (
    <>
      <Menu trigger={trigger}>
        <MenuItem asChild>
          <Link href={paths.runsOfKey(project.slug, key.id)} prefetch={false}>
            Runs of this key
          </Link>
        </MenuItem>
        {mayBrake && !key.revoked && (
          // Resuming may release cards, which the brake's dialog offers.
          <MenuItem onSelect={() => (key.paused ? setDialog("brake") : brake.run(true, key.id))}>
            {key.paused ? "Resume the key…" : "Pause the key"}
          </MenuItem>
        )}
        {mayManage && !key.revoked && <MenuItem onSelect={() => setDialog("revoke")}>Revoke the key…</MenuItem>}
        {mayManage && client && <MenuItem onSelect={() => setDialog("forget")}>Forget this agent…</MenuItem>}
      </Menu>
      {dialog === "brake" && <BrakeDialog onClose={close} />}
      {dialog === "revoke" && (
        <ConfirmDialog
          {...revoking(key.name)}
          onConfirm={() => revoke.run(isAdmin ? "key" : "own_key", key.id)}
          onClose={close}
        />
      )}
      {dialog === "forget" && client && (
        <ConfirmDialog
          question={`Forget ${describeClient(client)}?`}
          consequence={`It leaves this list, and its runs stay.${key.revoked ? "" : " Its key still works, so its next call lists it again."}`}
          confirm="Forget"
          onConfirm={() => forget.run(client.id)}
          onClose={close}
        />
      )}
    </>
  );
}
