import { enterPage, type PageProps } from "@/app/_server/page";
import { ContextsScreen } from "@/components/contexts/contexts-screen";

export default async function ContextsPage({ params }: PageProps) {
  await enterPage((await params).project);
  return <ContextsScreen />;
}
