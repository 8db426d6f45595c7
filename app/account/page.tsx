import { redirect } from "next/navigation";
import { lastProject, signedIn } from "@/app/_server/page";
import { paths } from "@/lib/addresses/pages";

export default async function OwnAccount() {
  const project = await lastProject(await signedIn());
  redirect(project ? paths.account(project) : "/");
}
