import { enterPage, type PageProps } from "@/app/_server/page";
import { ConnectScreen } from "@/components/agents/connect-screen";
import { NeedsRole } from "@/components/agents/needs-role";
import { mayOwnKeys } from "@/lib/contract/projects";
import { listMembers } from "@/lib/server/people/members";

export default async function ConnectPage({ params }: PageProps) {
  const ctx = await enterPage((await params).project);
  const { actor } = ctx;
  if (actor.type === "person" && mayOwnKeys(actor.role, actor.project.policy))
    return <ConnectScreen openedAt={new Date().toISOString()} />;
  const { items } = await listMembers(ctx);
  return <NeedsRole admins={items.filter(({ role }) => role === "admin").map(({ name }) => name)} />;
}
