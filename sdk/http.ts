import { request as plainRequest } from "node:http";

export type Reply = { status: number; retryAfter: string | undefined; text: string };

/** One exchange. `node:http` rather than `fetch`, which takes longer to load than a short-lived agent hook may run. */
export async function exchange(
  url: URL,
  options: { method: string; headers: Record<string, string>; body?: string; timeoutMs: number; signal?: AbortSignal },
): Promise<Reply> {
  const send = url.protocol === "https:" ? (await import("node:https")).request : plainRequest;
  const { method, headers, body, timeoutMs, signal } = options;
  let timer: NodeJS.Timeout | undefined;
  return new Promise<Reply>((resolve, reject) => {
    const request = send(url, { method, headers, signal }, (response) => {
      const chunks: Buffer[] = [];
      response.on("data", (chunk: Buffer) => chunks.push(chunk));
      response.on("error", reject);
      response.on("end", () =>
        resolve({
          status: response.statusCode ?? 0,
          retryAfter: response.headers["retry-after"],
          text: Buffer.concat(chunks).toString(),
        }),
      );
    });
    timer = setTimeout(() => request.destroy(new Error(`no answer in ${Math.round(timeoutMs / 1_000)} s`)), timeoutMs);
    request.on("error", reject);
    request.end(body);
  }).finally(() => clearTimeout(timer));
}
