import type { IncomingMessage } from "node:http";
import { MAX_BODY_BYTES } from "@/lib/contract/limits";
import { Problem, parseJsonInput } from "@/lib/contract/problem";

const tooBig = () => new Problem("too_big", `A request body is at most 8 MiB (${MAX_BODY_BYTES} bytes).`);

function readBytes(request: IncomingMessage): Promise<Buffer> {
  if (Number(request.headers["content-length"]) > MAX_BODY_BYTES) return Promise.reject(tooBig());
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let size = 0;
    const cutOff = () => reject(new Problem("not_json", "The request was cut off before its body ended."));
    if (request.destroyed) return cutOff();
    // Past the limit the rest is dropped, not refused, so that the sender stays to read the reply.
    request.on("data", (chunk: Buffer) => {
      size += chunk.length;
      if (size <= MAX_BODY_BYTES) chunks.push(chunk);
      else if (chunks.splice(0).length > 0) reject(tooBig());
    });
    request.on("end", () => (size > MAX_BODY_BYTES ? reject(tooBig()) : resolve(Buffer.concat(chunks))));
    request.on("error", cutOff);
  });
}

const utf8 = new TextDecoder("utf-8", { fatal: true });

/** An empty body reads as `{}`. */
export async function readJsonBody(request: IncomingMessage): Promise<unknown> {
  const bytes = await readBytes(request);
  if (bytes.length === 0) return {};
  let text: string;
  try {
    text = utf8.decode(bytes);
  } catch {
    throw new Problem("not_json", "The body is not valid UTF-8.");
  }
  return parseJsonInput(text);
}
