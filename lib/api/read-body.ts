import type { IncomingMessage } from "node:http";
import { MAX_BODY_BYTES } from "@/lib/contract/limits";
import { Problem, parseJsonInput, parsingJsonInput } from "@/lib/contract/problem";
import { paced } from "@/lib/server/base/pace";
import { type BodyBudget, type Room, SMALL_BODY_BYTES } from "./body-budget";

/** Storing this much takes some tens of milliseconds. */
const BULKY_BYTES = 256 * 1024;

const tooBig = () => new Problem("too_big", `A request body is at most 8 MiB (${MAX_BODY_BYTES} bytes).`);
const cutOff = () => new Problem("not_json", "The request was cut off before its body ended.");
const stalled = () => new Problem("upload_stalled", "The request's body stopped arriving. Send it again.");

/** A body that does not state its length may turn out to be of the largest size. */
export const expectedBytes = ({ headers }: IncomingMessage) =>
  Number(headers["content-length"] ?? (headers["transfer-encoding"] ? MAX_BODY_BYTES : 0));

const utf8 = new TextDecoder("utf-8", { fatal: true });

function decode(chunks: Buffer[]): string {
  try {
    return utf8.decode(Buffer.concat(chunks));
  } catch {
    throw new Problem("not_json", "The body is not valid UTF-8.");
  }
}

/** The body of one request. A large one holds room in the budget from when it is read until `release`. */
export class RequestBody {
  readonly #chunks: Buffer[] = [];
  #size = 0;
  #room?: Room;
  #json?: Promise<unknown>;

  constructor(
    readonly request: IncomingMessage,
    readonly budget: BodyBudget,
  ) {}

  /** An empty body reads as `{}`. */
  json(sender: string): Promise<unknown> {
    this.#json ??= this.#read(sender).catch((error) => {
      // The rest is dropped, not refused, so that the sender stays to read the reply.
      this.#chunks.length = 0;
      this.request.resume();
      throw error;
    });
    return this.#json;
  }

  /** Known once it has been read. */
  get isBulky(): boolean {
    return this.#size > BULKY_BYTES;
  }

  release(): void {
    this.#room?.release();
  }

  async #read(sender: string): Promise<unknown> {
    const expected = expectedBytes(this.request);
    if (expected > MAX_BODY_BYTES) throw tooBig();
    if (!(await this.#endsWithin(SMALL_BODY_BYTES))) {
      this.#room = await this.budget.reserve(sender, expected);
      if (!(await this.#endsWithin(MAX_BODY_BYTES, this.budget.limits.silenceMs))) throw tooBig();
      await this.#room.takeTurn();
      return paced(parsingJsonInput(decode(this.#chunks.splice(0))));
    }
    return this.#size === 0 ? {} : parseJsonInput(decode(this.#chunks.splice(0)));
  }

  /** Reads on until the body ends, or else pauses it once it is past `limit` bytes. */
  #endsWithin(limit: number, silenceMs?: number): Promise<boolean> {
    const { request } = this;
    if (request.readableEnded) return Promise.resolve(true);
    if (request.destroyed) return Promise.reject(cutOff());
    return new Promise((resolve, reject) => {
      const silence = silenceMs === undefined ? undefined : setTimeout(() => finish(stalled()), silenceMs);
      const finish = (result: boolean | Problem) => {
        clearTimeout(silence);
        request.off("data", onData).off("end", onEnd).off("close", onClose).pause();
        if (typeof result === "boolean") resolve(result);
        else reject(result);
      };
      const onData = (chunk: Buffer) => {
        silence?.refresh();
        this.#chunks.push(chunk);
        this.#size += chunk.length;
        if (this.#size > limit) finish(false);
      };
      const onEnd = () => finish(true);
      const onClose = () => finish(cutOff());
      request.on("data", onData).on("end", onEnd).on("close", onClose).resume();
    });
  }
}
