import { enterPage, type PageProps } from "@/app/_server/page";
import { loaded, Preload } from "@/app/_server/preload";
import { RunsScreen } from "@/components/run/runs-screen";
import { resources } from "@/lib/client/resources";
import { RunQuery } from "@/lib/contract/runs";
import { listRuns } from "@/lib/server/runs/read-runs";

export default async function RunsPage({ params }: PageProps) {
  const { project } = await params;
  const runs = await listRuns(await enterPage(project), RunQuery.parse({}));
  return (
    <Preload entries={[loaded(project, resources.runs({}), runs)]}>
      <RunsScreen />
    </Preload>
  );
}
