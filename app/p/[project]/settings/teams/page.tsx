import { enterPage, type PageProps } from "@/app/_server/page";
import { TeamsScreen } from "@/components/teams/teams-screen";

export default async function TeamsPage({ params }: PageProps) {
  await enterPage((await params).project);
  return <TeamsScreen />;
}
