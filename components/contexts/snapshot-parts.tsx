"use client";

import { Check, Circle, CircleDot, Minus, OctagonPause, Pencil, Plus } from "lucide-react";
import { type ReactNode, useState } from "react";
import { AgentText } from "@/components/text/agent-text";
import { Marked } from "@/components/text/marked";
import { Button } from "@/components/ui/button";
import { Labelled } from "@/components/ui/page";
import { type Look, Status } from "@/components/ui/status";
import type { Change, Snapshot, SnapshotDiff, TaskStatus } from "@/lib/contract/contexts";
import { wholeOf } from "@/lib/contract/excerpt";
import { head } from "@/lib/text/plain";
import { changeText, TASK_STATUS_TEXT, valueText } from "@/lib/wording/snapshot-text";

const ROWS_AT_ONCE = 100;

/** A snapshot can hold thousands of tasks or variables, so only the first are drawn. */
function Rows<Item>({ label, items, children }: { label: string; items: Item[]; children(item: Item): ReactNode }) {
  const [shown, setShown] = useState(ROWS_AT_ONCE);
  if (items.length === 0) return null;
  return (
    <Labelled label={label}>
      <ul className="grid grid-cols-1 gap-1">
        {items.slice(0, shown).map((item, index) => (
          <li key={index} className="flex items-start gap-3 wrap-anywhere">
            {children(item)}
          </li>
        ))}
      </ul>
      {items.length > shown && (
        <Button className="mt-1" onClick={() => setShown(shown * 4)}>
          Show more of {items.length.toLocaleString("en")}
        </Button>
      )}
    </Labelled>
  );
}

const Word = ({ children, ...look }: Look & { children: string }) => (
  <Status {...look} className="h-5.5 w-24 shrink-0 text-xs">
    {children}
  </Status>
);

const Text = ({ children }: { children: string }) => (
  <div className="min-w-0 flex-1">
    <AgentText value={wholeOf(children)} />
  </div>
);

const Name = ({ children }: { children: string }) => (
  <span className="max-w-2/5 shrink-0 font-mono text-soft text-xs leading-5.5">
    <Marked text={head(children, 256)} code />
  </span>
);

const CHANGE_LOOKS: Record<Change["change"], Look & { children: string }> = {
  added: { tone: "green", icon: Plus, children: "Added" },
  removed: { tone: "red", icon: Minus, children: "Removed" },
  changed: { tone: "violet", icon: Pencil, children: "Changed" },
};

const FIELD_TEXT: Record<Change["field"], string> = {
  phase: "Phase",
  tasks: "Tasks",
  variables: "Variables",
  dependencies: "Dependencies",
};

export function Changes({ diff: { from, changes } }: { diff: SnapshotDiff }) {
  return (
    <div>
      {changes.length === 0 && (
        <p className="text-soft">
          {from
            ? "Its phase, tasks, variables and dependencies are as before."
            : "It has no phase, tasks, variables or dependencies."}
        </p>
      )}
      {Object.entries(FIELD_TEXT).map(([field, label]) => (
        <Rows key={field} label={label} items={changes.filter((change) => change.field === field)}>
          {(each) => (
            <>
              <Word {...CHANGE_LOOKS[each.change]} />
              <div className="flex min-w-0 flex-1 gap-3">
                {each.name !== null && field !== "tasks" && <Name>{each.name}</Name>}
                <Text>{changeText(each)}</Text>
              </div>
            </>
          )}
        </Rows>
      ))}
    </div>
  );
}

const TASK_LOOKS: Record<TaskStatus, Look> = {
  in_progress: { tone: "blue", icon: CircleDot },
  blocked: { tone: "red", icon: OctagonPause },
  pending: { tone: "grey", icon: Circle },
  completed: { tone: "green", icon: Check },
};

export function State({
  snapshot: { notes, phase, tasks, variables, dependencies, recent_outputs, revision, id },
}: {
  snapshot: Snapshot;
}) {
  const single = (label: string, text: string | null) => (
    <Rows label={label} items={text ? [text] : []}>
      {(each) => <Text>{each}</Text>}
    </Rows>
  );
  const named = (label: string, pairs: [string, unknown][]) => (
    <Rows label={label} items={pairs}>
      {([name, value]) => (
        <>
          <Name>{name}</Name>
          <Text>{valueText(value)}</Text>
        </>
      )}
    </Rows>
  );
  return (
    <div>
      {single("Notes", notes)}
      {single("Phase", phase)}
      <Rows label="Tasks" items={tasks}>
        {({ status, title }) => (
          <>
            <Word {...TASK_LOOKS[status]}>{TASK_STATUS_TEXT[status]}</Word>
            <Text>{title}</Text>
          </>
        )}
      </Rows>
      {named("Variables", Object.entries(variables))}
      {named(
        "Dependencies",
        dependencies.map(({ name, status }) => [name, status]),
      )}
      <Rows label="Recent outputs" items={recent_outputs}>
        {(output) => <Text>{output}</Text>}
      </Rows>
      {single("Revision", revision)}
      {single("Id", id)}
    </div>
  );
}
