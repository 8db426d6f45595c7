import { notFound, redirect } from "next/navigation";
import { type PageProps, sendHomeIfRoleless, signedIn } from "@/app/_server/page";
import { paths } from "@/lib/addresses/pages";
import { projectOfReview } from "@/lib/server/access/enter-project";

export default async function ReviewLink({ params }: PageProps<{ id: string }>) {
  const { id } = await params;
  const ctx = await signedIn();
  await sendHomeIfRoleless(ctx);
  const project = (await projectOfReview(ctx, id)) ?? notFound();
  redirect(paths.reviewInQueue(project, id));
}
