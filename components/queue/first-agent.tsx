"use client";

import { CircleCheck, CircleDot, KeyRound, Play } from "lucide-react";
import { useRouter } from "next/navigation";
import { Ago } from "@/components/text/time";
import { Button } from "@/components/ui/button";
import { CopyBlock } from "@/components/ui/copy";
import { Failure } from "@/components/ui/states";
import { Status } from "@/components/ui/status";
import { paths } from "@/lib/addresses/pages";
import { useAction } from "@/lib/client/actions";
import { useHasRole, useViewer } from "@/lib/client/viewer";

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

function firstCall(url: string, key: string): string {
  return [
    `curl -X PUT ${url}/api/v1/runs/hello \\`,
    `  -H "Authorization: Bearer ${key}" \\`,
    `  -d '{"agent": "my-agent", "goal": "Say hello"}'`,
  ].join("\n");
}

const connectClaudeCode = (url: string, key: string) =>
  `HOLDPOINT_URL=${url} \\\n  HOLDPOINT_KEY=${key} \\\n  holdpoint connect claude-code`;

export function FirstAgent({ lastReportAt, onKey }: { lastReportAt: string | null; onKey(): void }) {
  const { person, publicUrl } = useViewer();
  const isAdmin = useHasRole("admin");
  const create = useAction("createCredential", { onSuccess: onKey });
  return (
    <div className="flex min-h-0 flex-1 overflow-y-auto">
      <div className="m-auto grid w-full max-w-xl grid-cols-1 gap-6 px-4 py-8 md:px-6">
        <div>
          <h2 className="font-semibold text-xl">
            {lastReportAt ? "Your agent is connected" : "No agent has connected yet"}
          </h2>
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
        <div className="grid grid-cols-1 gap-3 border-t pt-6">
          <div>
            <h3 className="font-medium">Connect your own</h3>
            <p className="text-sm text-soft">
              {create.data
                ? "Run one of these. They hold the key, which is shown only once; agents read it from HOLDPOINT_KEY."
                : isAdmin
                  ? "An agent needs a key. It can report and ask with it, and never decide."
                  : "An agent needs a key. Ask an admin of this project for one."}
            </p>
          </div>
          {create.data && (
            <>
              <p className="caption">For Claude Code, in your project's folder</p>
              <CopyBlock text={connectClaudeCode(publicUrl, create.data.secret)} />
              <p className="caption">For any other agent, a first call</p>
              <CopyBlock text={firstCall(publicUrl, create.data.secret)} />
            </>
          )}
          {isAdmin && !create.data && (
            <Button
              size="large"
              className="justify-self-start"
              disabled={create.isPending}
              onClick={() => create.run("key", "First agent")}
            >
              <KeyRound className="size-3.5" />
              Create a key
            </Button>
          )}
          <Failure error={create.error} />
          {create.data && (
            <p role="status" className="text-sm">
              {lastReportAt ? (
                <Status tone="green" icon={CircleCheck}>
                  The first call arrived <Ago at={lastReportAt} />
                </Status>
              ) : (
                <Status tone="blue" icon={CircleDot}>
                  Waiting for the first call
                </Status>
              )}
            </p>
          )}
        </div>
      </div>
    </div>
  );
}
