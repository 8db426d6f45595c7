import { notFound, redirect } from "next/navigation";
import { type PageProps, sendHomeIfRoleless, signedInPerson } from "@/app/_server/page";
import { paths } from "@/lib/addresses/pages";
import { projectOfReview } from "@/lib/server/access/enter-project";

export default async function ReviewLink({ params }: PageProps<{ id: string }>) {
  const { id } = await params;
  const person = await signedInPerson();
  await sendHomeIfRoleless(person);
  const project = (await projectOfReview(person, id)) ?? notFound();
  redirect(paths.reviewInQueue(project, id));
}
