import { BaseCallbackHandler } from "@langchain/core/callbacks/base";
import type { ToolMessage } from "@langchain/core/messages";
import { isGraphInterrupt } from "@langchain/langgraph";
import { appendText, toolMessagesIn } from "./tool-messages.ts";

type Result = Pick<ToolMessage, "status" | "content">;

/** An allowed call whose tool message has not appeared yet. */
export type Expected = {
  toolCallId: string | undefined;
  remark: string | null;
  result?: Result;
  /** A model is about to read `result`. Resolves to what it should hear besides. */
  onRead(): Promise<string>;
};

/**
 * Watches a graph's tools and nodes. A resume value has no place for a note, and a message of our own between a call
 * and its result is refused by model providers, so the note is added to the tool's message as that is made.
 */
export class ToolWatch extends BaseCallbackHandler {
  name = "holdpoint";
  /** The message must be complete before the graph passes it on. */
  override awaitHandlers = true;
  readonly #expected = new Map<string, Expected>();
  readonly #unread = new WeakMap<ToolMessage, Expected>();
  readonly #running = new Map<string, { toolCallId: string | undefined; node: unknown }>();
  readonly #callsByNode = new Map<unknown, Set<string | undefined>>();
  readonly #interrupted = new Map<string | undefined, { toolCallId: string | undefined; node: unknown }>();
  /** Messages that were there before, whose ids a provider may use again. */
  readonly #earlier = new Set<string | undefined>();
  #warned = false;

  /** Called with the paused graph's state, before it is resumed. */
  expect(calls: Expected[], state: unknown): void {
    for (const { id } of toolMessagesIn(state)) if (id) this.#earlier.add(id);
    for (const call of calls) if (call.toolCallId) this.#expected.set(call.toolCallId, call);
  }

  /** The call whose tool raised this interrupt, if a tool did. */
  toolCallOf(interruptId: string | undefined): string | undefined {
    return this.#interrupted.get(interruptId)?.toolCallId;
  }

  /** LangGraph starts a whole node again on each resume, so tools that share one with an interrupt run again too. */
  warnOfReplays(): void {
    const shared = [...this.#interrupted.values()].some(({ node }) => (this.#callsByNode.get(node)?.size ?? 0) > 1);
    if (!shared || this.#warned) return;
    this.#warned = true;
    process.emitWarning(
      "A tool called interrupt() in a node that runs several tool calls. LangGraph runs all of them again on each resume, so a call that was approved once can run several times. Wrap the tools with guardTools from holdpoint/sdk/langgraph instead.",
      { code: "HOLDPOINT_INTERRUPT_IN_PARALLEL_TOOLS" },
    );
  }

  override handleToolStart(...given: Parameters<NonNullable<BaseCallbackHandler["handleToolStart"]>>): void {
    const [, , runId, , , metadata, , toolCallId] = given;
    const node = metadata?.langgraph_checkpoint_ns;
    this.#running.set(runId, { toolCallId, node });
    this.#callsByNode.set(node, (this.#callsByNode.get(node) ?? new Set<string | undefined>()).add(toolCallId));
  }

  override handleToolError(error: unknown, runId: string): void {
    const call = this.#running.get(runId);
    if (call && isGraphInterrupt(error))
      for (const { id } of error.interrupts) if (!this.#interrupted.has(id)) this.#interrupted.set(id, call);
    this.#running.delete(runId);
  }

  override handleToolEnd(_output: unknown, runId: string): void {
    this.#running.delete(runId);
  }

  override handleChainEnd(output: unknown): void {
    if (this.#expected.size === 0) return;
    // LangChain hands over anything but an object as `{ output }`.
    for (const message of toolMessagesIn([output, Object(output).output])) {
      const call = this.#expected.get(message.tool_call_id);
      if (!call || this.#earlier.has(message.id)) continue;
      this.#expected.delete(message.tool_call_id);
      call.result = { status: message.status, content: message.content };
      if (call.remark) appendText(message, call.remark);
      this.#unread.set(message, call);
    }
  }

  /** Not when the tool ends: until its node is checkpointed, a second process on this thread would run the tool again. */
  override async handleChatModelStart(_model: unknown, prompts: unknown[][]): Promise<void> {
    for (const message of toolMessagesIn(prompts)) {
      const call = this.#unread.get(message);
      this.#unread.delete(message);
      const guidance = await call?.onRead();
      if (guidance) appendText(message, guidance);
    }
  }
}
