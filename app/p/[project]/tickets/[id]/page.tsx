import { enterPage, orNotFound, type PageProps } from "@/app/_server/page";
import { loaded, Preload } from "@/app/_server/preload";
import { TicketScreen } from "@/components/tickets/ticket-screen";
import { resources } from "@/lib/client/resources";
import { getTicket } from "@/lib/server/tickets/board";

export default async function TicketPage({ params }: PageProps<{ id: string }>) {
  const { project, id } = await params;
  const ticket = await orNotFound(getTicket(await enterPage(project), id));
  return (
    <Preload entries={[loaded(project, resources.ticketSummary(id), ticket)]}>
      <TicketScreen key={id} id={id} />
    </Preload>
  );
}
