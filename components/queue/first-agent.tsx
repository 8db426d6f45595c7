"use client";

import { Play } from "lucide-react";
import { useRouter } from "next/navigation";
import { ConnectLink } from "@/components/agents/connect-link";
import { Button } from "@/components/ui/button";
import { Failure } from "@/components/ui/states";
import { paths } from "@/lib/addresses/pages";
import { useAction } from "@/lib/client/actions";
import { useViewer } from "@/lib/client/viewer";

export function DemoButton({ variant }: { variant: "primary" | "quiet" }) {
  const router = useRouter();
  const { person } = useViewer();
  const demo = useAction("startDemo", { onSuccess: (project) => router.push(paths.queue(project)) });
  if (!person.isAdmin) return null;
  return (
    <>
      <Button
        variant={variant}
        size={variant === "primary" ? "large" : "normal"}
        disabled={demo.isPending}
        onClick={() => demo.run()}
      >
        <Play className="size-3.5" />
        Start the demo
      </Button>
      <Failure error={demo.error} />
    </>
  );
}

export function FirstAgent() {
  const { person } = useViewer();
  return (
    <div className="flex min-h-0 flex-1 overflow-y-auto">
      <div className="m-auto grid w-full max-w-xl grid-cols-1 gap-6 px-4 py-8 md:px-6">
        <div>
          <h2 className="font-semibold text-xl">No agent has connected yet</h2>
          <p className="mt-1 text-soft">
            Routine work flows through. When an agent drifts from what it said it would do, it stops here and waits for
            you.
          </p>
        </div>
        {person.isAdmin && (
          <div className="grid justify-items-start gap-3 border-t pt-6">
            <div>
              <h3 className="font-medium">See it work</h3>
              <p className="text-sm text-soft">
                A scripted agent cleans up a make-believe database, goes too far, and waits for your answer.
              </p>
            </div>
            <DemoButton variant="primary" />
          </div>
        )}
        <div className="grid justify-items-start gap-3 border-t pt-6">
          <div>
            <h3 className="font-medium">Connect your own</h3>
            <p className="text-sm text-soft">
              Get the commands for a coding agent, an MCP server, or your own code in TypeScript or Python.
            </p>
          </div>
          <ConnectLink />
        </div>
      </div>
    </div>
  );
}
