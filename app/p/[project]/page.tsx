import { redirect } from "next/navigation";
import { enterPage, type PageProps } from "@/app/_server/page";
import { paths } from "@/lib/addresses/pages";

export default async function ProjectHome({ params }: PageProps) {
  const { actor } = await enterPage((await params).project);
  redirect(paths.queue(actor.project.slug));
}
