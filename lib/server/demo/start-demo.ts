import { and, eq, isNull } from "drizzle-orm";
import { credentials, projects } from "@/db/schema";
import { DEMO_PROJECT } from "@/lib/contract/demo";
import { isProblem, Problem } from "@/lib/contract/problem";
import type { Issued } from "@/lib/contract/projects";
import { runDemo } from "@/lib/demo/run-demo";
import { enterProject } from "@/lib/server/access/enter-project";
import { type Actor, type Principal, requireInstallAdmin } from "@/lib/server/base/actor";
import type { Ctx } from "@/lib/server/base/ctx";
import { describeError } from "@/lib/server/base/errors";
import { lockName } from "@/lib/server/base/lock-name";
import { type Tx, transact } from "@/lib/server/base/transaction";
import { addCredential } from "@/lib/server/credentials/manage";
import { keysOf } from "@/lib/server/credentials/owner";
import { createProject } from "@/lib/server/projects/create-project";
import { endDemos } from "./end-demo";
import { addFinance } from "./finance";
import { DEMO_KEY_NAMES, DEMO_LOCK, isDemoKey } from "./keys";

async function prepareProject(ctx: Ctx<Principal>): Promise<Ctx> {
  requireInstallAdmin(ctx.actor);
  await createProject(ctx, DEMO_PROJECT).catch((error) => {
    if (!isProblem(error) || error.body.code !== "conflict") throw error;
  });
  const inProject = { ...ctx, actor: await enterProject(ctx, DEMO_PROJECT.slug) };
  await addFinance(inProject);
  return inProject;
}

/** Keeps the demo from being removed until the transaction ends. */
async function lockDemo(tx: Tx, { project }: Actor): Promise<void> {
  await lockName(tx, DEMO_LOCK);
  if ((await tx.db.$count(projects, and(eq(projects.pk, project.pk), isNull(projects.removedAt)))) === 0)
    throw new Problem("conflict", "Someone has just removed the demo. Start it again.");
}

/** For `holdpoint demo`, which plays the agents in a terminal. */
export async function prepareDemo(ctx: Ctx<Principal>): Promise<Issued> {
  const { actor } = await prepareProject(ctx);
  return transact(ctx, async (tx) => {
    await lockDemo(tx, actor);
    return addCredential(tx, keysOf(actor), DEMO_KEY_NAMES.terminal);
  });
}

/** Plays the demo inside this process, as an ordinary client of it, unless it is playing. Returns the project to watch. */
export async function startDemo(ctx: Ctx<Principal>): Promise<string> {
  const { localUrl, closing, log } = ctx;
  const { actor } = await prepareProject(ctx);
  const issued = await transact(ctx, async (tx) => {
    await lockDemo(tx, actor);
    const isPlaying = and(eq(credentials.name, DEMO_KEY_NAMES.server), isNull(credentials.revokedAt));
    if ((await tx.db.$count(credentials, isDemoKey(tx.db, isPlaying))) > 0) return undefined;
    return addCredential(tx, keysOf(actor), DEMO_KEY_NAMES.server);
  });
  if (issued)
    runDemo({ url: localUrl, key: issued.secret, signal: closing })
      .finally(() => closing.aborted || endDemos(ctx, eq(credentials.id, issued.credential.id)))
      // Removing the demo revokes its key.
      .catch(
        (error) =>
          closing.aborted || error.code === "unauthenticated" || log.warn(describeError(error), "the demo ended early"),
      );
  return DEMO_PROJECT.slug;
}
