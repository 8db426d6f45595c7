import { eq } from "drizzle-orm";
import { credentials } from "@/db/schema";
import { isProblem } from "@/lib/contract/problem";
import { DEMO_KEY_NAME, DEMO_PROJECT, runDemo } from "@/lib/demo/run-demo";
import { enterProject } from "@/lib/server/access/enter-project";
import { type Principal, requireInstallAdmin } from "@/lib/server/base/actor";
import type { Ctx } from "@/lib/server/base/ctx";
import { describeError } from "@/lib/server/base/errors";
import { createCredential } from "@/lib/server/credentials/manage";
import { keysOf } from "@/lib/server/credentials/owner";
import { createProject } from "@/lib/server/projects/create-project";
import { endDemos } from "./end-demo";

/** Runs the demo's agent inside this process, as an ordinary client of it. Returns the project to watch. */
export async function startDemo(ctx: Ctx<Principal>): Promise<string> {
  requireInstallAdmin(ctx.actor);
  const { localUrl, closing, log } = ctx;
  await createProject(ctx, DEMO_PROJECT).catch((error) => {
    if (!isProblem(error) || error.body.code !== "conflict") throw error;
  });
  const keys = keysOf(await enterProject(ctx, DEMO_PROJECT.slug));
  const { credential, secret } = await createCredential(ctx, keys, DEMO_KEY_NAME);
  runDemo({ url: localUrl, key: secret, signal: closing })
    .finally(() => closing.aborted || endDemos(ctx, eq(credentials.id, credential.id)))
    .catch((error) => closing.aborted || log.warn(describeError(error), "the demo ended early"));
  return DEMO_PROJECT.slug;
}
