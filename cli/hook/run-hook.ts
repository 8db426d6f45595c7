import { HARNESSES, type HarnessName } from "@/cli/harnesses";
import { refusePersonalToken } from "@/cli/login/personal-token";
import { loginUnlessKeyIsSet } from "@/cli/login/stored-logins";
import { isJsonObject, type JsonObject } from "@/lib/text/json";
import { parse, stringify } from "@/sdk/json";
import { Run } from "@/sdk/run";
import { senderOf, standsAside, workspaceOf } from "./borrowed-hooks";
import { withCallId, withIdOfItsCall } from "./call-ids";
import { patienceFor } from "./deadline";
import { type Answer, couldNotRecord, type Decoded, type EventKind, PASS } from "./events";
import { readFlags } from "./flags";
import type { Decoders, Harness } from "./harness";
import { catchUp, orAnnounce, orPassIfRoutine, orSpoolResult } from "./offline/fallbacks";
import { HookTransport } from "./offline/transport";
import type { Session } from "./session";
import { readConnection } from "./stored-connection";
import { askQuestions, checkCall, recordResult, requestPermission } from "./tools";

// A harness runs a tool if its hook crashes or times out. So every way out of this file prints an answer first.

/** Loaded on demand, since tool calls cannot spare the time. */
const turns = () => import("./turns");

const HANDLERS: { [Kind in EventKind]: (session: Session, event: Decoded[Kind]) => Promise<Answer> } = {
  call: withCallId(orPassIfRoutine(checkCall)),
  questions: askQuestions,
  permission: requestPermission,
  result: withIdOfItsCall(orSpoolResult(recordResult)),
  sessionStart: orAnnounce<"sessionStart">(async (...args) => (await turns()).startSession(...args)),
  prompt: orAnnounce<"prompt">(async (...args) => (await turns()).startTurn(...args)),
  compaction: async (...args) => (await turns()).beforeCompaction(...args),
  turnEnd: async (...args) => (await turns()).stopTurn(...args),
  turnFailure: async (...args) => (await turns()).failTurn(...args),
  sessionEnd: async (...args) => (await turns()).endSession(...args),
};

const STDIN_MS = 5_000;
/** One try, and the time in which further ones may start: together under ten seconds. */
const TRY_MS = 4_500;
const RETRY_MS = 3_000;

type Received = { sender: HarnessName; input: JsonObject; kind: EventKind | undefined };

async function readEvent(name: HarnessName): Promise<Received> {
  const chunks: Buffer[] = [];
  await new Promise((resolve, reject) => {
    process.stdin
      .on("data", (chunk: Buffer) => chunks.push(chunk))
      .on("end", resolve)
      .on("error", reject);
  });
  try {
    const input = parse(Buffer.concat(chunks).toString().trim());
    if (isJsonObject(input)) {
      const sender = senderOf(name, input);
      return { sender, input, kind: HARNESSES[sender].kindOf(input) };
    }
  } catch {
    // Broken JSON and another program's JSON get the same message.
  }
  throw new Error(`Its stdin was not a ${HARNESSES[name].label} event in JSON.`);
}

function connect(name: HarnessName, file: string | undefined, runId: string): HookTransport {
  refusePersonalToken(HARNESSES[name].label);
  const stored = file ? readConnection(file, name) : loginUnlessKeyIsSet();
  if (!stored && !process.env.HOLDPOINT_KEY)
    throw new Error("No agent key. Run `holdpoint login URL` in a terminal, or set HOLDPOINT_KEY.");
  return new HookTransport(
    { ...stored, harness: name, agentOnly: true, timeoutMs: TRY_MS, retryForMs: RETRY_MS },
    runId,
  );
}

function handle<Kind extends EventKind>(session: Session, kind: Kind, input: JsonObject): Promise<Answer> {
  const decoders: Partial<Decoders> = session.harness.decode;
  const decode = decoders[kind];
  if (!decode) throw new Error(`The hook cannot read this event of ${session.harness.label}.`);
  return HANDLERS[kind](session, decode(input));
}

function answerToFailure(kind: EventKind, error: unknown, unattended: boolean): Answer {
  const cause = error instanceof Error ? error.message : String(error);
  const denial: Answer = { kind: "deny", reason: `Holdpoint could not check this call, so it was not run. ${cause}` };
  if (kind === "call" || kind === "questions") return denial;
  if (kind === "permission") return unattended ? denial : PASS;
  return couldNotRecord(cause);
}

export async function runHook(name: HarnessName, args: string[]): Promise<void> {
  let harness: Harness = HARNESSES[name];
  // An event that could not be read may have been a tool call.
  let received: { kind: EventKind; input?: JsonObject } = { kind: "call" };
  let withdraw: (() => Promise<unknown>) | undefined;
  let onPrinted: (() => Promise<void>) | undefined;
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

  async function answer(): Promise<object | undefined> {
    giveUpIn(STDIN_MS, "No event arrived on its stdin.");
    const { sender, kind, input } = await readEvent(name);
    harness = HARNESSES[sender];
    if (!kind) return harness.encode(PASS, input);
    received = { kind, input };
    const { connection, ...flags } = readFlags(args, harness.defaultWaitSeconds);
    const patience = patienceFor(kind, flags.timeout_seconds);
    giveUpIn(patience * 1_000, `No answer came in ${patience} s.`);
    const origin = harness.originOf(input);
    const workspace = workspaceOf({ hook: name, sender }, origin);
    if (await standsAside({ hook: name, sender }, origin.sessionId, workspace ?? origin.cwd ?? ".")) return undefined;
    const transport = connect(sender, connection, origin.sessionId);
    const run = new Run(transport, { id: origin.sessionId, url: "" });
    const onWaiting = ({ id }: { id: string }) => {
      withdraw = () => run.reviews.withdraw(id, { signal: AbortSignal.timeout(1_000) });
      for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"])
        process.on(signal, () => fail(new Error("The hook was interrupted.")));
    };
    const session = { ...flags, harness, origin, run, transport, onWaiting, workspace, offline: transport.folder };
    await catchUp(transport, kind);
    const given = await handle(session, kind, input);
    if ("onPrinted" in given) onPrinted = given.onPrinted;
    return harness.encode(given, input);
  }

  const output = await Promise.race([answer(), failed]).catch(async (error) => {
    await withdraw?.().catch(() => {});
    return harness.encode(answerToFailure(received.kind, error, args.includes("--unattended")), received.input);
  });
  if (!output) process.exit(0);
  process.stdout.write(`${stringify(output)}\n`, async (error) => {
    if (!error) await onPrinted?.();
    process.exit(0);
  });
}
