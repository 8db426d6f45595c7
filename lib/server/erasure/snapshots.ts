import { and, eq, gte, inArray, or, type SQL } from "drizzle-orm";
import { attempts, calls, contexts, events, type RunRow, snapshots } from "@/db/schema";
import { ERASED } from "@/lib/contract/audit";
import { TODO_TOOLS } from "@/lib/rules/calls/tool-kinds";
import { wildcard } from "@/lib/rules/policy/wildcard";
import type { Tx } from "@/lib/server/base/transaction";
import { outputOf, todosIn } from "@/lib/server/contexts/from-run";
import { lockSnapshotSaves } from "@/lib/server/contexts/load";

// A snapshot takes a run's titles and outputs, and each later snapshot of its context may carry them over, also one of
// another run. So the texts are followed by their value, from each snapshot to the next.

type Texts = { titles: Set<string>; outputs: Set<string> };

/** What a snapshot would have taken from these attempts and calls. */
export async function textsForSnapshots(tx: Tx, ofAttempts: SQL, ofCalls: SQL): Promise<Texts> {
  const steps = await tx.db.select({ title: attempts.title, post: attempts.post }).from(attempts).where(ofAttempts);
  const todoLists = await tx.db
    .select({ args: calls.args })
    .from(calls)
    .where(and(ofCalls, inArray(calls.tool, TODO_TOOLS)));
  const tasks = [...steps, ...todoLists.flatMap(({ args }) => todosIn(args))];
  return {
    titles: new Set(tasks.map(({ title }) => title)),
    outputs: new Set(steps.map(({ post }) => outputOf(post))),
  };
}

/** An output that was carried over has lost the values of secrets that are no longer variables. */
const isOneOf = (outputs: Set<string>, text: string): boolean =>
  outputs.has(text) || (text.includes("[masked]") && [...outputs].some(wildcard(text.replaceAll("[masked]", "*"))));

/** Returns whether the snapshot held any of the texts. */
async function eraseInSnapshot(tx: Tx, pk: number, { titles, outputs }: Texts): Promise<boolean> {
  const [row] = await tx.db.select({ state: snapshots.state }).from(snapshots).where(eq(snapshots.pk, pk));
  if (!row) return true;
  const { state } = row;
  const recent_outputs = state.recent_outputs.filter((text) => !isOneOf(outputs, text));
  if (recent_outputs.length === state.recent_outputs.length && !state.tasks.some(({ title }) => titles.has(title)))
    return false;
  const tasks = state.tasks.map((task) => (titles.has(task.title) ? { ...task, title: ERASED } : task));
  await tx.db
    .update(snapshots)
    .set({ state: { ...state, tasks, recent_outputs } })
    .where(eq(snapshots.pk, pk));
  return true;
}

export async function eraseInSnapshots(tx: Tx, run: RunRow, texts: Texts): Promise<void> {
  await lockSnapshotSaves(tx, run.projectPk, "exclusive");
  // Pruning may have removed the snapshot that names the run, and kept those that carried its texts over.
  const prunings = await tx.db
    .select({ data: events.data })
    .from(events)
    .where(
      and(
        eq(events.projectPk, run.projectPk),
        eq(events.type, "snapshots.pruned"),
        gte(events.createdAt, run.createdAt),
      ),
    );
  const pruned = [...new Set(prunings.map(({ data }) => String(data.context)))];
  const ofRun = tx.db.select({ pk: snapshots.contextPk }).from(snapshots).where(eq(snapshots.runPk, run.pk));
  const touched = await tx.db
    .select({ pk: contexts.pk, name: contexts.name })
    .from(contexts)
    .where(and(eq(contexts.projectPk, run.projectPk), or(inArray(contexts.pk, ofRun), inArray(contexts.name, pruned))));
  for (const context of touched) {
    const chain = await tx.db
      .select({ pk: snapshots.pk, runPk: snapshots.runPk })
      .from(snapshots)
      .where(eq(snapshots.contextPk, context.pk))
      .orderBy(snapshots.pk);
    let mayCarry = pruned.includes(context.name);
    for (const { pk, runPk } of chain)
      if (mayCarry || runPk === run.pk) mayCarry = await eraseInSnapshot(tx, pk, texts);
  }
}
