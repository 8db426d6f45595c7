import { enterPage, type PageProps } from "@/app/_server/page";
import { BoardScreen } from "@/components/tickets/board-screen";

export default async function TicketsPage({ params }: PageProps) {
  await enterPage((await params).project);
  return <BoardScreen />;
}
