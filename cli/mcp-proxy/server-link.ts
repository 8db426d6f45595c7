import { fieldsOf, toPlainNumber } from "@/lib/text/json";
import { ERRORS, errorReply, keyOf, type Message, metaOf } from "./messages";
import type { Upstream, UpstreamEvents } from "./upstream";

type AskOptions = {
  signal: AbortSignal;
  inputSchema?: unknown;
  /** How many reports of progress the proxy has sent for this request itself. */
  progressSent?: number;
};

type Asked = { settle(response: Message | undefined): void; progressKey: string | undefined; progressSent: number };

/** Pairs the server's responses with the requests that were sent to it, so that it cannot answer one that is held. */
export class ServerLink {
  /** Why the server has gone, once it has. */
  readonly ended: Promise<string>;
  readonly #asked = new Map<string | undefined, Asked>();
  readonly #upstream: Upstream;
  #whyGone: string | undefined;

  /** `onMessage` gets the server's own requests and notifications. */
  constructor(connect: (events: UpstreamEvents) => Upstream, onMessage: (message: Message) => void) {
    let resolve = (_why: string) => {};
    this.ended = new Promise((settle) => {
      resolve = settle;
    });
    this.#upstream = connect({
      onMessage: (message) => {
        if (message.method !== undefined) onMessage(this.#renumbered(message));
        else if (keyOf(message.id)) this.#asked.get(keyOf(message.id))?.settle(message);
        else if (message.error) onMessage(message);
      },
      onEnd: (why) => {
        resolve(why);
        this.#failAll(why);
      },
    });
  }

  /** Resolves to nothing once `signal` is aborted. */
  ask(request: Message, { signal, inputSchema, progressSent = 0 }: AskOptions): Promise<Message | undefined> {
    if (signal.aborted) return Promise.resolve(undefined);
    if (this.#whyGone) return Promise.resolve(errorReply(request.id, ERRORS.internal, this.#whyGone));
    return new Promise((resolve) => {
      const key = keyOf(request.id);
      const giveUp = () => settle(undefined);
      const settle = (response: Message | undefined) => {
        this.#asked.delete(key);
        signal.removeEventListener("abort", giveUp);
        resolve(response && { ...response, id: request.id });
      };
      signal.addEventListener("abort", giveUp);
      this.#asked.set(key, { settle, progressKey: keyOf(metaOf(request).progressToken), progressSent });
      this.#upstream.send(request, inputSchema);
    });
  }

  isAsked(id: unknown): boolean {
    return this.#asked.has(keyOf(id));
  }

  /** For a notification, or a response to the server's own request. */
  tell(message: Message): void {
    if (!this.#whyGone) this.#upstream.send(message);
  }

  async close(): Promise<void> {
    await this.#upstream.close();
    this.#failAll("The connection to the MCP server was closed.");
  }

  #failAll(why: string): void {
    this.#whyGone ??= why;
    const failure = errorReply(
      null,
      ERRORS.internal,
      `${this.#whyGone} The request may have been carried out in part.`,
    );
    for (const { settle } of [...this.#asked.values()]) settle(failure);
  }

  /** Progress must rise with each report, so the server's goes on from the proxy's. */
  #renumbered(message: Message): Message {
    const params = fieldsOf(message.params);
    const key = message.method === "notifications/progress" && keyOf(params.progressToken);
    const offset = key && [...this.#asked.values()].find(({ progressKey }) => progressKey === key)?.progressSent;
    if (!offset) return message;
    const shift = (count: unknown) => (count === undefined ? undefined : Number(toPlainNumber(count)) + offset);
    return { ...message, params: { ...params, progress: shift(params.progress), total: shift(params.total) } };
  }
}
