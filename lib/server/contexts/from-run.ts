import { and, desc, eq, inArray, isNotNull } from "drizzle-orm";
import { attempts, calls, type RunRow, reviews } from "@/db/schema";
import { readReport } from "@/lib/contract/checkpoint";
import { TASK_STATUSES, type Task, type TaskStatus } from "@/lib/contract/contexts";
import type { Trigger } from "@/lib/contract/reviews";
import type { AttemptState } from "@/lib/contract/timeline";
import { todoListIn } from "@/lib/rules/calls/plans";
import { TODO_TOOLS } from "@/lib/rules/calls/tool-kinds";
import type { Services } from "@/lib/server/base/ctx";
import { stateColumns, stateIn } from "@/lib/server/timeline/attempt-rows";
import type { JsonObject } from "@/lib/text/json";
import { asText, head, oneLine } from "@/lib/text/plain";

const MAX_STEPS = 5_000;
const OUTPUTS = { count: 5, length: 4_000 };

const STATUS_OF: Record<AttemptState, TaskStatus> = {
  clean: "completed",
  unconfirmed: "completed",
  troubled: "completed",
  flagged: "completed",
  accepted: "completed",
  running: "in_progress",
  revised: "in_progress",
  unfinished: "pending",
  waiting: "blocked",
  stopped: "blocked",
};

/** A person may accept a failure, which does not make it a success. */
const statusOf = (state: AttemptState, triggers: Trigger[] | null): TaskStatus =>
  STATUS_OF[state] === "completed" && triggers?.includes("commitment_not_met") ? "blocked" : STATUS_OF[state];

/** A coding agent's own to-do list says more than the prompts that make its steps. */
export function todosIn(args: unknown): Task[] {
  return (todoListIn(args) ?? []).slice(0, 500).map(({ text, status }, index) => ({
    id: `todo-${index + 1}`,
    title: oneLine(text, 500),
    status: TASK_STATUSES.find((known) => known === status) ?? "pending",
  }));
}

export function outputOf(post: JsonObject | null): string {
  const text = asText(readReport(post).actual_output);
  return text.length > OUTPUTS.length ? `${head(text, OUTPUTS.length)}… [cut]` : text;
}

/** A run's steps as tasks, each by its latest attempt, and its last outputs. */
export async function stateOfRun(ctx: Services, run: RunRow): Promise<{ tasks: Task[]; recent_outputs: string[] }> {
  const { db } = ctx;
  const ofRun = eq(attempts.runPk, run.pk);
  const [steps, reports, [todoList]] = await Promise.all([
    db
      .select({ id: attempts.stepId, title: attempts.title, triggers: attempts.triggers, ...stateColumns(run) })
      .from(attempts)
      .leftJoin(reviews, eq(reviews.id, attempts.reviewId))
      .where(and(ofRun, eq(attempts.superseded, false)))
      .orderBy(desc(attempts.stepNumber))
      .limit(MAX_STEPS),
    db
      .select({ post: attempts.post })
      .from(attempts)
      .where(and(ofRun, isNotNull(attempts.post)))
      .orderBy(desc(attempts.position))
      .limit(OUTPUTS.count),
    db
      .select({ args: calls.args })
      .from(calls)
      .where(and(eq(calls.runPk, run.pk), inArray(calls.tool, TODO_TOOLS), eq(calls.taskId, "root")))
      .orderBy(desc(calls.pk))
      .limit(1),
  ]);
  return {
    tasks: [
      ...todosIn(todoList?.args),
      ...steps
        .reverse()
        .map((step) => ({ id: step.id, title: step.title, status: statusOf(stateIn(run, step), step.triggers) })),
    ],
    recent_outputs: reports
      .reverse()
      .map(({ post }) => outputOf(post))
      .filter(Boolean),
  };
}
