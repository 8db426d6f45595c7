import { enterPage, type PageProps } from "@/app/_server/page";
import { SettingsScreen } from "@/components/settings/settings-screen";

export default async function SettingsPage({ params }: PageProps) {
  await enterPage((await params).project);
  return <SettingsScreen />;
}
