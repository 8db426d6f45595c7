"use client";

import clsx from "clsx";
import { Plus, SquareKanban } from "lucide-react";
import Link from "next/link";
import { useState } from "react";
import { Ago } from "@/components/text/time";
import { Button } from "@/components/ui/button";
import { Page } from "@/components/ui/page";
import { Empty, Pending, ShowMore } from "@/components/ui/states";
import { Status } from "@/components/ui/status";
import { paths } from "@/lib/addresses/pages";
import { usePages, useResource } from "@/lib/client/api";
import { resources } from "@/lib/client/resources";
import { useHasRole, useProject, useViewer } from "@/lib/client/viewer";
import type { WorkStatus } from "@/lib/contract/handoffs";
import type { Ticket } from "@/lib/contract/tickets";
import { plural } from "@/lib/text/plain";
import { CONDITION_TEXT, WORK_STATUS_TEXT } from "@/lib/wording/labels";
import { STATUS_LOOKS, VERDICT_LOOKS } from "./looks";
import { FollowDialog, NewTicketDialog } from "./ticket-dialogs";

export function BoardScreen() {
  const [dialog, setDialog] = useState<"new" | "follow">();
  const { github } = useViewer();
  const any = useResource(resources.anyTicket());
  const tools = useHasRole("supervisor") && (
    <>
      {github && <Button onClick={() => setDialog("follow")}>Follow an issue</Button>}
      <Button onClick={() => setDialog("new")}>
        <Plus className="size-3.5" />
        New ticket
      </Button>
    </>
  );
  return (
    <Page title="Tickets" tools={tools}>
      {!any.data ? (
        <Pending query={any} />
      ) : any.data.items.length === 0 ? (
        <Empty icon={SquareKanban} title="No tickets yet">
          A ticket is work that outlives a run. Agents and people pass it on in handoffs, each with the next action.
        </Empty>
      ) : (
        <div className="grid grid-cols-1 gap-x-3 gap-y-4 px-4 py-3 md:px-6 lg:grid-cols-5">
          {(Object.keys(WORK_STATUS_TEXT) as WorkStatus[]).map((status) => (
            <Column key={status} status={status} />
          ))}
        </div>
      )}
      {dialog === "new" && <NewTicketDialog onClose={() => setDialog(undefined)} />}
      {dialog === "follow" && <FollowDialog onClose={() => setDialog(undefined)} />}
    </Page>
  );
}

function Column({ status }: { status: WorkStatus }) {
  const { query, items } = usePages(resources.tickets(status));
  return (
    <section aria-label={WORK_STATUS_TEXT[status]} className={clsx("min-w-0", items?.length === 0 && "max-lg:hidden")}>
      <h2 className="flex h-8 items-center gap-2 font-medium text-sm">
        <Status {...STATUS_LOOKS[status]}>{WORK_STATUS_TEXT[status]}</Status>
        <span className="font-normal text-muted">
          {items?.length}
          {query.hasNextPage && "+"}
        </span>
      </h2>
      {!items && <Pending query={query} />}
      <ul className="grid grid-cols-1 gap-2 empty:hidden">
        {items?.map((ticket) => (
          <TicketTile key={ticket.id} ticket={ticket} />
        ))}
      </ul>
      <ShowMore query={query} />
    </section>
  );
}

function TicketTile({
  ticket: { id, title, status, condition, blocker, next_action, owner, waits_for, handed_off_at, updated_at },
}: {
  ticket: Ticket;
}) {
  const isTroubled =
    !/READY|MISSING/.test(condition) && !(status === "WORK_STATUS_DONE" && condition === "RESUME_CONDITION_STALE");
  return (
    <li>
      <Link
        href={paths.ticketInProject(useProject(), id)}
        prefetch={false}
        className="grid grid-cols-1 gap-1 rounded-md border p-2.5 text-xs wrap-anywhere hover:bg-fill"
      >
        <span className="line-clamp-3 font-medium text-sm">{title}</span>
        <span className="line-clamp-2 text-soft empty:hidden">{blocker ?? next_action}</span>
        {isTroubled && <Status {...VERDICT_LOOKS[condition]}>{CONDITION_TEXT[condition]}</Status>}
        {waits_for > 0 && (
          <Status {...VERDICT_LOOKS.waits_for_dependency}>Waits for {plural(waits_for, "ticket")}</Status>
        )}
        <span className="flex justify-between gap-2 text-muted">
          <span className="truncate">{owner ?? "No owner"}</span>
          <Ago at={handed_off_at ?? updated_at} />
        </span>
      </Link>
    </li>
  );
}
