import { MAX_TIMEOUT_SECONDS } from "@/lib/contract/limits";
import { parse, stringify } from "@/sdk/json";
import { Run } from "@/sdk/run";
import { Transport } from "@/sdk/transport";
import { denial, fit, type Handler, type HookEvent, type HookOutput, permissionDenial, required } from "./events";
import { readConnection } from "./stored-connection";
import { afterTool, beforeTool, requestPermission } from "./tools";

// Claude Code runs a tool if its hook crashes or times out. So every way out of this file prints an answer first.

/** Loaded on demand, since tool calls cannot spare the time. */
const ofTurns =
  (name: keyof typeof import("./turns")): Handler =>
  async (session) =>
    (await import("./turns.js"))[name](session);

const HANDLERS: Record<string, Handler> = {
  SessionStart: ofTurns("startSession"),
  UserPromptSubmit: ofTurns("startTurn"),
  PreToolUse: beforeTool,
  PermissionRequest: requestPermission,
  PostToolUse: afterTool,
  PostToolUseFailure: afterTool,
  PreCompact: ofTurns("beforeCompaction"),
  Stop: ofTurns("stopTurn"),
  StopFailure: ofTurns("failTurn"),
  SessionEnd: ofTurns("endSession"),
};

export const WAITING_EVENTS = ["PreToolUse", "PermissionRequest", "Stop"];

/** With the grace, under the 600 s that Claude Code gives a hook whose settings name no timeout. */
const DEFAULT_WAIT_SECONDS = 540;
/** Past the time for an answer, the hook gives up by itself. It is also all that the other events get. */
export const GRACE_SECONDS = 15;
const STDIN_MS = 5_000;
/** One try, and the time in which further ones may start: together under ten seconds. */
const TRY_MS = 4_500;
const RETRY_MS = 3_000;

/** By hand, since even Node's own parser takes a twentieth of the time that the hook may. */
function readFlags(args: string[]) {
  const words = args.flatMap((word) => /^(--\w+)=(.*)/s.exec(word)?.slice(1) ?? word);
  let [unattended, timeout, connection]: [boolean, string?, string?] = [false];
  for (let word = words.shift(); word !== undefined; word = words.shift()) {
    if (word === "--unattended") unattended = true;
    else if (word === "--timeout") timeout = words.shift() ?? "";
    else if (word === "--connection") connection = words.shift();
    else throw new Error(`The hook has no option ${word}.`);
  }
  const timeout_seconds = Number(timeout ?? DEFAULT_WAIT_SECONDS);
  if (!Number.isInteger(timeout_seconds) || timeout_seconds < 1 || timeout_seconds > MAX_TIMEOUT_SECONDS)
    throw new Error(`--timeout must be 1 to ${MAX_TIMEOUT_SECONDS} seconds.`);
  return { unattended, timeout_seconds, connection };
}

async function readEvent(): Promise<HookEvent> {
  const chunks: Buffer[] = [];
  await new Promise((resolve, reject) => {
    process.stdin
      .on("data", (chunk: Buffer) => chunks.push(chunk))
      .on("end", resolve)
      .on("error", reject);
  });
  try {
    const event = parse(Buffer.concat(chunks).toString().trim()) as HookEvent;
    required(event, "hook_event_name");
    return event;
  } catch {
    throw new Error("Its stdin was not a Claude Code event in JSON.");
  }
}

function connect(file: string | undefined): Transport {
  if (process.env.HOLDPOINT_TOKEN)
    throw new Error(
      "HOLDPOINT_TOKEN is set, and with a personal token the agent could decide its own reviews. Start Claude Code without it.",
    );
  return new Transport({ ...(file && readConnection(file)), agentOnly: true, timeoutMs: TRY_MS, retryForMs: RETRY_MS });
}

/** An event that could not be read may have been a tool call. */
function answerToFailure(eventName: string, cause: string, unattended: boolean): HookOutput {
  const refusal = `Holdpoint could not check this call, so it was not run. ${cause}`;
  if (eventName === "PreToolUse") return denial(refusal);
  if (eventName === "PermissionRequest") return unattended ? permissionDenial(refusal) : undefined;
  return { systemMessage: fit(`Holdpoint could not record this. ${cause}`) };
}

export async function runHook(args: string[]): Promise<void> {
  let eventName = "PreToolUse";
  let withdraw: (() => Promise<unknown>) | undefined;
  let timer: NodeJS.Timeout | undefined;
  let fail = (_error: unknown) => {};
  const failed = new Promise<never>((_, reject) => {
    fail = reject;
  });
  const giveUpIn = (ms: number, why: string) => {
    clearTimeout(timer);
    timer = setTimeout(() => fail(new Error(why)), ms);
  };
  process.on("uncaughtException", fail);

  async function answer(): Promise<HookOutput> {
    giveUpIn(STDIN_MS, "No event arrived on its stdin.");
    const event = await readEvent();
    eventName = event.hook_event_name;
    if (!Object.hasOwn(HANDLERS, eventName)) return undefined;
    const { connection, ...flags } = readFlags(args);
    const patience = GRACE_SECONDS + (WAITING_EVENTS.includes(eventName) ? flags.timeout_seconds : 0);
    giveUpIn(patience * 1_000, `No answer came in ${patience} s.`);
    const transport = connect(connection);
    const run = new Run(transport, { id: required(event, "session_id"), url: "" });
    const onWaiting = ({ id }: { id: string }) => {
      withdraw = () => run.reviews.withdraw(id, { signal: AbortSignal.timeout(1_000) });
      for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"])
        process.on(signal, () => fail(new Error("The hook was interrupted.")));
    };
    return HANDLERS[eventName]?.({
      ...flags,
      event,
      run,
      transport,
      onWaiting,
      workspace: process.env.CLAUDE_PROJECT_DIR || undefined,
    });
  }

  const output = await Promise.race([answer(), failed]).catch(async (error) => {
    await withdraw?.().catch(() => {});
    return answerToFailure(
      eventName,
      error instanceof Error ? error.message : String(error),
      args.includes("--unattended"),
    );
  });
  if (output) process.stdout.write(`${stringify(output)}\n`, () => process.exit(0));
  else process.exit(0);
}
