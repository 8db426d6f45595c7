import { enterPage, type PageProps } from "@/app/_server/page";
import { InsightsScreen } from "@/components/insights/insights-screen";

export default async function InsightsPage({ params }: PageProps) {
  await enterPage((await params).project);
  return <InsightsScreen />;
}
