import { and, eq, inArray, type SQL } from "drizzle-orm";
import type { Db } from "@/db/database";
import { credentials, projects, runs } from "@/db/schema";
import { DEMO_PROJECT } from "@/lib/contract/demo";

/** They differ because a restart of the server ends only the demos that ran inside it. */
export const DEMO_KEY_NAMES = { server: "Demo agent", terminal: "Demo agent in a terminal" };

/** Held by whatever starts or removes a demo. */
export const DEMO_LOCK = "demo";

const demoProject = (db: Db) =>
  db.select({ pk: projects.pk }).from(projects).where(eq(projects.slug, DEMO_PROJECT.slug));

export const isDemoKey = (db: Db, which?: SQL): SQL | undefined =>
  and(inArray(credentials.projectPk, demoProject(db)), inArray(credentials.name, Object.values(DEMO_KEY_NAMES)), which);

/** A person's own agents may report to the demo's project too, so a run is the demo's only by its key. */
export const isDemoRun = (db: Db, whichKeys?: SQL): SQL | undefined =>
  and(
    inArray(runs.projectPk, demoProject(db)),
    inArray(runs.creatorId, db.select({ id: credentials.id }).from(credentials).where(isDemoKey(db, whichKeys))),
  );
