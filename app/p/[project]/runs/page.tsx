import { enterPage, type PageProps } from "@/app/_server/page";
import { loaded, Preload } from "@/app/_server/preload";
import { RunsScreen } from "@/components/run/runs-screen";
import { resources } from "@/lib/client/resources";
import { RunQuery } from "@/lib/contract/runs";
import { listFleet } from "@/lib/server/timeline/list-fleet";

export default async function RunsPage({ params }: PageProps) {
  const { project } = await params;
  const runs = await listFleet(await enterPage(project), RunQuery.parse({}));
  return (
    <Preload entries={[loaded(project, resources.fleet({}), runs)]}>
      <RunsScreen />
    </Preload>
  );
}
