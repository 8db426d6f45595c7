import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer, type RequestListener, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { getRequestListener } from "@hono/node-server";
import { addressFile } from "@/cli/environment";
import { print, say } from "@/cli/output";
import { createApi, isApiPath } from "@/lib/api/app";
import { BodyBudget } from "@/lib/api/body-budget";
import { readSettings } from "@/lib/install/settings";
import { firstAdmin } from "@/lib/server/access/first-admin";
import { wasSealedElsewhere } from "@/lib/server/audit/seal";
import { openDatabase } from "@/lib/server/database/open";
import { issueLoginLink } from "@/lib/server/people/login-links";
import { runtime } from "@/lib/server/runtime";
import { startRuntime } from "@/lib/server/start";
import { clientPackage, isClientPackagePath } from "./client-package";
import { loadOrCreateSecret, migrationsFolder, packageRoot, prepareDataFolder, whereSecretIs } from "./install";
import { startPages } from "./pages";

const DRAIN_MS = 5_000;

async function listen(server: Server, port: number, host: string): Promise<string> {
  try {
    await once(server.listen({ port, host, backlog: 4_096 }), "listening");
  } catch (error) {
    const inUse = (error as NodeJS.ErrnoException).code === "EADDRINUSE";
    throw inUse ? new Error(`Port ${port} is in use. Choose another with --port.`) : error;
  }
  const name = host === "0.0.0.0" || host === "::" ? "127.0.0.1" : host.includes(":") ? `[${host}]` : host;
  return `http://${name}:${(server.address() as AddressInfo).port}`;
}

export async function serve({ port, host, dev = false }: { port: number; host: string; dev?: boolean }): Promise<void> {
  // If whatever reads the log goes away, Next would report each failed write to that same log, without end.
  for (const output of [process.stdout, process.stderr]) output.on("error", () => {});
  const settings = readSettings(process.env);
  const root = packageRoot();
  // With Postgres and a secret of its own, a replica needs no writable folder.
  const dataFolder = settings.DATABASE_URL && settings.HOLDPOINT_SECRET ? undefined : prepareDataFolder();
  const secret = settings.HOLDPOINT_SECRET ?? loadOrCreateSecret();
  const database = await openDatabase(settings, dataFolder ?? "", migrationsFolder());

  let handle: RequestListener = (_request, response) =>
    response.writeHead(503, { "Retry-After": "1" }).end("Starting\n");
  // Longer than a proxy's idle time, so that the proxy, not we, closes a connection that it might reuse.
  const server = createServer({ keepAliveTimeout: 125_000 }, (request, response) => handle(request, response));
  try {
    const localUrl = await listen(server, port, host);
    const running = await startRuntime({
      settings,
      secret,
      database,
      localUrl,
      dataFolder,
      migrationsFolder: migrationsFolder(),
    });
    const { services } = running;
    if (await wasSealedElsewhere(services))
      say(
        `This database was used with another secret. Unless you meant to change it, stop now and put that one in ${whereSecretIs()}: what is sealed meanwhile will not verify under it.`,
      );
    const bodies = new BodyBudget();
    const api = getRequestListener(createApi(services, bodies).fetch, { overrideGlobalObjects: false });
    const pages = await startPages(services, { root, httpServer: server, dev, bodies });
    const client = clientPackage(root);
    const listenerFor = (url = "") => (isApiPath(url) ? api : isClientPackagePath(url) ? client : pages);
    handle = (request, response) => listenerFor(request.url)(request, response);
    if (dataFolder) writeFileSync(addressFile(), localUrl);
    for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => void shutDown(server, running));
  } catch (error) {
    await database.close();
    throw error;
  }

  const services = runtime();
  const link = await issueLoginLink({ ...services, actor: await firstAdmin(services) });
  print(`Holdpoint is running at ${services.publicUrl}`);
  print(`Data: ${settings.DATABASE_URL ? "Postgres" : dataFolder}`);
  print(`Sign in (works once, for 15 minutes): ${link.url}`);
}

async function shutDown(server: Server, running: Awaited<ReturnType<typeof startRuntime>>): Promise<void> {
  if (running.services.closing.aborted) return;
  running.drain();
  const closed = once(server.close(), "close");
  setInterval(() => server.closeIdleConnections(), 50);
  await Promise.race([closed, sleep(DRAIN_MS)]);
  await running.close();
  process.exit(0);
}
