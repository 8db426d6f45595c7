import type { FunctionTool, Tool } from "@openai/agents-core";
import { type AdapterOptions, optionsFor, Remarks } from "./adapter.ts";
import { describeRefusal, HoldpointError, hasCode } from "./errors.ts";
import { parse, stringify } from "./json.ts";
import type { Run } from "./run.ts";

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
  tool: Pick<FunctionTool<Context>, "name" | "invoke" | "inputGuardrails">,
  options: AdapterOptions,
): Invoke<Context> {
  return async (context, input, details) => {
    const remarks = new Remarks();
    const invoke = (args: unknown, edited: boolean) =>
      // Without the runner's marks on `details`, the tool keeps its own time.
      tool.invoke(context, edited ? stringify(args) : input, details && Object.fromEntries(Object.entries(details)));
    try {
      const result = await run.guard(
        tool.name,
        argumentsIn(input),
        (args, { edited, remark }) => {
          remarks.add(remark);
          return invoke(args, edited);
        },
        {
          ...optionsFor(tool.name, options, details?.signal),
          // Guardrails have seen the model's input, and would not see an edit.
          ...(tool.inputGuardrails?.length && { editable: false }),
          failure: (result) => (typeof result === "string" && FAILED.test(result) ? result : undefined),
          onGuidance: remarks.add,
        },
      );
      return remarks.any ? remarks.after(typeof result === "string" ? result : stringify(result ?? null)) : result;
    } catch (error) {
      if (hasCode(error, "refused") || hasCode(error, "stopped")) return describeRefusal(error);
      throw error;
    }
  };
}

function argumentsIn(input: string): unknown {
  try {
    return parse(input || "{}");
  } catch {
    return input;
  }
}
