import { setMaxListeners } from "node:events";
import { pino } from "pino";
import { type Database, isDatabaseAway } from "@/db/database";
import { openEmbedded } from "@/db/embedded";
import { migrate } from "@/db/migrate";
import { openPostgres } from "@/db/postgres";
import type { ServerSettings } from "@/lib/contract/settings";
import { tokenTransport } from "@/lib/services/github";
import { githubApi } from "@/lib/tickets/github-api";
import { sealEvents } from "./audit/seal";
import { createClaimLoop } from "./claim-loop";
import { describeError } from "./errors";
import { createBus } from "./live/bus";
import { createWaiters } from "./live/waiters";
import { consultModel } from "./model/consult";
import { claimForModel, passOnOverdue } from "./model/worker";
import { claimDeliveries, deliver } from "./notifications/deliver";
import { bootstrap } from "./projects/bootstrap";
import { expireDueReviews } from "./reviews/close-unanswered";
import { runtime, setRuntime } from "./runtime";
import { repeat } from "./timers";

const report = (error: unknown) => runtime().log.error(describeError(error), "background work failed");

export async function openDatabase(
  settings: ServerSettings,
  dataFolder: string,
  migrationsFolder: string,
): Promise<Database> {
  const database = settings.DATABASE_URL ? openPostgres(settings.DATABASE_URL) : await openEmbedded(dataFolder, report);
  try {
    await migrate(database.db, migrationsFolder);
    return database;
  } catch (error) {
    await database.close();
    const what = isDatabaseAway(error) ? "Cannot reach" : "Cannot use";
    throw new Error(
      `${what} the database ${settings.DATABASE_URL ? "at DATABASE_URL" : `in ${dataFolder}`}: ${describeError(error).error}`,
    );
  }
}

/** Makes the runtime that every operation uses, and starts the background work. */
export async function startRuntime(options: {
  settings: ServerSettings;
  secret: string;
  database: Database;
  localUrl: string;
  dataFolder?: string;
}) {
  const { settings, secret, database, localUrl, dataFolder } = options;
  const { HOLDPOINT_MODEL_URL: url, HOLDPOINT_MODEL_KEY: key, HOLDPOINT_MODEL: name } = settings;
  const model = url && name ? { url, key, model: name } : undefined;
  const { HOLDPOINT_GITHUB_API_URL: githubUrl, HOLDPOINT_GITHUB_TOKEN: githubToken } = settings;
  const log = pino({ level: settings.HOLDPOINT_LOG_LEVEL, base: null }, process.stderr);
  const closing = new AbortController();
  setMaxListeners(0, closing.signal);
  const bus = createBus(database.peers, report);
  const waiters = createWaiters(database.db, bus, closing.signal);
  const publicUrl = settings.HOLDPOINT_URL ?? localUrl;
  setRuntime({
    settings,
    secret,
    publicUrl,
    localUrl,
    dataFolder,
    model,
    github: githubToken ? githubApi(tokenTransport(githubUrl, githubToken)) : undefined,
    db: database.db,
    bus,
    waiters,
    log,
    closing: closing.signal,
  });

  await bootstrap();
  await bus.connect(() => void waiters.recheck().catch(report));
  const outbox = createClaimLoop(claimDeliveries, deliver, report);
  const loops = [outbox, createClaimLoop(claimForModel, consultModel, report)];
  const wakeLoops = () => Promise.all(loops.map((loop) => loop.wake()));
  bus.subscribe(({ review }) => review && void wakeLoops());
  const every = (ms: number, work: () => Promise<unknown>) => repeat(work, ms, closing.signal, report);
  const chores = [
    every(1_000, expireDueReviews),
    every(1_000, passOnOverdue),
    every(1_000, wakeLoops),
    every(3_000, waiters.recheck),
    every(5_000, sealEvents),
  ];
  return {
    /** Answers long-polls and ends streams, so that their clients reconnect elsewhere. */
    drain: () => closing.abort(),
    async close() {
      closing.abort();
      await Promise.all([...chores, outbox.idle()]);
      await sealEvents().catch(report);
      await database.close();
    },
  };
}
