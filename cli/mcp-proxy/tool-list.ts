import type { ToolAnnotations } from "@/lib/contract/calls";
import { fieldsOf, type JsonObject } from "@/lib/text/json";
import { type Message, metaOf } from "./messages";
import type { ServerLink } from "./server-link";

const HINTS = ["readOnlyHint", "destructiveHint", "idempotentHint", "openWorldHint"];
const LISTING_MS = 3_000;

/** What the server has said about its tools. It is shown to people, and decides nothing. */
export class ToolList {
  readonly #tools = new Map<unknown, JsonObject>();
  #listing: Promise<void> | undefined;

  learn(response: Message | undefined): void {
    const { tools } = fieldsOf(response?.result);
    for (const tool of Array.isArray(tools) ? tools.map(fieldsOf) : []) this.#tools.set(tool.name, tool);
  }

  forget(): void {
    this.#tools.clear();
    this.#listing = undefined;
  }

  /** A client need not list a tool before it calls it, so the proxy may have to. */
  async describe(call: Message, server: ServerLink): Promise<{ annotations: ToolAnnotations; inputSchema: unknown }> {
    const { name } = fieldsOf(call.params);
    if (!this.#tools.has(name)) {
      this.#listing ??= this.#list(call, server);
      await this.#listing;
    }
    const { annotations, inputSchema } = this.#tools.get(name) ?? {};
    const hints = Object.entries(fieldsOf(annotations)).filter(
      ([hint, value]) => HINTS.includes(hint) && typeof value === "boolean",
    );
    return { annotations: Object.fromEntries(hints), inputSchema };
  }

  async #list(call: Message, server: ServerLink): Promise<void> {
    const signal = AbortSignal.timeout(LISTING_MS);
    const _meta = { ...metaOf(call), progressToken: undefined };
    let cursor: unknown;
    do {
      const id = `holdpoint-${crypto.randomUUID()}`;
      const page = await server.ask(
        { jsonrpc: "2.0", id, method: "tools/list", params: { _meta, cursor } },
        { signal },
      );
      this.learn(page);
      cursor = fieldsOf(page?.result).nextCursor;
    } while (cursor);
  }
}
