import { enterPage, type PageProps } from "@/app/_server/page";
import { NotificationsScreen } from "@/components/notifications/notifications-screen";

export default async function NotificationsPage({ params }: PageProps) {
  await enterPage((await params).project);
  return <NotificationsScreen />;
}
