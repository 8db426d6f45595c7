import { enterPage, type PageProps } from "@/app/_server/page";
import { AgentsScreen } from "@/components/agents/agents-screen";

export default async function AgentsPage({ params }: PageProps) {
  await enterPage((await params).project);
  return <AgentsScreen />;
}
