import { asSchema, jsonSchema, type LanguageModelUsage, type ModelMessage, type Tool, type ToolSet } from "ai";
import { type AdapterOptions, callIdFor, guardToolCall, noteUsage, optionsFor, Remarks } from "./adapter.ts";
import { describeRefusal, HoldpointError, hasCode } from "./errors.ts";
import { stringify } from "./json.ts";
import type { Run } from "./run.ts";
import { type InputSchema, showInput, yields } from "./tool-input.ts";
import type { UsageOptions } from "./usage.ts";
import { readable } from "./values.ts";

/**
 * The same tools for the Vercel AI SDK, each of whose calls passes through Holdpoint. A refusal is thrown, which the
 * AI SDK hands to the model as the tool's error text.
 */
export function guardTools<Tools extends ToolSet>(run: Run, tools: Tools, options: AdapterOptions = {}): Tools {
  const guarded = Object.entries(tools).map(([name, tool]) => [name, guardTool(run, name, tool as Tool, options)]);
  return Object.fromEntries(guarded) as Tools;
}

/** An `onStepFinish` callback that adds each reply's tokens to the run's step. */
export function usageReporter(run: Run, options: UsageOptions = {}) {
  return ({ usage, response }: { usage: LanguageModelUsage; response: { modelId: string } }): Promise<void> => {
    const spent = {
      model: response.modelId,
      input_tokens: usage.inputTokens,
      output_tokens: usage.outputTokens,
      cache_read_tokens: usage.inputTokenDetails?.cacheReadTokens,
      cache_write_tokens: usage.inputTokenDetails?.cacheWriteTokens,
    };
    return noteUsage(run, [spent], options);
  };
}

function guardTool(run: Run, name: string, tool: Tool, options: AdapterOptions): Tool {
  const { execute } = tool;
  if (!execute)
    throw new HoldpointError(
      "not_configured",
      `The tool ${name} has no execute, so it runs where Holdpoint cannot hold it. Pass it apart.`,
    );
  const { inputSchema, schema, sourceOf } = watchSchema(tool);
  const remarksByCall = new Map<string, Remarks>();
  return {
    ...tool,
    inputSchema,
    async execute(value, context) {
      const { toolCallId, messages = [], abortSignal } = context;
      const remarks = new Remarks();
      remarksByCall.delete(toolCallId);
      try {
        const source = await sourceOf(value, inputBeforeApproval(messages, toolCallId));
        const input = source ? await showInput(schema, source.input, value) : { args: readable(value), value };
        const result = await guardToolCall(
          run,
          {
            tool: name,
            input,
            schema,
            remarks,
            execute: (allowed) => lastOf(execute.call(tool, allowed.value, context)),
          },
          {
            ...optionsFor(name, options, abortSignal),
            call_id: callIdFor(toolCallId, [name, source?.input ?? input.args, messages.length, messages.at(-1)]),
            // An edit of the schema's output would be transformed a second time.
            ...(!source && { editable: false }),
          },
        );
        if (remarks.text) remarksByCall.set(toolCallId, remarks);
        return result;
      } catch (error) {
        if (hasCode(error, "refused")) error.message = describeRefusal(error);
        throw remarks.onto(error);
      }
    },
    async toModelOutput(call) {
      const { output, toolCallId } = call;
      const plain =
        typeof output === "string"
          ? ({ type: "text", value: output } as const)
          : ({ type: "json", value: output ?? null } as const);
      const shown = (await tool.toModelOutput?.(call)) ?? plain;
      const remarks = remarksByCall.get(toolCallId);
      if (!remarks) return shown;
      if (shown.type === "content")
        return { ...shown, value: [...shown.value, { type: "text", text: remarks.deliver() }] };
      if (shown.type === "execution-denied") return shown;
      const text = remarks.after(typeof shown.value === "string" ? shown.value : stringify(shown.value));
      return { type: shown.type.startsWith("error") ? "error-text" : "text", value: text };
    },
  } as Tool;
}

/** The AI SDK gives `execute` only the schema's output, so the input behind each output is noted as it passes. */
function watchSchema(tool: Tool) {
  const original = asSchema(tool.inputSchema);
  const sources = new WeakMap<object, { input: unknown }>();
  const validate = async (input: unknown) => {
    const source = { input: structuredClone(input) };
    const result = (await original.validate?.(input)) ?? { success: true as const, value: input };
    if (result.success && typeof result.value === "object" && result.value) sources.set(result.value, source);
    return result;
  };
  const schema: InputSchema = async (input) => {
    const result = await validate(input);
    if (!result.success) throw result.error;
    return result.value;
  };
  /** A value that did not come straight from the schema has a source only if a guess can be proved. */
  async function sourceOf(value: unknown, guess: unknown = value) {
    return sources.get(Object(value)) ?? ((await yields(schema, guess, value)) ? { input: guess } : undefined);
  }
  return { inputSchema: jsonSchema(() => original.jsonSchema, { validate }), schema, sourceOf };
}

/** A call that waited for the AI SDK's own `needsApproval` comes back from the messages, which keep its input. */
function inputBeforeApproval(messages: ModelMessage[], toolCallId: string): unknown {
  const request = messages
    .flatMap(({ role, content }) => (role === "assistant" && Array.isArray(content) ? content : []))
    .findLast((part) => part.type === "tool-approval-request" && part.toolCallId === toolCallId);
  return request && "inputSchemaInput" in request ? request.inputSchemaInput : undefined;
}

/** A tool that streams has ended only with its last value. */
async function lastOf(result: unknown): Promise<unknown> {
  if (typeof result !== "object" || result === null || !(Symbol.asyncIterator in result)) return result;
  let last: unknown;
  for await (last of result as AsyncIterable<unknown>);
  return last;
}
