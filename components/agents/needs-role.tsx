"use client";

import { KeyRound } from "lucide-react";
import { Empty } from "@/components/ui/states";
import { ConnectFrame } from "./connect-frame";

const NAMED_ADMINS = 5;

export function NeedsRole({ admins }: { admins: string[] }) {
  const names = new Intl.ListFormat("en", { type: "disjunction" }).format(admins.slice(0, NAMED_ADMINS));
  return (
    <ConnectFrame>
      <Empty icon={KeyRound} title="An agent needs a key">
        <p className="wrap-anywhere">
          As a viewer, you cannot make one in this project. Ask {names || "an admin"} to make you a supervisor, or to
          let viewers own agent keys.
        </p>
      </Empty>
    </ConnectFrame>
  );
}
