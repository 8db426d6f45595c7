import { setTimeout as sleep } from "node:timers/promises";
import { nameClient } from "./client-name.ts";
import { HoldpointError, StoppedError } from "./errors.ts";
import { type Exchange, exchange, type Reply } from "./http.ts";
import { parse, stringify } from "./json.ts";
import type { CallOptions, Review } from "./types.ts";

export type ConnectionOptions = {
  /** Default: `HOLDPOINT_URL`, else http://127.0.0.1:3000. */
  url?: string;
  /** An agent key. Default: `HOLDPOINT_KEY`. */
  key?: string;
  /** Only for a personal token; a key has its own project. */
  project?: string;
  /** Refuse to work if `key` turns out to be a personal token. */
  agentOnly?: boolean;
  /** What the Agents page says runs this agent. `Holdpoint` defaults to "typescript". */
  harness?: string;
  /** What the Agents page calls this machine. Default: its host name. */
  machine?: string;
  /** How long a call keeps trying while the server is away. Default: two minutes. A wait lasts until its review's deadline. */
  retryForMs?: number;
  /** How long one try waits for a reply. Default: 30 seconds. */
  timeoutMs?: number;
  /** Aborts every call of this client. */
  signal?: AbortSignal;
};

export type RequestOptions = CallOptions & {
  body?: unknown;
  /** How long the server may hold the request. */
  holdMs?: number;
  /** Keep trying until this time, if it is later than `retryForMs` allows. */
  retryUntil?: number;
};

const MAX_BACKOFF_MS = 2_000;
/** A server that says it is making a backup is alive, so each such reply earns it more time. */
const AFTER_BACKUP_REPLY_MS = 5_000;

export class Transport {
  readonly url: string;
  readonly #headers: Record<string, string>;
  readonly #retryForMs: number;
  readonly #timeoutMs: number;
  readonly #signal: AbortSignal | undefined;

  constructor(options: ConnectionOptions = {}) {
    const key = (options.key ?? process.env.HOLDPOINT_KEY)?.trim();
    this.url = (options.url || process.env.HOLDPOINT_URL || "http://127.0.0.1:3000").replace(/\/+$/, "");
    if (!key)
      throw new HoldpointError(
        "not_configured",
        "No agent key. Set HOLDPOINT_KEY, or pass `key`. Create one in Settings.",
      );
    if (/[^ -~]/.test(key))
      throw new HoldpointError("not_configured", "The key holds characters that no key has. Copy it again.");
    if (!/^https?:\/\//i.test(this.url) || !URL.canParse(this.url)) {
      throw new HoldpointError("not_configured", `HOLDPOINT_URL must be an http or https address, not "${this.url}".`);
    }
    this.#headers = { Authorization: `Bearer ${key}`, "Content-Type": "application/json" };
    if (options.project) this.#headers["Holdpoint-Project"] = options.project;
    if (options.agentOnly) this.#headers["Holdpoint-Agent-Only"] = "1";
    if (options.harness) this.#headers["Holdpoint-Client"] = nameClient(options.harness, options.machine);
    this.#retryForMs = options.retryForMs ?? 120_000;
    this.#timeoutMs = options.timeoutMs ?? 30_000;
    this.#signal = options.signal;
  }

  /** The caller's signal joined with the client's. */
  signalFor({ signal }: CallOptions): AbortSignal | undefined {
    return signal && this.#signal ? AbortSignal.any([signal, this.#signal]) : (signal ?? this.#signal);
  }

  async request<Result>(method: string, path: string, options: RequestOptions = {}): Promise<Result> {
    const text = await this.requestText(method, path, {
      ...options,
      body: options.body === undefined ? undefined : stringify(options.body),
    });
    const value = tryParse(text);
    if (value) return value as Result;
    throw new HoldpointError("unreadable_reply", `${this.url} did not answer in JSON. Is it a Holdpoint server?`);
  }

  /** Every write of the API is safe to repeat, so any fault of the network or the server is met by sending again. */
  async requestText(method: string, path: string, options: RequestOptions & { body?: string } = {}): Promise<string> {
    const signal = this.signalFor(options);
    const url = new URL(`${this.url}/api/v1${path}`);
    const timeoutMs = (options.holdMs ?? 0) + this.#timeoutMs;
    let giveUpAt = Math.max(Date.now() + (options.holdMs ?? 0) + this.#retryForMs, options.retryUntil ?? 0);

    for (let backoff = 50; ; backoff = Math.min(backoff * 2, MAX_BACKOFF_MS)) {
      signal?.throwIfAborted();
      const reply = await this.exchange(url, {
        method,
        headers: this.#headers,
        body: options.body,
        timeoutMs,
        signal,
      }).catch((error: Error) => error);
      signal?.throwIfAborted();
      if (reply instanceof HoldpointError) throw reply;
      if (!(reply instanceof Error)) {
        if (reply.status >= 200 && reply.status < 300) return reply.text;
        if (reply.status < 500 && reply.status !== 429 && reply.status !== 408) throw this.#refusal(reply);
      }
      if (!(reply instanceof Error) && this.#refusal(reply).code === "backing_up")
        giveUpAt = Math.max(giveUpAt, Date.now() + AFTER_BACKUP_REPLY_MS);
      const asked = reply instanceof Error ? 0 : Number(reply.retryAfter) * 1_000 || 0;
      const pause = Math.max(asked, backoff * (0.5 + Math.random() / 2));
      if (Date.now() + pause > giveUpAt) {
        if (!(reply instanceof Error) && reply.status === 429) throw this.#refusal(reply);
        const why =
          reply instanceof Error ? reply.message || String(Reflect.get(reply, "code")) : this.#refusal(reply).message;
        throw new HoldpointError("unreachable", `Holdpoint at ${this.url} gave no answer: ${why}`, {
          ...(reply instanceof Error ? { cause: reply } : { status: reply.status }),
        });
      }
      await sleep(pause, undefined, { signal }).catch(() => {});
    }
  }

  /** One try. A `HoldpointError` from it ends the request, and any other error is tried again. */
  protected exchange(url: URL, request: Exchange): Promise<Reply> {
    return exchange(url, request);
  }

  #refusal({ status, text }: Reply): HoldpointError {
    const problem = tryParse(text) as { code?: string; detail?: string; review?: Review } | undefined;
    if (problem?.code === "run_ended") return new StoppedError(null, problem.detail);
    if (problem?.code && problem.detail)
      return new HoldpointError(problem.code, problem.detail, { status, review: problem.review });
    return new HoldpointError("unreadable_reply", `${this.url} answered HTTP ${status}, and not as Holdpoint does.`, {
      status,
    });
  }
}

function tryParse(text: string): object | undefined {
  try {
    const value = parse(text);
    return typeof value === "object" && value !== null ? value : undefined;
  } catch {
    return undefined;
  }
}

/** One segment of a path. A URL would swallow "." and "..", and so address something else. */
export function segment(id: string): string {
  if (id === "" || id === "." || id === "..") throw new HoldpointError("invalid", `"${id}" cannot be an id.`);
  return encodeURIComponent(id);
}
