import type { FunctionTool, Tool } from "@openai/agents-core";
import { type AdapterOptions, callIdFor, guardToolCall, optionsFor, Remarks } from "./adapter.ts";
import { describeRefusal, HoldpointError, hasCode } from "./errors.ts";
import { stringify } from "./json.ts";
import type { Run } from "./run.ts";
import { conformTo } from "./strict-schema.ts";

export { reportUsage, watchUsage } from "./openai-agents-usage.ts";

/** The Agents SDK turns a tool's error into a result that starts like this. */
const FAILED = /^An error occurred while running the tool\.|^Tool '.*' timed out/;

/** The same tools for the OpenAI Agents SDK, each of whose calls passes through Holdpoint. A refusal is the tool's result. */
export function guardTools<Context>(run: Run, tools: Tool<Context>[], options: AdapterOptions = {}): Tool<Context>[] {
  return tools.map((tool) => {
    if (tool.type !== "function")
      throw new HoldpointError(
        "not_configured",
        `${tool.name} is not a function tool, so Holdpoint cannot hold it. Pass it apart.`,
      );
    return { ...withoutChecksOnResult(tool), invoke: guardedInvoke(run, tool, options) };
  });
}

/** The tool's own `invoke` still applies both: the wait for a person is not its time, and a refusal is not its output. */
function withoutChecksOnResult<Original extends object>(tool: Original): Original {
  const validator = Object.getOwnPropertySymbols(tool).find(({ description }) =>
    description?.endsWith("OutputValidator"),
  );
  return { ...tool, timeoutMs: undefined, ...(validator && { [validator]: undefined }) };
}

type Invoke<Context> = FunctionTool<Context>["invoke"];

function guardedInvoke<Context>(
  run: Run,
  tool: Pick<FunctionTool<Context>, "name" | "invoke" | "inputGuardrails" | "parameters" | "strict">,
  options: AdapterOptions,
): Invoke<Context> {
  const { name } = tool;
  // Only a strict tool can have a Zod schema. Any other gets its input as it is.
  const schema = (input: unknown) => (tool.strict ? conformTo(tool.parameters, input) : input);
  return async (context, text, details) => {
    const remarks = new Remarks();
    const parsed = parseInput(text);
    const args = parsed ? schema(parsed.input) : text;
    const { callId, id } = details?.toolCall ?? {};
    try {
      const result = await guardToolCall(
        run,
        {
          tool: name,
          input: { args, value: args },
          schema,
          remarks,
          execute: ({ value }) =>
            // Without the runner's marks on `details`, the tool keeps its own time.
            tool.invoke(
              context,
              !parsed && value === text ? text : stringify(value),
              details && Object.fromEntries(Object.entries(details)),
            ),
        },
        {
          ...optionsFor(name, options, details?.signal),
          call_id: callIdFor(callId, [name, text, id, context?.usage?.requests]),
          // Guardrails have seen the model's input, and would not see an edit.
          ...(tool.inputGuardrails?.length && { editable: false }),
          failure: (result) => (typeof result === "string" && FAILED.test(result) ? result : undefined),
        },
      );
      return remarks.text ? remarks.after(typeof result === "string" ? result : stringify(result ?? null)) : result;
    } catch (error) {
      if (hasCode(error, "refused") || hasCode(error, "stopped")) return describeRefusal(error);
      throw error;
    }
  };
}

/** With `JSON.parse`, as the Agents SDK reads it, so that a card shows a long number as the tool will get it. */
function parseInput(text: string): { input: unknown } | undefined {
  try {
    return { input: JSON.parse(text || "{}") };
  } catch {
    return undefined;
  }
}
