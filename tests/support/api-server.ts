import { once } from "node:events";
import { createServer } from "node:http";
import { getRequestListener } from "@hono/node-server";
import { eq, sql } from "drizzle-orm";
import { credentials, events, members, people, projects, reviews } from "@/db/schema";
import { createApi } from "@/lib/api/app";
import { readSettings } from "@/lib/install/settings";
import { secretColumns } from "@/lib/server/credentials/owner";
import { openDatabase } from "@/lib/server/database/open";
import { runtime } from "@/lib/server/runtime";
import { startRuntime } from "@/lib/server/start";
import { ADMIN_TOKEN, httpClient, newProject, unique } from "./client";
import { freshStorage } from "./storage";

async function start() {
  const storage = await freshStorage();
  const settings = readSettings({
    ...storage,
    HOLDPOINT_INIT_ADMIN_TOKEN: ADMIN_TOKEN,
    HOLDPOINT_RATE_LIMIT: "0",
    HOLDPOINT_LOG_LEVEL: "warn",
    HOLDPOINT_SLACK_API_URL: "http://127.0.0.1:1",
  });
  const database = await openDatabase(settings, storage.HOLDPOINT_DATA_DIR, "db/migrations");
  // As in production. With Node's five seconds, a slow moment would close a connection just as it is reused.
  const server = createServer({ keepAliveTimeout: 125_000 });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  const localUrl = `http://127.0.0.1:${server.address().port}`;
  const { services } = await startRuntime({
    settings,
    secret: "s".repeat(32),
    database,
    localUrl,
    migrationsFolder: "db/migrations",
    dataFolder: storage.HOLDPOINT_DATA_DIR,
  });
  server.on("request", getRequestListener(createApi(services).fetch, { overrideGlobalObjects: false }));
  return localUrl;
}

/** The real API on a real database, in this process, so that a test can also look at the tables. */
export async function setUp() {
  globalThis.testApi ??= start();
  const project = await newProject(await globalThis.testApi);
  const { db } = runtime();
  const [{ pk }] = await db.select().from(projects).where(eq(projects.slug, project.slug));
  return {
    ...project,
    db,
    projectPk: pk,
    /** Another person, with a role in this project or with none. */
    async person(role, name = unique("Person")) {
      const [id, token] = [unique("per"), unique("token")];
      await db.insert(people).values({ id, name });
      if (role) await db.insert(members).values({ projectPk: pk, personId: id, role });
      await db.insert(credentials).values({ id: unique("token"), personId: id, name: "test", ...secretColumns(token) });
      return { ...httpClient(project.url, token, project.slug), id, name, token };
    },
    /** A supervisor who has logged in: `agent` is a client with a key that they own. */
    async owner(name = unique("Owner"), role = "supervisor") {
      const person = await this.person(role, name);
      const { id: keyId, key } = await person.post("/keys", { name: "laptop" });
      return { ...person, keyId, key, agent: httpClient(project.url, key) };
    },
    async events(type) {
      return (await db.select().from(events).where(eq(events.projectPk, pk)).orderBy(events.pk)).filter(
        (event) => event.type === type,
      );
    },
    /** Moves a deadline to one second ago, and tells nobody. */
    lapse: (review) =>
      db.update(reviews).set({ deadline: sql`now() - interval '1 second'` }).where(eq(reviews.id, review.id)),
  };
}
