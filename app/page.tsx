import { cookies } from "next/headers";
import { redirect } from "next/navigation";
import { Doorway } from "@/components/shell/doorway";
import { LAST_PROJECT_COOKIE, paths } from "@/lib/contract/paths";
import { listProjects } from "@/lib/server/projects/list-projects";
import { signedInPerson } from "./_server/page";

export default async function Home() {
  const { items } = await listProjects(await signedInPerson());
  const last = (await cookies()).get(LAST_PROJECT_COOKIE)?.value;
  const project = items.find(({ slug }) => slug === last) ?? items[0];
  if (project) redirect(paths.queue(project.slug));
  return <Doorway title="You are in no project yet">Ask an admin to give you a role in one.</Doorway>;
}
