import { request as plainRequest } from "node:http";

export type Reply = { status: number; retryAfter: string | undefined; text: string };

export type Exchange = {
  method: string;
  headers: Record<string, string>;
  body?: string;
  timeoutMs: number;
  /** How long connecting may take, if less than that. */
  connectMs?: number;
  signal?: AbortSignal;
};

const NOBODY_THERE = /^(ECONNREFUSED|E(HOST|NET)(UNREACH|DOWN)|ENOTFOUND|EAI_AGAIN|ETIMEDOUT)$/;
const unconnected = new WeakSet<Error>();

/** Whether an exchange failed because no connection could be made. One that was made and then broke has some of the same codes. */
export const isNoConnection = (error: NodeJS.ErrnoException): boolean =>
  unconnected.has(error) && NOBODY_THERE.test(error.code ?? "");

/** One exchange. `node:http` rather than `fetch`, which takes longer to load than a short-lived agent hook may run. */
export async function exchange(url: URL, options: Exchange): Promise<Reply> {
  const send = url.protocol === "https:" ? (await import("node:https")).request : plainRequest;
  const { method, headers, body, timeoutMs, connectMs, signal } = options;
  const timers: NodeJS.Timeout[] = [];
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
    let connected = false;
    request.on("socket", (socket) => {
      connected = request.reusedSocket;
      if (!connected)
        socket.once("connect", () => {
          connected = true;
        });
    });
    const giveUp = (why: string) => request.destroy(Object.assign(new Error(why), { code: "ETIMEDOUT" }));
    timers.push(setTimeout(() => giveUp(`no answer in ${Math.round(timeoutMs / 1_000)} s`), timeoutMs));
    // On a busy machine the timer can fire before a connection that has been made is noticed.
    if (connectMs)
      timers.push(setTimeout(() => setImmediate(() => connected || giveUp("connecting timed out")), connectMs));
    request.on("error", (error) => {
      if (!connected) unconnected.add(error);
      reject(error);
    });
    request.end(body);
  }).finally(() => timers.forEach(clearTimeout));
}
