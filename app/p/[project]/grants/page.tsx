import { enterPage, type PageProps } from "@/app/_server/page";
import { GrantsScreen } from "@/components/grants/grants-screen";

export default async function GrantsPage({ params }: PageProps) {
  await enterPage((await params).project);
  return <GrantsScreen />;
}
