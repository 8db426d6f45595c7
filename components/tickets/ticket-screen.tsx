"use client";

import { Trash2 } from "lucide-react";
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
import { paths } from "@/lib/addresses/pages";
import { readIssueUrl } from "@/lib/addresses/task-url";
import { useAction } from "@/lib/client/actions";
import { hasCode, useResource } from "@/lib/client/api";
import { resources } from "@/lib/client/resources";
import { useHasRole, useProject } from "@/lib/client/viewer";
import { wholeOf } from "@/lib/contract/excerpt";
import type { Ticket, TicketView } from "@/lib/contract/tickets";
import { RUN_STATUS_TEXT, WORK_STATUS_TEXT } from "@/lib/wording/labels";
import { HandoffForm } from "./handoff-form";
import { Chain, HandoffFields } from "./handoff-parts";
import { STATUS_LOOKS } from "./looks";
import { ResumeNotice } from "./resume-notice";

export function TicketScreen({ id }: { id: string }) {
  const project = useProject();
  const summary = useResource(resources.ticketSummary(id));
  const ticket = summary.data;
  const isGone = hasCode(summary.error, "not_found");
  const version = [ticket?.updated_at, ticket?.condition, ticket?.waits_for].join();
  const query = useResource(resources.ticket(id, version), { keepPrevious: true, enabled: !isGone });
  // A view that could not be read again is not shown, because it may no longer be true.
  const view = isGone || query.isError ? undefined : query.data;
  if (!ticket) return <Pending query={summary} />;
  const issue = readIssueUrl(ticket.task_url);
  const tools = !isGone && (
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
        {isGone ? (
          <Notice role="status" tone="grey" icon={Trash2}>
            This ticket was removed.
          </Notice>
        ) : (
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
        )}
        {view ? <Latest view={view} onRecheck={query.refetch} /> : !isGone && <Pending query={query} />}
        <NextHandoff taskUrl={ticket.task_url} view={view} />
        {view && <History view={view} />}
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

function Latest({ view: { ticket, resume }, onRecheck }: { view: TicketView; onRecheck(): void }) {
  const asksGitHub =
    ticket.source === "github" || resume.unfinished_dependencies?.some(({ issue_url }) => readIssueUrl(issue_url));
  return (
    <>
      <ResumeNotice resume={resume} onRecheck={asksGitHub ? onRecheck : undefined} />
      <div className="empty:hidden">{resume.checkpoint && <HandoffFields handoff={resume.checkpoint} />}</div>
    </>
  );
}

/** An open form stays when the ticket is removed or cannot be read, so that what was typed in it is not lost. */
function NextHandoff({ taskUrl, view }: { taskUrl: string; view: TicketView | undefined }) {
  const [writing, setWriting] = useState(false);
  const tip = view?.resume.checkpoint;
  // On GitHub a first handoff names a commit, which only a checkout knows.
  const canFollow =
    tip || (view?.ticket.source === "holdpoint" && view.resume.condition === "RESUME_CONDITION_MISSING");
  const mayWrite = useHasRole("supervisor");
  if (writing)
    return (
      <HandoffForm taskUrl={taskUrl} chain={canFollow ? view?.chain : undefined} onClose={() => setWriting(false)} />
    );
  if (!mayWrite || !canFollow) return null;
  const needsAnswer = tip?.status === "WORK_STATUS_OPERATOR";
  return (
    <Button
      size="large"
      variant={needsAnswer ? "primary" : "plain"}
      className="justify-self-start"
      onClick={() => setWriting(true)}
    >
      {needsAnswer ? "Answer" : "Add a handoff"}
    </Button>
  );
}

function History({
  view: {
    resume: { issue },
    chain,
    runs,
  },
}: {
  view: TicketView;
}) {
  const project = useProject();
  return (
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
  );
}
