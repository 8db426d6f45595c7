import { enterPage, type PageProps } from "@/app/_server/page";
import { MembersScreen } from "@/components/settings/members-screen";

export default async function MembersPage({ params }: PageProps) {
  await enterPage((await params).project);
  return <MembersScreen />;
}
