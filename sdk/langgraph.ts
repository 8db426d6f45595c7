import { createHash } from "node:crypto";
import { Command } from "@langchain/langgraph";
import { type AdapterOptions, optionsFor } from "./adapter.ts";
import { describeRefusal, HoldpointError, hasCode } from "./errors.ts";
import { obtainConsent } from "./guard.ts";
import { type Answer, type AskedCall, dialectOf, type Interrupt } from "./interrupt-dialects.ts";
import { stringify } from "./json.ts";
import type { Run } from "./run.ts";

type Config = { configurable?: { thread_id?: unknown }; signal?: AbortSignal };
type Message = {
  tool_call_id?: string;
  status?: string;
  content?: unknown;
  tool_calls?: { id?: string; name: string; args: unknown }[];
};
type State = { __interrupt__?: Interrupt[]; messages?: Message[] };

type Allowed = { call_id: string; call: AskedCall };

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
  let result = await graph.invoke(input, config);
  for (let paused = result as State; paused?.__interrupt__?.length; paused = result as State) {
    const allowed: Allowed[] = [];
    // Asked from outside the node, which starts again from its first line on every resume.
    const answers = paused.__interrupt__.map(async (interrupt) => {
      const key = `interrupt-${createHash("sha256").update(`${thread}\0${interrupt.id}`).digest("hex").slice(0, 32)}`;
      return [interrupt.id, await answerInterrupt(run, key, interrupt, { options, allowed, signal: config.signal })];
    });
    const resume = new Command({ resume: Object.fromEntries(await Promise.all(answers)) });
    try {
      result = await graph.invoke(resume as Input, config);
    } catch (error) {
      const err_summary = error instanceof Error ? error.message : String(error);
      await Promise.allSettled(allowed.map(({ call_id }) => run.observe({ call_id, success: false, err_summary })));
      throw error;
    }
    for (const each of allowed) await reportResult(run, each, paused, result as State);
  }
  return result;
}

type Asking = { options: AdapterOptions; allowed: Allowed[]; signal?: AbortSignal };

async function answerInterrupt(run: Run, key: string, interrupt: Interrupt, asking: Asking): Promise<unknown> {
  if (typeof interrupt.value === "string") return askInWords(run, key, interrupt.value, asking);
  const dialect = dialectOf(interrupt);
  if (!dialect)
    throw new HoldpointError(
      "unknown_interrupt",
      `This interrupt is neither text nor a request about tool calls: ${stringify(interrupt.value ?? null).slice(0, 200)}`,
    );
  return dialect.resumeWith(
    await Promise.all(dialect.calls.map((call, index) => answerCall(run, `${key}-${index}`, call, asking))),
  );
}

async function askInWords(run: Run, request_id: string, text: string, { options, signal }: Asking): Promise<string> {
  const { timeout_seconds, ...waiting } = optionsFor("", options, signal);
  const { answers, note } = await run.ask({ request_id, questions: [{ text }], timeout_seconds }, waiting);
  return [answers[0]?.[0], note].filter(Boolean).join("\n\n");
}

async function answerCall(run: Run, call_id: string, call: AskedCall, asking: Asking): Promise<Answer> {
  const { tool, args, description } = call;
  const allows = (type: Answer["type"]) => call.allowed.includes(type);
  if (allows("respond") && !allows("approve") && !allows("edit"))
    return {
      type: "respond",
      message: await askInWords(run, call_id, `${description ?? tool}\n\n${stringify(args)}`, asking),
    };

  const { signal, onWaiting, editable = true, ...described } = optionsFor(tool, asking.options, asking.signal);
  // The graph's author asked for a person, so no rule answers in their place.
  const proposal = {
    rationale: description,
    ...described,
    call_id,
    tool,
    args,
    hold: true,
    editable: editable && allows("edit"),
  };
  try {
    const consent = await obtainConsent(run, proposal, { signal, onWaiting });
    asking.allowed.push({ call_id, call });
    return consent.edited || !allows("approve") ? { type: "edit", args: consent.args } : { type: "approve" };
  } catch (error) {
    const type = (["reject", "respond", "ignore"] as const).find(allows);
    if (!hasCode(error, "refused") || !type) throw error;
    return type === "ignore" ? { type } : { type, message: describeRefusal(error) };
  }
}

/** From the tool's message, where the graph keeps one. Otherwise all that is known is that the graph went on. */
async function reportResult(run: Run, { call_id, call }: Allowed, before: State, after: State): Promise<void> {
  const asked = before.messages?.findLast((message) => message.tool_calls?.length)?.tool_calls ?? [];
  const id =
    call.toolCallId ??
    asked.find(({ name, args }) => name === call.tool && stringify(args) === stringify(call.args))?.id;
  const message = id === undefined ? undefined : after?.messages?.findLast(({ tool_call_id }) => tool_call_id === id);
  const success = message?.status !== "error";
  await run.observe({
    call_id,
    success,
    output: message?.content,
    err_summary: success ? undefined : String(message?.content),
  });
}
