import { notFound, redirect } from "next/navigation";
import { type PageProps, sendHomeIfRoleless, signedIn } from "@/app/_server/page";
import { paths } from "@/lib/addresses/pages";
import { projectOfTicket } from "@/lib/server/tickets/board";

export default async function TicketLink({ params }: PageProps<{ id: string }>) {
  const [{ id }, ctx] = await Promise.all([params, signedIn()]);
  await sendHomeIfRoleless(ctx);
  redirect(paths.ticketInProject((await projectOfTicket(ctx, id)) ?? notFound(), id));
}
