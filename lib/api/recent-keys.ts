import type { Principal } from "@/lib/server/base/actor";
import type { Services } from "@/lib/server/base/ctx";

/** Short, so that a key's last use is still noted. Safety does not rest on it. */
const KEEP_MS = 1_000;

/**
 * Spares an agent's frequent writes the query for its key. This is safe only where the reply follows a commit: a change
 * to access on any replica fails that commit, and the key is then read afresh.
 */
export function createRecentKeys({ access }: Services) {
  let recent = { version: access.version, since: 0, agents: new Map<string, Principal>() };
  return async function recall(authorization: string, identify: () => Promise<Principal>): Promise<Principal> {
    if (recent.version !== access.version || performance.now() - recent.since > KEEP_MS)
      recent = { version: access.version, since: performance.now(), agents: new Map() };
    // Taken before the read, so that an answer from before a change is never kept for after it.
    const { agents } = recent;
    const principal = agents.get(authorization) ?? (await identify());
    if (principal.type === "agent") agents.set(authorization, principal);
    return principal;
  };
}
