import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { type ClientOptions, connect, connectAsAgent } from "@/cli/connection";
import { readInput } from "@/cli/files";
import { EXIT_CODES, inert, printJson, say, UsageError } from "@/cli/output";
import { GATE_ACTIONS, type GateAction, stageLabel } from "@/lib/contract/gates";
import type { Outcome } from "@/lib/contract/reviews";
import { asGateAction, type GateFile, type GateResponse } from "@/lib/formats/gate-files";
import { asText } from "@/lib/text/plain";
import { hasCode } from "@/sdk/errors";
import { awaitGate } from "@/sdk/gates";
import { Run } from "@/sdk/run";
import { segment } from "@/sdk/transport";
import type { Review, RunInfo } from "@/sdk/types";
import { responseTo } from "./answer";
import { GateFolder, hasSettled } from "./folder";
import { promptFor } from "./prompt";

type Options = ClientOptions & {
  stage: string;
  phase?: number;
  output?: string;
  file?: string;
  fact?: string[];
  warning?: string[];
  actions?: string;
  timeout?: number;
  run?: string;
  requestId?: string;
  repo?: string;
};

type Answer = {
  outcome: Outcome;
  message: string;
  edits?: Record<string, unknown> | null;
  note?: string | null;
  json: object;
};

const OUTCOMES: Record<GateAction, Outcome> = { approve: "proceed", edit: "proceed", reject: "revise", abort: "stop" };

async function gateIn({ stage, phase, output, file, fact = [], warning = [], actions }: Options): Promise<GateFile> {
  if ((output === undefined) === (file === undefined))
    throw new UsageError("Give the artifact as either --output TEXT or --file FILE.");
  const wrong = (what: string): never => {
    throw new UsageError(what);
  };
  return {
    stage,
    phase,
    stage_output: output ?? (await readInput(file ?? "")),
    facts: Object.fromEntries(
      fact.map((pair) => /^([^=]+)=(.*)/s.exec(pair)?.slice(1) ?? wrong("A --fact is NAME=VALUE.")),
    ),
    warnings: warning,
    actions: actions
      ?.split(",")
      .map((word) => asGateAction(word) ?? wrong(`--actions takes ${GATE_ACTIONS.join(",")}.`)) ?? [...GATE_ACTIONS],
  };
}

/** Nobody waits for the answer of a command that was interrupted. */
function onInterrupt(cleanUp: () => unknown): void {
  for (const signal of ["SIGINT", "SIGTERM"])
    process.once(signal, () =>
      Promise.resolve()
        .then(cleanUp)
        .finally(() => process.exit(EXIT_CODES.stop)),
    );
}

async function askServer(gate: GateFile, timeout_seconds: number, options: Options): Promise<Answer> {
  const transport = connectAsAgent(options);
  const path = `/runs/${segment(options.run ?? `gate-${randomUUID().slice(0, 13)}`)}`;
  const run = new Run(
    transport,
    await transport.request<RunInfo>("PUT", path, { body: options.run ? {} : { goal: stageLabel(gate) } }),
  );
  const body = { ...gate, request_id: options.requestId ?? randomUUID(), timeout_seconds };
  const sent = await transport.request<Review>("POST", `${path}/gates`, { body });
  let closePrompt: (() => void) | undefined;
  function onWaiting({ id, url, actions }: Review) {
    say(`Waiting at ${url}\nIt takes: ${actions.join(", ")}. Without an answer it aborts in ${timeout_seconds} s.`);
    onInterrupt(() => {
      const signal = AbortSignal.timeout(2_000);
      return options.run ? run.reviews.withdraw(id, { signal }) : run.end("aborted", { signal });
    });
    if (!process.stdin.isTTY || !process.env.HOLDPOINT_TOKEN) return;
    closePrompt = promptFor(gate, async ({ action, reason: note, edits }) => {
      const { status } = await connect(["token"], options)<Review>("POST", `/reviews/${id}/decision`, {
        action,
        note,
        edits,
      });
      if (status === "pending") say("Your vote is in. It waits for a second person.");
    });
  }
  if (sent.status === "pending") onWaiting(sent);
  const review = await awaitGate(run, sent, {
    timeout_seconds,
    onWaiting: sent.status === "pending" ? undefined : onWaiting,
  }).finally(() => closePrompt?.());
  const { action, reason, edits } = responseTo(review);
  const outcome = OUTCOMES[action];
  // A run that was made for this one gate ends with it.
  if (!options.run) await run.end(outcome === "stop" ? "aborted" : "completed");
  const message = (outcome === review.outcome ? review.message : reason) ?? "";
  return { outcome, message, edits, note: reason, json: { ...review, outcome, message } };
}

async function askByFile(gate: GateFile, timeoutSeconds: number, repo: string): Promise<Answer> {
  const folder = new GateFolder(repo);
  const stem = folder.ask(gate);
  say(
    `Waiting for ${folder.path}/${stem}_response.yaml\nIt takes: ${gate.actions.join(", ")}. Without an answer it aborts in ${timeoutSeconds} s.`,
  );
  const abort = (reason: string) => folder.respond(stem, { action: "abort", reason });
  onInterrupt(() => abort("The command that asked was interrupted."));
  const closePrompt = process.stdin.isTTY
    ? promptFor(gate, async (response) => folder.respond(stem, response))
    : undefined;
  try {
    const response = await awaitResponse(folder, stem, Date.now() + timeoutSeconds * 1_000, abort);
    const { action, reason, edits } = response;
    if (action !== "abort" && !gate.actions.includes(action))
      throw new Error(`The response says ${action}, which this gate does not take.`);
    if (action === "edit" && typeof edits?.stage_output !== "string")
      throw new Error("The response is an edit without edits.stage_output.");
    const outcome = OUTCOMES[action];
    return {
      outcome,
      message: `The answer is ${action}. ${reason ?? ""}`.trim(),
      note: reason,
      edits: action === "edit" ? edits : null,
      json: { outcome, ...response },
    };
  } finally {
    closePrompt?.();
  }
}

async function awaitResponse(
  folder: GateFolder,
  stem: string,
  giveUpAt: number,
  abort: (reason: string) => void,
): Promise<GateResponse> {
  for (; ; await sleep(200)) {
    const { responsePath: path, state } = folder.requests().find((request) => request.stem === stem) ?? {};
    if (!state) throw new Error("The request file was removed.");
    if (state === "dead") abort("A newer request replaced this one, or the pipeline was aborted.");
    if (!path && Date.now() >= giveUpAt) abort("Nobody answered in time.");
    // Another program may not write it atomically.
    if (!path || !hasSettled(path, 200)) continue;
    try {
      return folder.readResponse(path);
    } catch (error) {
      if (hasSettled(path, 3_000)) throw error;
    }
  }
}

export async function ask(options: Options): Promise<void> {
  const gate = await gateIn(options);
  const timeout = options.timeout ?? (process.stdin.isTTY || process.stderr.isTTY ? 3_600 : 60);
  const asking = options.repo ? askByFile(gate, timeout, options.repo) : askServer(gate, timeout, options);
  const { outcome, message, edits, note, json } = await asking.catch((error): Answer => {
    if (!hasCode(error, "stopped")) throw error;
    return { outcome: "stop", message: error.message, json: { outcome: "stop", message: error.message } };
  });
  say(`${{ proceed: "Approved", revise: "Rejected", stop: "ABORTED" }[outcome]}: ${message}`);
  // What the script needs next: the artifact to go on with, or why to make it again.
  const result = { proceed: asText(edits?.stage_output ?? gate.stage_output), revise: note ?? "", stop: "" }[outcome];
  if (options.json) printJson(json);
  else if (result) process.stdout.write(process.stdout.isTTY ? `${inert(result)}\n` : result);
  process.exitCode = EXIT_CODES[outcome];
}
