import { and, eq, inArray } from "drizzle-orm";
import { clients, credentials } from "@/db/schema";
import { Problem } from "@/lib/contract/problem";
import { hasRole } from "@/lib/contract/projects";
import { requirePerson } from "@/lib/server/base/actor";
import type { Ctx } from "@/lib/server/base/ctx";
import { transact } from "@/lib/server/base/transaction";
import { keysOf, ownKeysOf } from "@/lib/server/credentials/owner";

/** Erases what a client said of itself. Its key keeps working, so its next call lists it again. */
export async function forgetAgent(ctx: Ctx, id: string): Promise<{ id: string }> {
  const { actor } = ctx;
  requirePerson(actor);
  const { owns } = hasRole(actor.role, "admin") ? keysOf(actor) : ownKeysOf(actor);
  return transact(ctx, async (tx) => {
    const keys = tx.db.select({ id: credentials.id }).from(credentials).where(owns);
    const [client] = await tx.db
      .delete(clients)
      .where(and(eq(clients.id, id), inArray(clients.keyId, keys)))
      .returning();
    if (!client) throw new Problem("not_found", "No such agent is on record for a key that you manage.");
    tx.record({ type: "agent.forgotten", by: actor, projectPk: actor.project.pk, data: { id, key_id: client.keyId } });
    return { id };
  });
}
