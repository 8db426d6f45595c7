import { notFound, redirect } from "next/navigation";
import { type PageProps, sendHomeIfRoleless, signedInPerson } from "@/app/_server/page";
import { paths } from "@/lib/addresses/pages";
import { projectOfTicket } from "@/lib/server/tickets/board";

export default async function TicketLink({ params }: PageProps<{ id: string }>) {
  const [{ id }, person] = await Promise.all([params, signedInPerson()]);
  await sendHomeIfRoleless(person);
  redirect(paths.ticketInProject((await projectOfTicket(person, id)) ?? notFound(), id));
}
