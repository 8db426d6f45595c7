import { enterPage, type PageProps } from "@/app/_server/page";
import { PolicyScreen } from "@/components/policy/policy-screen";

export default async function PolicyPage({ params }: PageProps) {
  await enterPage((await params).project);
  return <PolicyScreen />;
}
