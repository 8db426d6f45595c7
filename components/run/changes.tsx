"use client";

import { Download, FileDiff } from "lucide-react";
import { FileDiffs } from "@/components/diff/file-diffs";
import { Missing } from "@/components/evidence/missing";
import { Empty, Pending } from "@/components/ui/states";
import { useResource } from "@/lib/client/api";
import { apiUrl, resources } from "@/lib/client/resources";
import { useProject } from "@/lib/client/viewer";

/** The run's whole diff, by file. */
export function Changes({ run }: { run: string }) {
  const project = useProject();
  const resource = resources.runEvidence(run);
  const query = useResource(resource);
  if (!query.data) return <Pending query={query} />;
  const { files, missing } = query.data;
  return (
    <div className="grid grid-cols-1 gap-3 pt-4">
      {missing.length > 0 && (
        <div>
          <Missing missing={missing} />
        </div>
      )}
      {files.length === 0 ? (
        <Empty icon={FileDiff} title="No change was seen">
          Holdpoint learns of changes from the agent's tool calls, and from the working tree where a hook can look at
          it.
        </Empty>
      ) : (
        <div className="relative">
          <a
            href={apiUrl(project, resource.path, { download: "true" })}
            download
            title="All changes and the rest of the run's evidence, as JSON"
            className="link absolute top-0 right-0 z-1 flex h-6 items-center gap-1 text-soft text-xs"
          >
            <Download className="size-3.5" />
            Download all
          </a>
          <FileDiffs files={files} />
        </div>
      )}
    </div>
  );
}
