import { enterPage, type PageProps } from "@/app/_server/page";
import { AccountScreen } from "@/components/account/account-screen";

export default async function AccountPage({ params }: PageProps) {
  await enterPage((await params).project);
  return <AccountScreen />;
}
