import { BaseCallbackHandler } from "@langchain/core/callbacks/base";

/**
 * Keeps a graph from starting a tool call whose one execution went to another replay of the thread. A refusal as the
 * resume value is not enough: once that replay has passed the interrupt, LangGraph ignores the value and starts the tool.
 */
export class SpentCalls extends BaseCallbackHandler {
  name = "holdpoint-spent-calls";
  override awaitHandlers = true;
  override raiseError = true;
  /** By the model's id for the call. Some providers use an id again, so the tool's name must match too. */
  readonly #spent = new Map<string, { tool: string; refusal: Error }>();

  add(toolCallId: string, tool: string, refusal: Error): void {
    this.#spent.set(toolCallId, { tool, refusal });
  }

  /** A later call with the same id has a yes of its own. */
  remove(toolCallId: string): void {
    this.#spent.delete(toolCallId);
  }

  override handleToolStart(...given: Parameters<NonNullable<BaseCallbackHandler["handleToolStart"]>>): void {
    const [, , , , , , tool, toolCallId = ""] = given;
    const spent = this.#spent.get(toolCallId);
    if (spent && spent.tool === tool) throw spent.refusal;
  }
}
