import { setTimeout as sleep } from "node:timers/promises";
import { Problem } from "@/lib/contract/problem";
import { oneLine } from "@/lib/text/plain";

/** Also the limit on a ticket's whole history. */
export const MAX_READ_BYTES = 16 * 1024 * 1024;

export type GitHubReply = { status: number; headers: Headers; text: string };

/** One exchange, by the server's token or by the user's `gh`. `host` is the one in the address. */
export type GitHubTransport = (
  method: "GET" | "POST",
  path: string,
  body?: object,
  host?: string,
) => Promise<GitHubReply>;

/** A rate limit that ends within this time is waited for. */
const MAX_PAUSE_MS = 5_000;

function pauseAskedFor({ status, headers, text }: GitHubReply): number | undefined {
  if (status !== 403 && status !== 429) return undefined;
  if (Number(headers.get("retry-after"))) return Number(headers.get("retry-after")) * 1_000;
  if (headers.get("x-ratelimit-remaining") === "0")
    return Math.max(Number(headers.get("x-ratelimit-reset")) * 1_000 - Date.now(), 1_000);
  return status === 429 || /rate limit/i.test(text) ? 60_000 : undefined;
}

function refusal({ status, text }: GitHubReply, path: string): Problem {
  const said = oneLine(/"message":\s*"([^"]*)"/.exec(text)?.[1], 200);
  if (status === 404 || status === 410)
    return new Problem("not_found", `GitHub has no ${path}, or hides it from this account.`);
  const cause = status === 301 ? "It has moved; use its new address." : said;
  return new Problem("source_error", `GitHub answered HTTP ${status} for ${path}. ${cause}`.trim(), {
    upstream_status: status,
  });
}

/** Obeys rate limits: until one has passed, nothing at all is sent. Keep one for each token. */
export function githubApi(transport: GitHubTransport) {
  let pausedUntil = 0;
  return async function request(...call: Parameters<GitHubTransport>) {
    for (let tries = 0; ; tries++) {
      const pause = pausedUntil - Date.now();
      const retry_after = Math.max(Math.ceil(pause / 1_000), 1);
      if (pause > MAX_PAUSE_MS || tries > 1)
        throw new Problem("rate_limited", `GitHub's rate limit is reached. Try again in ${retry_after} s.`, {
          retry_after,
        });
      if (pause > 0) await sleep(pause);

      const reply = await transport(...call);
      // A request that was refused by the rate limit was not carried out, so even a write may be sent again.
      const asked = pauseAskedFor(reply);
      if (asked) {
        pausedUntil = Date.now() + Math.min(asked, 3_600_000);
        continue;
      }
      if (reply.status < 200 || reply.status > 299) throw refusal(reply, call[1].split("?")[0] ?? "");
      try {
        return { ...reply, json: JSON.parse(reply.text) as unknown };
      } catch {
        throw new Problem("source_error", "GitHub did not answer in JSON.");
      }
    }
  };
}
export type GitHubApi = ReturnType<typeof githubApi>;
