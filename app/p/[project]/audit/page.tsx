import { enterPage, type PageProps } from "@/app/_server/page";
import { AuditScreen } from "@/components/audit/audit-screen";

export default async function AuditPage({ params }: PageProps) {
  await enterPage((await params).project);
  return <AuditScreen />;
}
