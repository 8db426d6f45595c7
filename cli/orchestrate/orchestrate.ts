import { randomUUID } from "node:crypto";
import { connectAsAgent } from "@/cli/connection";
import { git } from "@/cli/git";
import { EXIT_CODES, messageOf, print, printJson, say } from "@/cli/output";
import { contextOfFolder } from "@/cli/snapshot/context-name";
import type { ContextOptions } from "@/cli/snapshot/snapshots";
import type { ModelServer } from "@/lib/services/model";
import { oneLine } from "@/lib/text/plain";
import { Context } from "@/sdk/context";
import { hasCode, StoppedError } from "@/sdk/errors";
import { Run } from "@/sdk/run";
import type { Transport } from "@/sdk/transport";
import type { RunInfo } from "@/sdk/types";
import { approachOf, briefOf, carryOut, type Limits } from "./carry-out";
import { givenInstructions, queuedInstructions, type Taken } from "./work-source";
import { Conversation, modelId, modelServer } from "./worker-model";

type Options = ContextOptions & Limits & { model: string; instruction?: string[]; dryRun?: boolean };

type Result = { instruction: string; status: "completed" | "failed" | "stopped"; output: string };

const NO_MODEL = "Set OPENROUTER_API_KEY, or HOLDPOINT_MODEL_URL for another OpenAI-compatible server.";

/** It asks the model for its plans, and changes nothing: no run, no snapshot, no pop. */
async function dryRun(
  context: Context,
  server: ModelServer | undefined,
  { model, instruction: given, json }: Options,
): Promise<void> {
  const instructions = given ?? (await context.queue.list()).items.map(({ instruction }) => instruction);
  const summary = await context.summary().then(
    ({ text }) => text,
    (error) => (hasCode(error, "not_found") ? "Nothing is saved yet." : Promise.reject(error)),
  );
  say(
    `A dry run with ${modelId(model)}: nothing is executed.${server ? "" : ` To see the model's plans too: ${NO_MODEL}`}`,
  );
  const items = [];
  for (const [index, instruction] of instructions.entries()) {
    const plan = server
      ? await new Conversation(server, new AbortController().signal).plan(briefOf({ instruction, summary }))
      : null;
    items.push({ instruction, plan });
    if (!json)
      print(
        [`${index + 1}. ${instruction}`, ...(plan ? [plan.interpretation, approachOf(plan)] : [])]
          .join("\n")
          .replaceAll("\n", "\n   "),
      );
  }
  if (json) printJson({ dry_run: true, model: modelId(model), items });
  else if (items.length === 0) say("The queue is empty.");
}

async function startRun(transport: Transport, context: Context, { model }: ModelServer): Promise<Run> {
  const body = {
    agent: oneLine(model, 100),
    goal: `Carry out instructions in ${context.name}`,
    workspace: process.cwd(),
  };
  const run = new Run(
    transport,
    await transport.request<RunInfo>("PUT", `/runs/orchestrate-${randomUUID().slice(0, 13)}`, { body }),
  );
  say(`Follow the run at ${run.url}`);
  return run;
}

export async function orchestrate(options: Options): Promise<void> {
  const transport = connectAsAgent(options, 60_000);
  const context = new Context(transport, options.context ?? contextOfFolder(process.cwd()));
  const server = modelServer(options.model);
  if (options.dryRun) return dryRun(context, server, options);
  if (!server) throw new Error(`No model server is set. ${NO_MODEL}`);

  const stop = new AbortController();
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"])
    process.once(signal, () => stop.abort(new Error("It was interrupted.")));
  const items: Result[] = [];
  let run: Run | undefined;
  // A person's stop also ends the command that is under way.
  const noticeStop = ({ status }: RunInfo) => status === "stopped" && stop.abort(new StoppedError(null));
  setInterval(() => run?.info({ signal: AbortSignal.timeout(1_000) }).then(noticeStop, () => {}), 1_000).unref();

  async function attempt({ instruction, confirm }: Taken, model: ModelServer): Promise<Omit<Result, "instruction">> {
    run ??= await startRun(transport, context, model);
    const { id: run_id } = run;
    const snapshot = (when: string) =>
      context.save({
        run_id,
        keep_tasks: true,
        notes: `${when} instruction ${items.length + 1}`,
        revision: git("rev-parse", "--verify", "HEAD"),
      });
    const { text: summary } = await context.summary("compact", { snapshot: (await snapshot("Before")).id });
    try {
      const job = { step_id: `instruction-${items.length + 1}`, instruction, summary, confirm };
      const { met_commitment, actual_output } = await carryOut(run, new Conversation(model, stop.signal), job, options);
      return { status: met_commitment ? "completed" : "failed", output: actual_output };
    } finally {
      await snapshot("After").catch((error) => say(`The snapshot after it was not saved. ${messageOf(error)}`));
    }
  }

  for await (const taken of options.instruction
    ? givenInstructions(options.instruction)
    : queuedInstructions(context, stop)) {
    const { instruction, settle } = taken;
    say(`▸ ${oneLine(instruction)}`);
    const { status, output } = await attempt(taken, server).catch((error) => ({
      status: hasCode(error, "stopped") || stop.signal.aborted ? ("stopped" as const) : ("failed" as const),
      output: messageOf(stop.signal.reason ?? error),
    }));
    await settle(status === "completed");
    items.push({ instruction, status, output });
    if (!options.json) print(`${{ completed: "Done", failed: "Failed", stopped: "Stopped" }[status]}: ${output}`);
    if (status !== "completed") break;
  }

  const status = items.at(-1)?.status ?? "completed";
  await run?.end(status === "stopped" ? "aborted" : status);
  if (options.json) printJson({ status, run_id: run?.id ?? null, url: run?.url ?? null, items });
  else if (items.length === 0) say("The queue is empty.");
  process.exitCode = { completed: 0, failed: 1, stopped: EXIT_CODES.stop }[status];
}
