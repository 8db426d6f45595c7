import type { ModelResponse, Runner, Usage } from "@openai/agents-core";
import { noteUsage } from "./adapter.ts";
import type { Run } from "./run.ts";
import type { UsageOptions } from "./usage.ts";

type Options = UsageOptions & { model?: string };

const countsOf = (usage: Usage) => ({
  input_tokens: usage.inputTokens,
  output_tokens: usage.outputTokens,
  cache_read_tokens: [usage.inputTokensDetails ?? []].flat().reduce((sum, each) => sum + (each.cached_tokens ?? 0), 0),
});

const nameOf = (model: unknown) => (typeof model === "string" && model ? model : "unknown");

/** A resumed run's result repeats the replies from before its pause. */
const counted = new WeakSet<ModelResponse>();

/** For each running total that is watched, how much of it has been dealt with. */
const watched = new WeakMap<Usage, ReturnType<typeof countsOf>>();

/** A total that is seen for the first time is either empty, or restored with what an earlier process has reported. */
function reportGrowth(run: Run, total: Usage, model: string, options: UsageOptions): Promise<void> {
  const now = countsOf(total);
  const before = watched.get(total) ?? now;
  watched.set(total, now);
  const spent = {
    model,
    input_tokens: now.input_tokens - before.input_tokens,
    output_tokens: now.output_tokens - before.output_tokens,
    cache_read_tokens: now.cache_read_tokens - before.cache_read_tokens,
  };
  return noteUsage(run, [spent], options);
}

/** Adds each reply's tokens to the step while a runner works, before the calls that the reply asks for are proposed. */
export function watchUsage(run: Run, runner: Runner, { model, ...options }: Options = {}): void {
  const report = ({ usage }: { usage: Usage }, agent: { model: unknown }) =>
    void reportGrowth(run, usage, model ?? nameOf(agent.model || runner.config.model), options);
  runner.on("agent_start", report);
  runner.on("agent_tool_start", report);
  runner.on("agent_handoff", report);
  runner.on("agent_end", report);
}

/**
 * Adds the tokens of a finished or paused run to the step, less those that `watchUsage` has added. The Agents SDK does
 * not say which model gave a reply, so all count for `model`, or else for the last agent's.
 */
export async function reportUsage(
  run: Run,
  result: { rawResponses: ModelResponse[]; lastAgent?: { model: unknown }; runContext?: { usage: Usage } },
  { model = nameOf(result.lastAgent?.model), ...options }: Options = {},
): Promise<void> {
  const total = result.runContext?.usage;
  if (total && watched.has(total)) {
    await reportGrowth(run, total, model, options);
    return run.usageSent();
  }
  const replies = result.rawResponses.filter((reply) => !counted.has(reply));
  for (const reply of replies) counted.add(reply);
  await noteUsage(
    run,
    replies.map(({ usage }) => ({ model, ...countsOf(usage) })),
    options,
  );
}
