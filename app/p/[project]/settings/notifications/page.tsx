import { enterPage, type PageProps } from "@/app/_server/page";
import { NotificationsScreen } from "@/components/notifications/notifications-screen";
import { channelForms } from "@/lib/server/notifications/destinations";

export default async function NotificationsPage({ params }: PageProps) {
  await enterPage((await params).project);
  return <NotificationsScreen forms={channelForms()} />;
}
