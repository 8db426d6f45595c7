import type { Change, SnapshotState } from "@/lib/contract/contexts";
import { sameJson } from "@/lib/text/json";

export const EMPTY_STATE: SnapshotState = {
  agent: null,
  notes: null,
  phase: null,
  tasks: [],
  dependencies: [],
  variables: {},
  recent_outputs: [],
  revision: null,
};

type Named = Map<string | null, unknown>;

const NAMED_PARTS: Record<Change["field"], (state: SnapshotState) => Named> = {
  phase: ({ phase }) => new Map(phase === null ? [] : [[null, phase]]),
  tasks: ({ tasks }) => new Map(tasks.map(({ id, ...task }) => [id, task])),
  variables: ({ variables }) => new Map(Object.entries(variables)),
  dependencies: ({ dependencies }) => new Map(dependencies.map(({ name, status }) => [name, status])),
};

/** Things are matched by their id or name, so a new order is no change. */
export function diffStates(from: SnapshotState, to: SnapshotState): Change[] {
  return (Object.keys(NAMED_PARTS) as Change["field"][]).flatMap((field) => {
    const [old, next] = [NAMED_PARTS[field](from), NAMED_PARTS[field](to)];
    return [...new Set([...next.keys(), ...old.keys()])].flatMap((name): Change[] => {
      const change = !old.has(name) ? "added" : next.has(name) ? "changed" : "removed";
      const [before = null, after = null] = [old.get(name), next.get(name)];
      return change === "changed" && sameJson(before, after) ? [] : [{ field, name, change, before, after }];
    });
  });
}
