import type { Context } from "hono";
import { Counter, collectDefaultMetrics, Gauge, Histogram, Registry } from "prom-client";
import { COUNTERS } from "@/lib/contract/recovery";
import type { Services } from "@/lib/server/base/ctx";
import { sha256 } from "@/lib/server/base/tokens";
import { getGauges } from "@/lib/server/projects/get-gauges";
import { identify } from "./identify";
import { BASE_HEADERS } from "./replies";

/** From the database, and so the same on every replica. */
function projectMetrics(all: Awaited<ReturnType<typeof getGauges>>): Registry {
  const registry = new Registry();
  const about = (name: string, help: string) => ({
    name: `holdpoint_${name}`,
    help,
    labelNames: ["project"],
    registers: [registry],
  });
  const waiting = new Gauge(about("reviews_waiting", "Reviews that wait for an answer"));
  const age = new Gauge(about("queue_age_seconds", "How long the oldest of them has waited"));
  const failing = new Gauge(about("deliveries_failing", "Notifications whose last try failed"));
  const counters = new Map(
    COUNTERS.map((name) => [
      name,
      new Counter(about(`recovery_${name}_total`, `Recovery: ${name.replaceAll("_", " ")}`)),
    ]),
  );
  for (const { project, counted, ...gauges } of all) {
    waiting.set({ project }, gauges.waiting);
    age.set({ project }, gauges.age);
    failing.set({ project }, gauges.failing);
    for (const [name, total] of counted) counters.get(name)?.inc({ project }, total);
  }
  return registry;
}

export function createMetrics(services: Services) {
  const ofProcess = new Registry();
  collectDefaultMetrics({ register: ofProcess, eventLoopMonitoringPrecision: 100 });
  const requests = new Histogram({
    name: "holdpoint_request_duration_seconds",
    help: "API requests on this replica, long-polls among them",
    labelNames: ["method", "route", "status"],
    buckets: [0.005, 0.025, 0.1, 0.5, 2.5, 60],
    registers: [ofProcess],
  });
  return {
    observe: (request: { method: string; route: string; status: number }, seconds: number) =>
      requests.observe(request, seconds),

    async reply(context: Context): Promise<Response> {
      const token = services.settings.HOLDPOINT_METRICS_TOKEN;
      // The hashes are compared, so that the time taken reveals nothing about the token.
      const who =
        token && sha256(context.req.header("authorization") ?? "") === sha256(`Bearer ${token}`)
          ? "metrics token"
          : await identify(services, context);
      const seesProcess = who === "metrics token" || (who.type === "person" && who.isAdmin);
      const texts = [
        await projectMetrics(await getGauges(services, who)).metrics(),
        seesProcess ? await ofProcess.metrics() : "",
      ];
      return new Response(texts.join("\n"), { headers: { ...BASE_HEADERS, "Content-Type": ofProcess.contentType } });
    },
  };
}
