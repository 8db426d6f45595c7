"use client";

import Link from "next/link";
import { useRouter } from "next/navigation";
import { useState } from "react";
import { AgentText } from "@/components/text/agent-text";
import { Button } from "@/components/ui/button";
import { ConfirmButton } from "@/components/ui/confirm";
import { CopyButton } from "@/components/ui/copy";
import { Crumb, Labelled, Page } from "@/components/ui/page";
import { Failure, Pending } from "@/components/ui/states";
import { Notice, Status } from "@/components/ui/status";
import { useAction } from "@/lib/client/actions";
import { useResource } from "@/lib/client/api";
import { resources } from "@/lib/client/resources";
import { useHasRole, useProject } from "@/lib/client/viewer";
import { wholeOf } from "@/lib/contract/excerpt";
import { paths } from "@/lib/contract/paths";
import { readIssueUrl } from "@/lib/contract/task-url";
import type { Ticket, TicketView } from "@/lib/contract/tickets";
import { CONDITION_TEXT, RUN_STATUS_TEXT, WORK_STATUS_TEXT } from "@/lib/contract/wording";
import { HandoffForm } from "./handoff-form";
import { Chain, HandoffFields } from "./handoff-parts";
import { CONDITION_LOOKS, STATUS_LOOKS } from "./looks";

export function TicketScreen({ id }: { id: string }) {
  const project = useProject();
  const summary = useResource(resources.ticketSummary(id));
  const ticket = summary.data;
  const view = useResource(resources.ticket(id, ticket?.updated_at ?? ""), { keepPrevious: true });
  if (!ticket) return <Pending query={summary} />;
  const issue = readIssueUrl(ticket.task_url);
  const tools = (
    <>
      <CopyButton text={ticket.task_url} label="Copy its task_url" />
      <RemoveButton ticket={ticket} />
    </>
  );
  return (
    <Page
      lead={<Crumb href={paths.tickets(project)}>Tickets</Crumb>}
      title={issue ? `${issue.repository}#${issue.number}` : ticket.title}
      tools={tools}
    >
      <div className="@container mx-auto grid w-full max-w-4xl grid-cols-1 gap-3 px-4 pt-5 pb-16 md:px-6">
        <h2 className="font-semibold text-lg wrap-anywhere md:text-xl">{ticket.title}</h2>
        <p className="-mt-1 flex flex-wrap items-center gap-x-4 text-sm text-soft">
          <Status {...STATUS_LOOKS[ticket.status]}>{WORK_STATUS_TEXT[ticket.status]}</Status>
          {issue ? (
            <a href={ticket.task_url} target="_blank" rel="noreferrer" className="link">
              Open on GitHub
            </a>
          ) : (
            "Kept in Holdpoint"
          )}
        </p>
        {view.data ? <Details view={view.data} onRecheck={view.refetch} /> : <Pending query={view} />}
      </div>
    </Page>
  );
}

function RemoveButton({ ticket }: { ticket: Ticket }) {
  const [router, project] = [useRouter(), useProject()];
  const remove = useAction("deleteTicket", { onSuccess: () => router.push(paths.tickets(project)) });
  if (!useHasRole("admin")) return null;
  return (
    <>
      <ConfirmButton
        quiet
        question="Remove this ticket?"
        consequence={
          ticket.source === "github"
            ? "It leaves the board. Nothing changes on GitHub."
            : "It is deleted for good, with all its handoffs."
        }
        confirm="Remove the ticket"
        onConfirm={() => remove.run(ticket.id)}
      >
        Remove
      </ConfirmButton>
      <Failure error={remove.error} />
    </>
  );
}

function Details({ view: { ticket, resume, chain, runs }, onRecheck }: { view: TicketView; onRecheck(): void }) {
  const project = useProject();
  const [writing, setWriting] = useState(false);
  const { condition, findings, checkpoint: tip, issue } = resume;
  const needsAnswer = tip?.status === "WORK_STATUS_OPERATOR";
  // On GitHub a first handoff names a commit, which only a checkout knows.
  const mayWrite =
    useHasRole("supervisor") && (tip || (ticket.source === "holdpoint" && condition === "RESUME_CONDITION_MISSING"));
  const isReady = condition === "RESUME_CONDITION_READY";
  return (
    <>
      <Notice
        role="status"
        {...CONDITION_LOOKS[condition]}
        {...(isReady && needsAnswer && STATUS_LOOKS.WORK_STATUS_OPERATOR)}
        action={ticket.source === "github" && <Button onClick={() => onRecheck()}>Check again</Button>}
      >
        <p className="font-medium">
          {isReady && needsAnswer ? "Current, and waiting for a person's answer" : CONDITION_TEXT[condition]}
        </p>
        {isReady && <p>The latest handoff is recent, and the ticket has not changed since.</p>}
        {findings.map((finding, index) => (
          <p key={index}>{finding}</p>
        ))}
      </Notice>
      <div className="empty:hidden">{tip && <HandoffFields handoff={tip} />}</div>
      {mayWrite &&
        (writing ? (
          <HandoffForm taskUrl={ticket.task_url} tip={tip} onClose={() => setWriting(false)} />
        ) : (
          <Button
            size="large"
            variant={needsAnswer ? "primary" : "plain"}
            className="justify-self-start"
            onClick={() => setWriting(true)}
          >
            {needsAnswer ? "Answer" : "Add a handoff"}
          </Button>
        ))}
      <div className="mt-2 border-t pt-1 empty:hidden">
        {chain.length > 0 && (
          <Labelled label="Chain">
            <div className="-mt-2">
              <Chain chain={chain} />
            </div>
          </Labelled>
        )}
        {runs.length > 0 && (
          <Labelled label="Runs">
            {runs.map(({ id, title, agent, status }) => (
              <p key={id} className="text-muted text-sm leading-6 wrap-anywhere">
                <Link href={paths.run(project, id)} prefetch={false} className="link text-ink">
                  {title}
                </Link>
                {` · ${agent} · ${RUN_STATUS_TEXT[status]}`}
              </p>
            ))}
          </Labelled>
        )}
        {issue?.body && (
          <Labelled label="Ticket">
            <AgentText value={wholeOf(issue.body)} whole />
          </Labelled>
        )}
      </div>
    </>
  );
}
