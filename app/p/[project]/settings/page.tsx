import { enterPage, type PageProps } from "@/app/_server/page";
import { KeysScreen } from "@/components/settings/keys-screen";

export default async function SettingsPage({ params }: PageProps) {
  await enterPage((await params).project);
  return <KeysScreen />;
}
