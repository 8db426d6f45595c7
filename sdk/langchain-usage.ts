import { BaseCallbackHandler } from "@langchain/core/callbacks/base";
import type { AIMessage } from "@langchain/core/messages";
import type { LLMResult } from "@langchain/core/outputs";
import { noteUsage } from "./adapter.ts";
import type { Run } from "./run.ts";
import type { UsageOptions } from "./usage.ts";

/** A graph under `invokeWithReviews` may also have been given a reporter by hand, and both hear of each reply. */
const counted = new WeakSet<object>();

class UsageReporter extends BaseCallbackHandler {
  name = "holdpoint-usage";
  /** The tokens must reach their step before the next one begins. */
  override awaitHandlers = true;
  readonly #askedModels = new Map<string, unknown>();

  constructor(
    private readonly run: Run,
    private readonly options: UsageOptions,
  ) {
    super();
  }

  override handleChatModelStart(...given: Parameters<NonNullable<BaseCallbackHandler["handleChatModelStart"]>>): void {
    const [, , runId, , , , metadata] = given;
    this.#askedModels.set(runId, metadata?.ls_model_name);
  }

  override handleLLMError(_error: unknown, runId: string): void {
    this.#askedModels.delete(runId);
  }

  override async handleLLMEnd({ generations }: LLMResult, runId: string): Promise<void> {
    const asked = this.#askedModels.get(runId);
    this.#askedModels.delete(runId);
    // Where a reply has several choices, each carries the usage of the whole request.
    const message: AIMessage | undefined = Object(generations[0]?.[0]).message;
    const usage = message?.usage_metadata;
    if (!usage || counted.has(message)) return;
    counted.add(message);
    const names = [message.response_metadata?.model_name, message.response_metadata?.model, asked];
    const spent = {
      model: names.find((name): name is string => typeof name === "string" && name !== "") ?? "unknown",
      input_tokens: usage.input_tokens,
      output_tokens: usage.output_tokens,
      cache_read_tokens: usage.input_token_details?.cache_read,
      cache_write_tokens: usage.input_token_details?.cache_creation,
    };
    await noteUsage(this.run, [spent], this.options);
  }
}

/** A callback handler that adds each reply's tokens to the run's step. */
export const usageReporter = (run: Run, options: UsageOptions = {}): BaseCallbackHandler =>
  new UsageReporter(run, options);
