"use client";

import { CloudOff } from "lucide-react";
import { usePathname } from "next/navigation";
import { type ReactNode, useEffect, useState } from "react";
import { DemoBar } from "@/components/demo/demo-bar";
import { OfflineBar } from "@/components/offline/offline-bar";
import { PilotBar } from "@/components/pilot/pilot-bar";
import { BrakeBar } from "@/components/run/brake";
import { Clock } from "@/components/text/time";
import { LAST_PROJECT_COOKIE } from "@/lib/addresses/pages";
import { hasCode, useResource } from "@/lib/client/api";
import { useBrowserNotices } from "@/lib/client/browser-notices";
import { remember } from "@/lib/client/cookies";
import { useHotkeys } from "@/lib/client/hotkeys";
import { goHome } from "@/lib/client/leave-page";
import { useLiveUpdates } from "@/lib/client/live";
import { useDeviceUpkeep } from "@/lib/client/push";
import { resources } from "@/lib/client/resources";
import { useProject } from "@/lib/client/viewer";
import { ActionNotices } from "./action-notices";
import { JumpDialog } from "./jump-dialog";
import { KeysDialog } from "./keys-dialog";
import { PhoneBar, Sidebar } from "./navigation";
import { ACCOUNT, SECTIONS } from "./sections";

export function Shell({ children }: { children: ReactNode }) {
  const project = useProject();
  const pathname = usePathname();
  const live = useLiveUpdates();
  const overview = useResource(resources.overview());
  const [dialog, setDialog] = useState<"jump" | "keys">();
  useHotkeys({ "mod+k": () => setDialog("jump"), "?": () => setDialog("keys") });
  useEffect(() => remember(LAST_PROJECT_COOKIE, project, 365 * 86_400), [project]);

  useBrowserNotices();
  useDeviceUpkeep();
  // Someone who has just been removed must not go on looking at what was loaded before.
  const removed = hasCode(overview.error, "not_found");
  useEffect(() => {
    if (removed) goHome();
  }, [removed]);

  const waiting = { Reviews: overview.data?.waiting_for_me ?? 0, Tickets: overview.data?.waiting_tickets ?? 0 };
  const section = [...SECTIONS, ACCOUNT].find(({ path }) => pathname.startsWith(path(project)))?.name;
  return (
    <div className="group/shell flex h-dvh flex-col md:flex-row">
      <title>{`${waiting.Reviews ? `(${waiting.Reviews}) ` : ""}${section} · Holdpoint`}</title>
      <Sidebar section={section} waiting={waiting} live={live} onOpen={setDialog} />
      <PhoneBar section={section} waiting={waiting} onSearch={() => setDialog("jump")} />
      <main className="flex min-h-0 min-w-0 flex-1 flex-col">
        {(live === "lost" || overview.isError) && (
          <p role="status" className="flex shrink-0 items-center gap-2 border-b bg-fill px-4 py-1.5 text-soft text-xs">
            <CloudOff className="size-3.5" />
            <span>
              {overview.isError
                ? "The server is not answering, so this view is stale."
                : "Live updates are interrupted; checking every few seconds."}{" "}
              Last update <Clock at={new Date(overview.dataUpdatedAt).toISOString()} seconds />.
            </span>
          </p>
        )}
        <DemoBar />
        <PilotBar />
        <OfflineBar />
        <BrakeBar />
        <ActionNotices />
        {children}
      </main>
      {dialog === "jump" && <JumpDialog onClose={() => setDialog(undefined)} />}
      {dialog === "keys" && <KeysDialog onClose={() => setDialog(undefined)} />}
    </div>
  );
}
