// The client's side of MCP's Streamable HTTP. The official transports round long numbers, and `fetch` ends a stream
// that is silent for five minutes.
import { type IncomingMessage, request as plainRequest } from "node:http";
import { request as secureRequest } from "node:https";
import { setTimeout as sleep } from "node:timers/promises";
import { createParser } from "eventsource-parser";
import { messageOf } from "@/cli/output";
import { fieldsOf, isJsonObject, stringifyExact } from "@/lib/text/json";
import { type HeaderValues, headersFromBody } from "./http-headers";
import {
  ERRORS,
  errorReply,
  keyOf,
  log,
  MAX_MESSAGE_BYTES,
  type Message,
  TOO_LARGE,
  versionInRequest,
} from "./messages";
import { messagesIn, type Upstream, type UpstreamEvents } from "./upstream";

const RECONNECT_MS = 1_000;
const GOODBYE_MS = 1_000;
const NOTIFICATION_MS = 10_000;

/** Where a stream of events has got to, so that it can be resumed. */
type Position = { lastEventId?: string; retryMs: number };

const isEventStream = (reply: IncomingMessage) => /^text\/event-stream/i.test(reply.headers["content-type"] ?? "");
const isOk = ({ statusCode = 0 }: IncomingMessage) => statusCode >= 200 && statusCode < 300;

function describeStatus({ statusCode = 0 }: IncomingMessage): string {
  if (statusCode === 401 || statusCode === 403) return `It answered HTTP ${statusCode}. Check the proxy's --header.`;
  if (statusCode >= 300 && statusCode < 400) return "It answered with a redirect. Give its final address as --url.";
  return `It answered HTTP ${statusCode}.`;
}

/** Hands over each message of a reply, which is JSON or a stream of events. */
async function readReply(reply: IncomingMessage, position: Position, onMessage: (message: Message) => void) {
  let body = "";
  let unread = 0;
  const events = createParser({
    onRetry(ms) {
      position.retryMs = ms;
    },
    onEvent({ id, event = "message", data }) {
      unread = 0;
      position.lastEventId = id ?? position.lastEventId;
      if (event === "message" && data) messagesIn(data).forEach(onMessage);
    },
  });
  for await (const text of reply.setEncoding("utf8")) {
    unread += Buffer.byteLength(text);
    if (unread > MAX_MESSAGE_BYTES) throw new Error(TOO_LARGE);
    if (isEventStream(reply)) events.feed(text);
    else body += text;
  }
  if (body && /json/i.test(reply.headers["content-type"] ?? "")) messagesIn(body).forEach(onMessage);
}

export class HttpUpstream implements Upstream {
  readonly #closing = new AbortController();
  readonly #open = new Map<string | undefined, { hangUp: AbortController; isStateless: boolean }>();
  /** What the handshake of the older protocol settled. */
  readonly #session: HeaderValues = {};
  /** A request must not overtake a notification, such as the one that ends the handshake. */
  #notified: Promise<void> = Promise.resolve();

  constructor(
    private readonly url: URL,
    private readonly headers: HeaderValues,
    private readonly events: UpstreamEvents,
  ) {}

  send(message: Message, inputSchema?: unknown): void {
    if (message.method !== undefined && "id" in message) return void this.#request(message, inputSchema);
    const isCancellation = message.method === "notifications/cancelled";
    const cancelled = isCancellation ? this.#open.get(keyOf(fieldsOf(message.params).requestId)) : undefined;
    cancelled?.hangUp.abort();
    // Without a session, hanging up is the cancellation.
    if (!cancelled?.isStateless) this.#notified = this.#notified.then(() => this.#notify(message));
  }

  async close(): Promise<void> {
    this.#closing.abort();
    if (this.#session["mcp-session-id"])
      await this.#exchange("DELETE", {}, AbortSignal.timeout(GOODBYE_MS)).catch(() => {});
  }

  #exchange(method: string, headers: HeaderValues, signal: AbortSignal, body?: string): Promise<IncomingMessage> {
    const send = this.url.protocol === "https:" ? secureRequest : plainRequest;
    const all = { ...this.headers, accept: "application/json, text/event-stream", ...this.#session, ...headers };
    return new Promise((resolve, reject) => {
      send(this.url, { method, headers: all, signal }, resolve).on("error", reject).end(body);
    });
  }

  async #post(message: Message, signal: AbortSignal, inputSchema?: unknown): Promise<IncomingMessage> {
    const headers = { "content-type": "application/json", ...headersFromBody(message, inputSchema) };
    const reply = await this.#exchange("POST", headers, signal, stringifyExact(message));
    if (reply.statusCode === 404 && this.#session["mcp-session-id"])
      this.events.onEnd(`The MCP server at ${this.url.origin} has ended its session.`);
    return reply;
  }

  #openStream({ lastEventId }: Position, signal: AbortSignal): Promise<IncomingMessage> {
    return this.#exchange("GET", lastEventId ? { "last-event-id": lastEventId } : {}, signal);
  }

  async #notify(message: Message): Promise<void> {
    try {
      const reply = (await this.#post(message, AbortSignal.timeout(NOTIFICATION_MS))).resume();
      if (!isOk(reply)) throw new Error(describeStatus(reply));
      if (message.method === "notifications/initialized") void this.#listen();
    } catch (error) {
      log(`The MCP server at ${this.url.origin} did not take a message. ${messageOf(error)}`);
    }
  }

  /** For what the server sends outside any request. It need not offer this stream. */
  async #listen(): Promise<void> {
    const { signal } = this.#closing;
    const position: Position = { retryMs: RECONNECT_MS };
    while (!signal.aborted) {
      try {
        const reply = await this.#openStream(position, signal);
        if (!isOk(reply) || !isEventStream(reply)) return void reply.destroy();
        await readReply(reply, position, this.events.onMessage);
      } catch {
        // If the server stays away, the next request says so.
      }
      await sleep(Math.max(position.retryMs, RECONNECT_MS));
    }
  }

  async #request(request: Message, inputSchema: unknown): Promise<void> {
    const key = keyOf(request.id);
    const open = { hangUp: new AbortController(), isStateless: versionInRequest(request) !== undefined };
    const signal = AbortSignal.any([open.hangUp.signal, this.#closing.signal]);
    this.#open.set(key, open);
    try {
      await this.#notified;
      await this.#awaitResponse(request, await this.#post(request, signal, inputSchema), signal);
    } catch (error) {
      const why = `The MCP server at ${this.url.origin} gave no result. ${messageOf(error)}`;
      if (!signal.aborted) this.events.onMessage(errorReply(request.id, ERRORS.internal, why));
    } finally {
      if (this.#open.get(key) === open) this.#open.delete(key);
    }
  }

  /** A request is never sent twice. A stream that ends early is resumed, if the server has numbered its events. */
  async #awaitResponse(request: Message, first: IncomingMessage, signal: AbortSignal): Promise<void> {
    const position: Position = { retryMs: RECONNECT_MS };
    const sessionId = first.headers["mcp-session-id"];
    let reply = first;
    let isAnswered = false;
    const onMessage = (message: Message) => {
      // A server that refuses a request before reading it cannot name its id.
      const isRefusal = !isOk(reply) && typeof fieldsOf(message.error).code === "number";
      if (isRefusal || (message.method === undefined && keyOf(message.id) === keyOf(request.id))) {
        isAnswered = true;
        if (request.method === "initialize" && isJsonObject(message.result)) {
          this.#session["mcp-protocol-version"] = String(message.result.protocolVersion);
          if (typeof sessionId === "string") this.#session["mcp-session-id"] = sessionId;
        }
        this.events.onMessage({ ...message, id: request.id });
      } else if (isOk(reply)) this.events.onMessage(message);
    };
    for (;;) {
      await readReply(reply, position, onMessage).catch((error) => {
        if (!isAnswered && (!position.lastEventId || error.code !== "ECONNRESET")) throw error;
      });
      if (isAnswered) return;
      if (!isOk(reply)) throw new Error(describeStatus(reply));
      if (!position.lastEventId || !isEventStream(reply)) throw new Error("Its reply ended without one.");
      await sleep(position.retryMs, undefined, { signal });
      reply = await this.#openStream(position, signal);
    }
  }
}
