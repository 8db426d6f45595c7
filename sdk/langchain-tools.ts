import { type ToolCall, ToolMessage } from "@langchain/core/messages";
import type { StructuredToolInterface, ToolRunnableConfig } from "@langchain/core/tools";
import { isGraphInterrupt } from "@langchain/langgraph";
import { type AdapterOptions, callIdFor, guardToolCall, optionsFor, Remarks } from "./adapter.ts";
import { describeRefusal, HoldpointError, hasCode } from "./errors.ts";
import type { Run } from "./run.ts";
import { type InputSchema, readInput, type ToolInput } from "./tool-input.ts";
import { appendText, errorIn, toolMessagesIn } from "./tool-messages.ts";
import { hasFields } from "./values.ts";

/** How many of a tool's latest results are kept for a node that LangGraph starts again. */
const RESULTS_KEPT = 256;

/**
 * The same tools for LangChain and LangGraph, each of whose calls passes through Holdpoint and runs once. They wait in
 * place and raise no interrupt, so they need no checkpointer. A refusal is the tool's message.
 */
export function guardTools<Tool extends StructuredToolInterface>(
  run: Run,
  tools: Tool[],
  options: AdapterOptions = {},
): Tool[] {
  return tools.map((tool) => {
    if (typeof tool.invoke !== "function")
      throw new HoldpointError(
        "not_configured",
        `The tool ${tool.name} has no invoke, so it runs where Holdpoint cannot hold it. Pass it apart.`,
      );
    const invoke = guardedInvoke(run, tool, options);
    // `batch`, `stream` and `withConfig` all end in `invoke`; the older `call` does not.
    return Object.assign(Object.create(tool), { invoke, call: invoke });
  });
}

type Issue = { message: string; path?: unknown[] };
type StandardSchema = { validate(input: unknown): Promise<{ value?: unknown; issues?: Issue[] }> };

/** A Zod schema is read through its Standard Schema face. A JSON Schema changes no input, and the tool checks it. */
export function schemaOf(tool: { schema?: unknown } | undefined): InputSchema {
  const standard: StandardSchema | undefined = Object(tool?.schema)["~standard"];
  return async (input) => {
    // A tool that takes one string may be given it bare, which its schema does not describe.
    if (!standard || !hasFields(input)) return input;
    const { value, issues } = await standard.validate(input);
    if (!issues) return value;
    const problems = issues.map(({ message, path }) => (path?.length ? `${path.join(".")}: ${message}` : message));
    throw new Error(`The input does not match the tool's schema. ${problems.join("; ")}`);
  };
}

function guardedInvoke(run: Run, tool: StructuredToolInterface, options: AdapterOptions) {
  const results = new Map<string, Promise<unknown>>();
  return async (input: unknown, config: ToolRunnableConfig = {}): Promise<unknown> => {
    const call = hasFields(input) && input.type === "tool_call" ? (input as unknown as ToolCall) : undefined;
    const [id, args] = call ? [call.id, call.args] : [config.toolCall?.id, input];
    // The namespace names one execution of one node, and is the same when LangGraph starts that node again.
    const { thread_id, checkpoint_ns } = config.configurable ?? {};
    const call_id = callIdFor(id, [tool.name, args, thread_id, checkpoint_ns]);
    const start = () => runOnce(run, tool, { call_id, id, args, call, config }, options);
    // After a failure the server is asked again, and it refuses a call that has run.
    const result = results.get(call_id)?.catch(start) ?? start();
    if (checkpoint_ns) results.set(call_id, result);
    for (const oldest of results.keys()) {
      if (results.size <= RESULTS_KEPT) break;
      results.delete(oldest);
    }
    return result;
  };
}

type Invocation = {
  call_id: string;
  /** The model's id for the call. Without one the tool was called by hand, and returns no message. */
  id: string | undefined;
  args: unknown;
  call: ToolCall | undefined;
  config: ToolRunnableConfig;
};

async function runOnce(run: Run, tool: StructuredToolInterface, invocation: Invocation, options: AdapterOptions) {
  const { call_id, id, call, config } = invocation;
  const { name } = tool;
  const [schema, remarks] = [schemaOf(tool), new Remarks()];
  let output: unknown;
  async function execute({ args }: ToolInput) {
    output = await tool.invoke(call ? { ...call, args } : args, config).catch((error) => {
      if (!isGraphInterrupt(error)) throw error;
      throw new HoldpointError(
        "not_configured",
        `The guarded tool ${name} called interrupt(), which would start it a second time. Ask with run.ask instead.`,
      );
    });
    // What is reported is what the model reads, and not the message's envelope.
    return toolMessagesIn(output).at(-1)?.content ?? output;
  }
  try {
    await guardToolCall(
      run,
      { tool: name, input: await readInput(schema, invocation.args), schema, remarks, execute },
      { ...optionsFor(name, options, config.signal), call_id, failure: () => errorIn(toolMessagesIn(output).at(-1)) },
    );
  } catch (error) {
    if (!id || !(hasCode(error, "refused") || hasCode(error, "stopped"))) throw remarks.onto(error);
    return new ToolMessage({ status: "error", name, tool_call_id: id, content: describeRefusal(error) });
  }
  if (!remarks.text) return output;
  const message = toolMessagesIn(output).at(-1);
  if (message) appendText(message, remarks.deliver());
  return message || typeof output !== "string" ? output : remarks.after(output);
}
