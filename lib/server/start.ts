import { setMaxListeners } from "node:events";
import type { Database } from "@/db/database";
import type { ServerSettings } from "@/lib/install/settings";
import { tokenTransport } from "@/lib/services/github";
import { githubApi } from "@/lib/tickets/github-api";
import { removeOldClients, storeClients } from "./agents/store-clients";
import { sealEvents } from "./audit/seal";
import { ANYTHING, createBus } from "./base/bus";
import { createCallers } from "./base/callers";
import type { Services } from "./base/ctx";
import { reportBackgroundError } from "./base/errors";
import { createLog } from "./base/log";
import { createPresence } from "./base/presence";
import { repeat } from "./base/timers";
import { createWaiters } from "./base/waiters";
import { bootstrap } from "./bootstrap";
import { sweepOpenCards } from "./collaboration/open-cards";
import { passOnUnanswered } from "./collaboration/pass-on";
import { sweepLogins } from "./device-login/start-login";
import { sweepLimitUses } from "./limits/sweep";
import { createModelLoop, passOnOverdue } from "./model/worker";
import { createOutboxLoop } from "./notifications/deliver";
import { REVIEW_HOOKS } from "./review-kinds";
import { expireDueReviews } from "./reviews/close-unanswered";
import { removeOldRuns } from "./runs/retention";
import { setRuntime } from "./runtime";

/** Makes the runtime that every operation uses, and starts the background work. */
export async function startRuntime(options: {
  settings: ServerSettings;
  secret: string;
  database: Database;
  localUrl: string;
  migrationsFolder: string;
  dataFolder?: string;
}) {
  const { settings, secret, database, localUrl, dataFolder } = options;
  const { HOLDPOINT_MODEL_URL: url, HOLDPOINT_MODEL_KEY: key, HOLDPOINT_MODEL: name } = settings;
  const model = url && name ? { url, key, headers: settings.HOLDPOINT_MODEL_HEADERS, model: name } : undefined;
  const { HOLDPOINT_GITHUB_API_URL: githubUrl, HOLDPOINT_GITHUB_TOKEN: githubToken } = settings;
  const log = createLog(settings.HOLDPOINT_LOG_LEVEL);
  const report = (error: unknown) => reportBackgroundError({ log }, error);
  const closing = new AbortController();
  setMaxListeners(0, closing.signal);
  const bus = createBus(database.peers, report);
  const waiters = createWaiters(database.db, bus, closing.signal);
  const publicUrl = settings.HOLDPOINT_URL ?? localUrl;
  const services: Services = {
    settings,
    secret,
    publicUrl,
    localUrl,
    dataFolder,
    model,
    migrationsFolder: options.migrationsFolder,
    github: githubToken ? githubApi(tokenTransport(githubUrl, githubToken)) : undefined,
    db: database.db,
    bus,
    waiters,
    presence: createPresence(database.db, bus),
    callers: createCallers(),
    reviewHooks: REVIEW_HOOKS,
    log,
    access: { version: 0 },
    backups: { underWay: 0 },
    closing: closing.signal,
  };
  setRuntime(services);

  await bootstrap(services);
  bus.subscribe((change) => change === ANYTHING && void waiters.recheck().catch(report));
  await bus.connect();
  const { HOLDPOINT_SLACK_BOT_TOKEN: botToken, HOLDPOINT_SLACK_APP_TOKEN: appToken } = settings;
  // Slack's libraries are loaded only by an install that has an app.
  const slack =
    botToken && appToken ? (await import("./slack/start")).startSlack(services, { botToken, appToken }) : undefined;
  const outbox = createOutboxLoop(services);
  const loops = [outbox, createModelLoop(services)];
  const wakeLoops = () => Promise.all(loops.map((loop) => loop.wake()));
  let aboutToWake = false;
  // A moment later, so that the agent which waits for this review hears first.
  bus.subscribe(({ review }) => {
    if (!review || aboutToWake) return;
    aboutToWake = true;
    setTimeout(() => {
      aboutToWake = false;
      void wakeLoops();
    }, 10);
  });
  const every = (ms: number, work: (ctx: Services) => Promise<unknown>) =>
    repeat(() => work(services), ms, closing.signal, report);
  const chores = [
    every(500, services.presence.store),
    every(500, storeClients),
    every(1_000, expireDueReviews),
    every(1_000, passOnOverdue),
    every(1_000, passOnUnanswered),
    every(1_000, wakeLoops),
    every(3_000, waiters.recheck),
    every(5_000, sealEvents),
    every(60_000, removeOldRuns),
    every(60_000, removeOldClients),
    every(60_000, sweepLimitUses),
    every(60_000, sweepOpenCards),
    every(60_000, sweepLogins),
  ];
  return {
    services,
    /** Answers long-polls and ends streams, so that their clients reconnect elsewhere. */
    drain: () => closing.abort(),
    async close() {
      closing.abort();
      await Promise.all([...chores, outbox.idle(), slack?.idle()]);
      await storeClients(services).catch(report);
      await sealEvents(services).catch(report);
      await bus.flush();
      await database.close();
    },
  };
}
