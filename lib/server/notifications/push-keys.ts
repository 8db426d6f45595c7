import { and, eq } from "drizzle-orm";
import { generateVAPIDKeys } from "web-push";
import { channels, pushKeys } from "@/db/schema";
import type { Services } from "@/lib/server/base/ctx";
import { decrypt, encrypt } from "@/lib/server/base/secrets";
import { transact } from "@/lib/server/base/transaction";

const ID = "vapid";

type Pair = { publicKey: string; privateKey: string };

/** The install's VAPID pair, which is made on first use. Of replicas that race to make it, one wins and the rest read its pair. */
export async function loadPushKeys(ctx: Services): Promise<Pair> {
  const [stored] = await ctx.db.select().from(pushKeys).where(eq(pushKeys.id, ID));
  const pair = stored && decrypt<Pair>(ctx, stored.encrypted, ID);
  if (pair) return pair;
  const made = generateVAPIDKeys();
  const encrypted = encrypt(ctx, made, ID);
  const won = await transact(ctx, async ({ db }) => {
    if (!stored) return db.insert(pushKeys).values({ id: ID, encrypted }).onConflictDoNothing().returning();
    const unchanged = and(eq(pushKeys.id, ID), eq(pushKeys.encrypted, stored.encrypted));
    const replaced = await db.update(pushKeys).set({ encrypted }).where(unchanged).returning();
    // HOLDPOINT_SECRET has changed, so no stored subscription can be read either.
    if (replaced.length > 0) await db.delete(channels).where(eq(channels.type, "push"));
    return replaced;
  });
  return won.length > 0 ? made : loadPushKeys(ctx);
}
