import { asSchema, type Tool, type ToolSet } from "ai";
import { type AdapterOptions, optionsFor, Remarks } from "./adapter.ts";
import { describeRefusal, HoldpointError, hasCode } from "./errors.ts";
import { stringify } from "./json.ts";
import type { Run } from "./run.ts";

/**
 * The same tools for the Vercel AI SDK, each of whose calls passes through Holdpoint. A refusal is thrown, which the
 * AI SDK hands to the model as the tool's error text.
 */
export function guardTools<Tools extends ToolSet>(run: Run, tools: Tools, options: AdapterOptions = {}): Tools {
  const guarded = Object.entries(tools).map(([name, tool]) => [name, guardTool(run, name, tool as Tool, options)]);
  return Object.fromEntries(guarded) as Tools;
}

function guardTool(run: Run, name: string, tool: Tool, options: AdapterOptions): Tool {
  const { execute } = tool;
  if (!execute)
    throw new HoldpointError(
      "not_configured",
      `The tool ${name} has no execute, so it runs where Holdpoint cannot hold it. Pass it apart.`,
    );
  const remarksByCall = new Map<string, Remarks>();
  return {
    ...tool,
    async execute(input, context) {
      const remarks = new Remarks();
      remarksByCall.delete(context.toolCallId);
      try {
        const result = await run.guard(
          name,
          input,
          async (args, { edited, remark }) => {
            remarks.add(remark);
            // Unedited input is kept as the schema made it, dates and all.
            return lastOf(execute.call(tool, edited ? await validated(tool, args) : input, context));
          },
          { ...optionsFor(name, options, context.abortSignal), onGuidance: remarks.add },
        );
        if (remarks.any) remarksByCall.set(context.toolCallId, remarks);
        return result;
      } catch (error) {
        if (hasCode(error, "refused")) error.message = describeRefusal(error);
        throw remarks.any && error instanceof Error ? new Error(remarks.after(error.message), { cause: error }) : error;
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
        return { ...shown, value: [...shown.value, { type: "text", text: remarks.after("").trim() }] };
      if (shown.type !== "text" && shown.type !== "json") return shown;
      return { type: "text", value: remarks.after(shown.type === "text" ? shown.value : stringify(shown.value)) };
    },
  } as Tool;
}

async function validated(tool: Tool, edits: unknown): Promise<unknown> {
  const result = await asSchema(tool.inputSchema).validate?.(edits);
  if (result && !result.success)
    throw new Error(`The supervisor's edit does not fit the tool, so nothing ran. ${result.error.message}`);
  return result ? result.value : edits;
}

/** A tool that streams has ended only with its last value. */
async function lastOf(result: unknown): Promise<unknown> {
  if (typeof result !== "object" || result === null || !(Symbol.asyncIterator in result)) return result;
  let last: unknown;
  for await (last of result as AsyncIterable<unknown>);
  return last;
}
