import { notFound } from "next/navigation";
import { enterPage, orNotFound, type PageProps } from "@/app/_server/page";
import { loaded, Preload } from "@/app/_server/preload";
import { RunScreen } from "@/components/run/run-screen";
import { resources } from "@/lib/client/resources";
import { Id } from "@/lib/contract/fields";
import { getOutline } from "@/lib/server/timeline/get-outline";

export default async function RunPage({ params }: PageProps<{ run: string }>) {
  const { project, run } = await params;
  const ctx = await enterPage(project);
  const id = Id.safeParse(decodeURIComponent(run)).data ?? notFound();
  const outline = await orNotFound(getOutline(ctx, id));
  return (
    <Preload entries={[loaded(project, resources.outline(id), outline)]}>
      <RunScreen key={id} runId={id} />
    </Preload>
  );
}
