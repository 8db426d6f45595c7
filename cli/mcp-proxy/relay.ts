import { messageOf } from "@/cli/output";
import { fieldsOf, isJsonObject } from "@/lib/text/json";
import { Consents } from "./consents";
import { ERRORS, errorReply, keyOf, log, type Message, parseMessage, pick } from "./messages";
import type { ProxyRun } from "./proxy-run";
import type { ServedFolder } from "./served";
import { ServerLink } from "./server-link";
import { ToolCalls } from "./tool-calls";
import { ToolList } from "./tool-list";
import type { Upstream, UpstreamEvents } from "./upstream";

/** Any other field is left out, since a server that ignores case would take `Method` for the method. */
const ENVELOPE = ["jsonrpc", "id", "method", "params", "result", "error"];

type RelayParts = {
  serverName: string;
  waitMs: number;
  folder: ServedFolder;
  run: ProxyRun;
  connect(events: UpstreamEvents): Upstream;
  toClient(message: Message | Message[]): void;
};

const invalid = (id: unknown, why: string) => errorReply(id, ERRORS.request, why);

/** Passes messages between a client and its server, and hands tool calls to `ToolCalls`. */
export class Relay {
  readonly server: ServerLink;
  readonly consents: Consents;
  readonly #tools = new ToolList();
  readonly #calls: ToolCalls;
  readonly #closing = new AbortController();
  /** The client's requests that have no answer yet, each with what cancels it. */
  readonly #open = new Map<string | undefined, AbortController>();
  readonly #replying = new Set<Promise<void>>();

  constructor(private readonly parts: RelayParts) {
    this.server = new ServerLink(parts.connect, (message) => {
      if (message.method === "notifications/tools/list_changed") this.#tools.forget();
      parts.toClient(message);
    });
    this.consents = new Consents(parts.run);
    const { server, consents } = this;
    this.#calls = new ToolCalls({ ...parts, server, consents, tools: this.#tools, closing: this.#closing.signal });
  }

  receive(line: string): void {
    const replying = this.#reply(line).finally(() => this.#replying.delete(replying));
    this.#replying.add(replying);
  }

  /** Gives up the calls that are held, ends the server, and resolves when every request has its answer. */
  async close(why: string): Promise<void> {
    this.#closing.abort(why);
    await this.server.close();
    await Promise.all(this.#replying);
  }

  /** The members of a batch go to the server one by one, and their answers come back together. */
  async #reply(line: string): Promise<void> {
    const { toClient } = this.parts;
    let parsed: unknown;
    try {
      parsed = parseMessage(line);
    } catch (error) {
      return toClient(errorReply(null, ERRORS.parse, `The message cannot be read. ${messageOf(error)}`));
    }
    const batch = Array.isArray(parsed) && parsed.length > 0 ? parsed : undefined;
    const answers = await Promise.all((batch ?? [parsed]).map((message) => this.#answer(message)));
    const replies = answers.filter((answer) => answer !== undefined);
    if (replies[0]) toClient(batch ? replies : replies[0]);
  }

  async #answer(given: unknown): Promise<Message | undefined> {
    if (!isJsonObject(given)) return invalid(null, "A message must be an object.");
    const message = pick(given, ENVELOPE);
    const { id = null, method } = message;
    try {
      if (method === undefined && ("result" in message || "error" in message)) {
        this.parts.folder.learn(message);
        return void this.server.tell(message);
      }
      if (typeof method !== "string" || !/^[!-~]+$/.test(method)) return invalid(id, "A request needs a method.");
      if (method !== "tools/call" && method.toLowerCase() === "tools/call")
        return invalid(id, 'The method is spelt "tools/call".');
      return "id" in message ? await this.#request(message) : void this.#notify(message);
    } catch (error) {
      log(messageOf(error));
      return method && "id" in message ? errorReply(id, ERRORS.internal, messageOf(error)) : undefined;
    }
  }

  #notify(message: Message): void {
    if (message.method === "tools/call")
      throw new Error("Left out a tool call without an id, which can get no answer.");
    const { requestId } = fieldsOf(message.params);
    const cancel = message.method === "notifications/cancelled" ? this.#open.get(keyOf(requestId)) : undefined;
    // The server has never heard of a call that is held.
    if (!cancel || this.server.isAsked(requestId)) this.server.tell(message);
    cancel?.abort();
  }

  async #request(request: Message): Promise<Message | undefined> {
    const key = keyOf(request.id);
    if (!key) return invalid(null, "A request's id must be a string or a number.");
    // Under its own id, this error would read as the answer to the first request.
    if (this.#open.has(key)) return invalid(null, `A request with the id ${key.slice(0, 100)} is still open.`);
    const cancel = new AbortController();
    const { signal } = cancel;
    this.#open.set(key, cancel);
    try {
      const response = await (request.method === "tools/call"
        ? this.#calls.answer(request, signal)
        : this.server.ask(request, { signal }));
      if (request.method === "tools/list") this.#tools.learn(response);
      return signal.aborted ? undefined : response;
    } finally {
      this.#open.delete(key);
    }
  }
}
