import { createHash } from "node:crypto";
import { isDeepStrictEqual } from "node:util";
import { ensureConfig, mergeConfigs, type RunnableConfig } from "@langchain/core/runnables";
import { Command } from "@langchain/langgraph";
import { type AdapterOptions, optionsFor } from "./adapter.ts";
import { describeRefusal, HoldpointError, hasCode, messageOf, RefusedError } from "./errors.ts";
import { obtainConsent, previewOf } from "./guard.ts";
import { type Answer, type AskedCall, dialectOf, type Interrupt } from "./interrupt-dialects.ts";
import { stringify } from "./json.ts";
import { schemaOf } from "./langchain-tools.ts";
import { usageReporter } from "./langchain-usage.ts";
import type { Run } from "./run.ts";
import { SpentCalls } from "./spent-calls.ts";
import { type InputSchema, readEdit, readInput, type ToolInput } from "./tool-input.ts";
import { errorIn } from "./tool-messages.ts";
import { type Expected, ToolWatch } from "./tool-watch.ts";
import { copyArguments, readable, withTypesOf } from "./values.ts";

export { guardTools } from "./langchain-tools.ts";
export { usageReporter } from "./langchain-usage.ts";

type Config = { configurable?: { thread_id?: unknown }; signal?: AbortSignal };
type ModelCall = { id?: string; name: string; args: unknown };
type State = { __interrupt__?: Interrupt[]; messages?: { tool_calls?: ModelCall[]; text?: string }[] };

type Allowed = Expected & { call_id: string; reported?: boolean };

/** One pause of the graph. */
type Round = {
  run: Run;
  options: AdapterOptions;
  signal: AbortSignal | undefined;
  /** An agent made by `createAgent` tells its tools. A bare graph does not. */
  tools: { name?: string; schema?: unknown }[];
  watch: ToolWatch;
  spent: SpentCalls;
  /** The model's latest calls, less those that an interrupt has been matched to. */
  unmatched: ModelCall[];
  allowed: Allowed[];
  /** What the model wrote with those calls, which is its answer if a person has asked about one. */
  said: string | undefined;
};

/** An answer that people have given. Calling it claims the one execution that a yes is good for. */
type Settled<Value> = () => Value | Promise<Value>;

/**
 * Invokes a graph or a LangChain agent, takes each interrupt to a person, and resumes with the answers until it is done.
 * After a crash, call it again on the same thread with `null` as input. Throws `StoppedError`, with the graph still
 * paused, if a person stops the run.
 */
export async function invokeWithReviews<Input, Options extends Config, Result>(
  run: Run,
  graph: { invoke(input: Input, config?: Options): Promise<Result> },
  input: Input,
  config: Options,
  options: AdapterOptions = {},
): Promise<Result> {
  const thread = config?.configurable?.thread_id;
  if (thread === undefined)
    throw new HoldpointError("not_configured", "Interrupts need a checkpointer and `configurable.thread_id`.");
  const [watch, spent] = [new ToolWatch(), new SpentCalls()];
  const inherited = ensureConfig(config as RunnableConfig).callbacks;
  const ours = [spent, watch, usageReporter(run)];
  const watched = { ...config, callbacks: mergeConfigs({ callbacks: inherited }, { callbacks: ours }).callbacks };
  const tools = Object(Object(graph).options).tools ?? [];

  let result = await graph.invoke(input, watched);
  let unreported: Allowed[] = [];
  for (let paused = result as State; paused?.__interrupt__?.length; paused = result as State) {
    watch.warnOfReplays();
    const reply = paused.messages?.findLast((message) => message.tool_calls?.length);
    const unmatched = [...(reply?.tool_calls ?? [])];
    const round: Round = {
      run,
      options,
      signal: config.signal,
      tools,
      watch,
      spent,
      unmatched,
      allowed: [],
      said: reply?.text?.trim(),
    };
    const resume = await answerAll(round, String(thread), paused.__interrupt__);
    watch.expect(round.allowed, paused);
    unreported = [...unreported, ...round.allowed];
    try {
      result = await graph.invoke(new Command({ resume }) as Input, watched);
    } catch (error) {
      await Promise.allSettled(unreported.map((call) => reportResult(run, call, messageOf(error))));
      throw error;
    }
    // A tool's message may come only after a further interrupt.
    const pausedAgain = Boolean((result as State)?.__interrupt__?.length);
    const isDue = (call: Allowed) => !pausedAgain || !call.toolCallId || call.result !== undefined;
    for (const call of unreported.filter(isDue)) await reportResult(run, call);
    unreported = unreported.filter((call) => !isDue(call));
  }
  return result;
}

/** Asked from outside the node, which starts again from its first line on every resume. */
async function answerAll(round: Round, thread: string, interrupts: Interrupt[]): Promise<Record<string, unknown>> {
  const settled = await Promise.all(
    interrupts.map(async (interrupt) => {
      const key = `interrupt-${createHash("sha256").update(`${thread}\0${interrupt.id}`).digest("hex").slice(0, 32)}`;
      return [interrupt.id, await settleInterrupt(round, key, interrupt)] as const;
    }),
  );
  // No yes is claimed until all are in. A crash meanwhile then loses none, and a brake pulled meanwhile holds for all.
  return Object.fromEntries(await Promise.all(settled.map(async ([id, claim]) => [id, await claim()])));
}

async function settleInterrupt(round: Round, key: string, interrupt: Interrupt): Promise<Settled<unknown>> {
  if (typeof interrupt.value === "string") {
    const words = await askInWords(round, key, interrupt.value);
    return () => words;
  }
  const dialect = dialectOf(interrupt);
  if (!dialect)
    throw new HoldpointError(
      "unknown_interrupt",
      `This interrupt is neither text nor a request about tool calls: ${stringify(interrupt.value ?? null).slice(0, 200)}`,
    );
  const settled = await Promise.all(
    dialect.calls.map((call, index) => {
      const toolCallId = call.toolCallId ?? round.watch.toolCallOf(interrupt.id) ?? matchModelCall(round, call);
      return settleCall(round, `${key}-${index}`, { ...call, toolCallId });
    }),
  );
  return async () => dialect.resumeWith(await Promise.all(settled.map((claim) => claim())));
}

function matchModelCall({ unmatched }: Round, { tool, args }: AskedCall): string | undefined {
  const index = unmatched.findIndex((call) => call.name === tool && isDeepStrictEqual(call.args, args));
  return index < 0 ? undefined : unmatched.splice(index, 1)[0]?.id;
}

async function askInWords({ run, options, signal }: Round, request_id: string, text: string): Promise<string> {
  const { timeout_seconds, ...waiting } = optionsFor("", options, signal);
  const { answers, note } = await run.ask({ request_id, questions: [{ text }], timeout_seconds }, waiting);
  return [answers[0]?.[0], note].filter(Boolean).join("\n\n");
}

/** What the card shows, what the tool will get, and how an edit is read. */
async function readCall({ tools }: Round, call: AskedCall) {
  const tool = tools.find(({ name }) => name === call.tool);
  const copies = copyArguments(call.args);
  if (!tool) return { ...copies, readEdit: (edits: unknown) => withTypesOf(copies.value, edits) };
  const schema = schemaOf(tool);
  const input = (await steadyInput(schema, copies.args)) ?? copies;
  return { ...input, readEdit: async (edits: unknown) => (await readEdit(schema, input, edits)).args };
}

/** The graph applies the schema again after a yes, so a default such as the time of day cannot be shown beforehand. */
async function steadyInput(schema: InputSchema, args: unknown): Promise<ToolInput | undefined> {
  // Input that does not fit is still shown, since a person can correct it.
  const [first, second] = await Promise.all([1, 2].map(() => readInput(schema, args).catch(() => undefined)));
  return isDeepStrictEqual(first, second) ? first : undefined;
}

async function settleCall(round: Round, call_id: string, call: AskedCall): Promise<Settled<Answer>> {
  const { tool, description, toolCallId } = call;
  const allows = (type: Answer["type"]) => call.allowed.includes(type);
  if (allows("respond") && !allows("approve") && !allows("edit")) {
    const message = await askInWords(round, call_id, `${description ?? tool}\n\n${stringify(readable(call.args))}`);
    return () => ({ type: "respond", message });
  }

  const { signal, onWaiting, editable = true, ...described } = optionsFor(tool, round.options, round.signal);
  const { args, value, readEdit } = await readCall(round, call);
  const proposal = {
    rationale: round.said || description,
    ...described,
    preview: previewOf(described.preview, args, value),
    call_id,
    tool,
    args,
    // The graph's author asked for a person, so no rule answers in their place.
    hold: true,
    editable: editable && allows("edit"),
  };
  const ask = (claim?: string) => obtainConsent(round.run, { ...proposal, claim }, { signal, onWaiting, readEdit });
  const refuse = (error: unknown): Answer => {
    const type = (["reject", "respond", "ignore"] as const).find(allows);
    if (!hasCode(error, "refused") || !type) throw error;
    if (toolCallId && error instanceof RefusedError && error.reason === "already_run")
      round.spent.add(toolCallId, tool, error);
    return type === "ignore" ? { type } : { type, message: describeRefusal(error) };
  };
  const refusal = await ask().then(() => undefined, refuse);
  if (refusal) return () => refusal;

  return () =>
    ask(crypto.randomUUID()).then((consent): Answer => {
      const allowed: Allowed = {
        call_id,
        toolCallId,
        remark: consent.remark,
        onRead: () => reportAtOnce(round.run, allowed),
      };
      round.allowed.push(allowed);
      if (toolCallId) round.spent.remove(toolCallId);
      // Without a tool message there is only the resume value, and no telling whether the graph passes that on.
      const remark =
        (toolCallId ? consent.remark : round.run.inbox.take({ guidance: consent.remark }).text) || undefined;
      if (consent.edited) return { type: "edit", args: consent.args, remark };
      return allows("approve") ? { type: "approve", remark } : { type: "edit", args: call.args, remark };
    }, refuse);
}

/** From the tool's message, where the graph made one. Otherwise all that is known is whether the graph went on. */
function observe(run: Run, { call_id, result }: Allowed, graphError?: string) {
  const err_summary = result ? errorIn(result) : graphError;
  return run.observe({ call_id, success: err_summary === undefined, output: result?.content, err_summary });
}

/** While the tool's message can still take what the reply brings. A failure is left to `reportResult`, which can throw it. */
async function reportAtOnce(run: Run, call: Allowed): Promise<string> {
  const observed = await observe(run, call).catch(() => undefined);
  if (!observed) return "";
  call.reported = true;
  const { text, confirm } = run.inbox.take(observed);
  await confirm();
  return text;
}

/** The graph has gone on, so messages stay in the inbox, for the next tool message or the graph's own code. */
async function reportResult(run: Run, call: Allowed, graphError?: string): Promise<void> {
  if (!call.reported) run.inbox.keep((await observe(run, call, graphError)).messages);
}
