import { enterPage, type PageProps } from "@/app/_server/page";
import { PilotScreen } from "@/components/pilot/pilot-screen";

export default async function PilotPage({ params }: PageProps) {
  await enterPage((await params).project);
  return <PilotScreen />;
}
