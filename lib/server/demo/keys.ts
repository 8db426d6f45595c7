import { and, eq, inArray, like, or, type SQL } from "drizzle-orm";
import type { Db } from "@/db/database";
import { credentials, projects, runs } from "@/db/schema";
import { DEMO_PROJECT, DEMO_SCENES, demoRunId } from "@/lib/contract/demo";

/** They differ because a restart of the server ends only the demos that ran inside it. */
export const DEMO_KEY_NAMES = { server: "Demo agent", terminal: "Demo agent in a terminal" };

/** Held by whatever starts or removes a demo. */
export const DEMO_LOCK = "demo";

const demoProject = (db: Db) =>
  db.select({ pk: projects.pk }).from(projects).where(eq(projects.slug, DEMO_PROJECT.slug));

export const isDemoKey = (db: Db, which?: SQL): SQL | undefined =>
  and(inArray(credentials.projectPk, demoProject(db)), inArray(credentials.name, Object.values(DEMO_KEY_NAMES)), which);

export const isRunOfDemoKey = (db: Db, whichKeys?: SQL): SQL | undefined =>
  and(
    inArray(runs.projectPk, demoProject(db)),
    inArray(runs.creatorId, db.select({ id: credentials.id }).from(credentials).where(isDemoKey(db, whichKeys))),
  );

/**
 * A person's own agents may report to the demo's project too, and a key's name is not reserved, so a run must also have
 * one of the demo's ids. An earlier version's began with "staging-cleanup-".
 */
export const isDemoRun = (db: Db, whichKeys?: SQL): SQL | undefined =>
  and(
    isRunOfDemoKey(db, whichKeys),
    or(...[...DEMO_SCENES.map((scene) => demoRunId(scene, "%")), "staging-cleanup-%"].map((id) => like(runs.id, id))),
  );
