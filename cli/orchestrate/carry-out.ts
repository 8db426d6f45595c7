import { say } from "@/cli/output";
import { describeRefusal, hasCode } from "@/sdk/errors";
import { obtainConsent } from "@/sdk/guard";
import type { Run } from "@/sdk/run";
import type { Report, Review } from "@/sdk/types";
import { runCommand } from "./shell";
import type { Conversation, Plan } from "./worker-model";

export type Limits = { maxTurns: number; commandTimeout: number; confirm?: boolean };

export type Job = { step_id: string; instruction: string; summary: string; confirm(): Promise<unknown> };

const onWaiting = (review: Review) => say(`Waiting for a person: ${review.url}`);

export const briefOf = ({ summary, instruction }: Pick<Job, "summary" | "instruction">) =>
  `Where the work stands:\n${summary}\n\nThe instruction:\n${instruction}`;

export const approachOf = ({ approach, commands }: Plan) =>
  [approach, ...commands.map((command) => `$ ${command}`)].filter(Boolean).join("\n");

/** Resolves to what the model is told of it. */
async function runGuarded(
  run: Run,
  { step_id, confirm }: Job,
  move: { command: string; reason: string },
  limits: Limits,
  signal: AbortSignal,
): Promise<string> {
  const remarks: (string | null)[] = [];
  try {
    const { output, error } = await run.guard(
      "Bash",
      { command: move.command },
      async ({ command }, { by, remark }) => {
        // A pilot leaves a call to the harness's own prompt. This harness has none but a card.
        if (by === "pilot") {
          const held = { tool: "Bash", args: { command }, step_id, cwd: process.cwd(), rationale: move.reason };
          const prompt = { ...held, call_id: crypto.randomUUID(), hold: true, editable: false };
          remarks.push((await obtainConsent(run, prompt, { signal, onWaiting, readEdit: (edits) => edits })).remark);
        }
        await confirm();
        if (typeof command !== "string") return { output: "", error: "The edit held no command." };
        remarks.push(remark);
        say(`$ ${command}`);
        return runCommand(command, limits.commandTimeout, signal);
      },
      {
        step_id,
        task_scope_id: step_id,
        cwd: process.cwd(),
        rationale: move.reason,
        signal,
        onWaiting,
        failure: ({ error }) => error,
        onGuidance: (text, confirm) => {
          remarks.push(text);
          void confirm();
        },
      },
    );
    return [error ?? "It worked.", ...remarks, `Its output:\n${output}`].filter(Boolean).join("\n");
  } catch (error) {
    if (!hasCode(error, "refused")) throw error;
    say(`Refused: ${move.command}`);
    return describeRefusal(error);
  }
}

/** One instruction as one supervised step. Resolves to the report that was accepted. */
export async function carryOut(run: Run, model: Conversation, job: Job, limits: Limits): Promise<Report<string>> {
  const { signal } = model;
  async function work(): Promise<Report<string>> {
    let news = "Go ahead.";
    for (let turn = 0; turn < limits.maxTurns; turn++) {
      const { text, confirm } = run.inbox.take();
      const move = await model.move(text ? `${text}\n\n${news}` : news);
      await confirm();
      const { actual_output, met_commitment, deviations, concerns } = move;
      if (move.action === "report")
        return { actual_output, met_commitment: met_commitment === true, deviations, concerns };
      news = await runGuarded(run, job, move, limits, signal);
    }
    return { actual_output: `The model had not finished after ${limits.maxTurns} turns.`, met_commitment: false };
  }

  let report: Report<string> = { actual_output: "", met_commitment: false };
  await run.step(
    async ({ correction }) => {
      const plan = await model.plan(correction ? `A supervisor sent that back: ${correction}` : briefOf(job));
      const { commands: _commands, ...said } = plan;
      return {
        ...said,
        approach: approachOf(plan),
        step_id: job.step_id,
        instruction: job.instruction,
        tools_planned: ["Bash"],
        hold: limits.confirm,
      };
    },
    async () => {
      report = await work();
      return report;
    },
    { signal, onWaiting },
  );
  return report;
}
