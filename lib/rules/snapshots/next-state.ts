import type { SnapshotInput, SnapshotState, Task } from "@/lib/contract/contexts";
import { secretsIn, withoutSecrets } from "@/lib/wording/snapshot-text";

export type Earlier = { state: SnapshotState; runTaskIds: string[] };

/** What is given; else what the run has; else what was there before. */
export function nextState(
  earlier: Earlier,
  given: SnapshotInput,
  ofRun?: { agent: string; tasks: Task[]; recent_outputs: string[] },
): Earlier {
  const { state } = earlier;
  const replaced = new Set([...earlier.runTaskIds, ...(ofRun?.tasks ?? []).map(({ id }) => id)]);
  const kept = given.keep_tasks ? state.tasks.filter(({ id }) => !replaced.has(id)) : [];
  const changes = given.set_variables ?? {};
  const variables = Object.entries({ ...(given.variables ?? state.variables), ...changes }).filter(
    ([name]) => !Object.hasOwn(changes, name) || changes[name] !== null,
  );
  // Once a secret is no longer a variable, nothing would know it in the outputs that carry over.
  const current = secretsIn({ variables: Object.fromEntries(variables) });
  const former = secretsIn(state).filter((secret) => !current.includes(secret));
  const outputs = ofRun?.recent_outputs.length
    ? ofRun.recent_outputs
    : state.recent_outputs.map((text) => withoutSecrets(text, former));
  return {
    state: {
      agent: (given.agent ?? ofRun?.agent ?? state.agent) || null,
      notes: given.notes || null,
      phase: (given.phase ?? state.phase) || null,
      tasks: given.tasks ?? (ofRun ? [...kept, ...ofRun.tasks] : state.tasks),
      dependencies: given.dependencies ?? state.dependencies,
      variables: Object.fromEntries(variables),
      recent_outputs: given.recent_outputs ?? outputs,
      revision: (given.revision ?? state.revision) || null,
    },
    runTaskIds: given.tasks ? [] : (ofRun?.tasks.map(({ id }) => id) ?? earlier.runTaskIds),
  };
}
