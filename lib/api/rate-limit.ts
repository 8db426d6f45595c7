import { Problem } from "@/lib/contract/problem";

/** A token bucket for each caller, holding one second's worth. Each replica counts for itself. */
export function createRateLimiter(perSecond: number, now = () => performance.now(), who = "One key") {
  const buckets = new Map<string, { tokens: number; at: number }>();
  return function take(caller: string): void {
    if (perSecond === 0) return;
    const at = now();
    const bucket = buckets.get(caller) ?? { tokens: perSecond, at };
    const tokens = Math.min(perSecond, bucket.tokens + ((at - bucket.at) / 1_000) * perSecond);
    if (tokens < 1)
      throw new Problem("rate_limited", `${who} may send ${perSecond} requests a second. Wait, and send it again.`);
    buckets.set(caller, { tokens: tokens - 1, at });
  };
}
