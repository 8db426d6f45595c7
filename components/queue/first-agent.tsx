"use client";

import type { ReactNode } from "react";
import { ConnectLink } from "@/components/agents/connect-link";
import { DemoButton } from "@/components/demo/demo-button";
import { ButtonLink } from "@/components/ui/button";
import { CopyBlock } from "@/components/ui/copy";
import { paths } from "@/lib/addresses/pages";
import { useViewer } from "@/lib/client/viewer";
import { DEFAULT_PROJECT } from "@/lib/contract/projects";

function Way({ title, about, children }: { title: string; about: string; children: ReactNode }) {
  return (
    <div className="grid grid-cols-1 justify-items-start gap-3 border-t pt-5">
      <div>
        <h3 className="font-medium">{title}</h3>
        <p className="text-sm text-soft">{about}</p>
      </div>
      {children}
    </div>
  );
}

/** The queue of a project to which no agent has reported. Any runs that it has were imported. */
export function FirstAgent({ hasRuns }: { hasRuns: boolean }) {
  const { person, project } = useViewer();
  const inProject = project.slug === DEFAULT_PROJECT ? "" : ` --project ${project.slug}`;
  return (
    <div className="flex min-h-0 flex-1 overflow-y-auto">
      <div className="m-auto grid w-full max-w-xl grid-cols-1 gap-5 px-4 py-8 md:px-6">
        <div>
          <h2 className="font-semibold text-xl">No agent has connected yet</h2>
          <p className="mt-1 text-soft">
            An agent's routine work goes on by itself. A risky call, or a report that the evidence contradicts, waits
            here for a person.
          </p>
        </div>
        {hasRuns && (
          <Way
            title="Look at your past sessions"
            about="Imported sessions never wait here. Their runs show which reports did not hold up, and which calls would have been held."
          >
            <ButtonLink href={paths.runs(project.slug)} prefetch={false} size="large">
              Open the runs
            </ButtonLink>
          </Way>
        )}
        {person.isAdmin && (
          <Way
            title="See it work"
            about="Scripted agents bring you five cards, starting with a false “All tests pass”. They work in a project of their own, and touch nothing."
          >
            <DemoButton variant={hasRuns ? "plain" : "primary"} />
          </Way>
        )}
        {person.isAdmin && !hasRuns && (
          <Way
            title="Try it on your past sessions"
            about="Run this in the folder where the server runs. For Codex, name ~/.codex/sessions, and for Gemini CLI, ~/.gemini/tmp."
          >
            <div className="w-full">
              <CopyBlock text={`npx holdpoint import ~/.claude/projects${inProject}`} />
            </div>
          </Way>
        )}
        <Way
          title="Connect your own"
          about="Get the commands for a coding agent, an MCP server, or your own code in TypeScript or Python."
        >
          <ConnectLink />
        </Way>
      </div>
    </div>
  );
}
