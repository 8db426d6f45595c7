import { randomUUID } from "node:crypto";
import type { HttpBindings } from "@hono/node-server";
import { type Context, Hono } from "hono";
import { routePath } from "hono/route";
import { Problem, parseInput } from "@/lib/contract/problem";
import { enterProject } from "@/lib/server/access/enter-project";
import { withStanding } from "@/lib/server/access/standing";
import type { Principal } from "@/lib/server/base/actor";
import type { Services } from "@/lib/server/base/ctx";
import { toProblem } from "@/lib/server/base/errors";
import { paced } from "@/lib/server/base/pace";
import { waitOutBackup } from "@/lib/server/database/backup";
import { requireReady } from "@/lib/server/health";
import { writingAhead } from "@/lib/text/json";
import { BodyBudget } from "./body-budget";
import { deviceLoginApi } from "./device-login";
import { identify } from "./identify";
import { createMetrics } from "./metrics";
import { noteCaller } from "./note-caller";
import { openApiDocument } from "./openapi";
import { createRateLimiter } from "./rate-limit";
import { RequestBody } from "./read-body";
import { createRecentKeys } from "./recent-keys";
import { jsonReply, problemReply } from "./replies";
import type { Route } from "./route";
import { ROUTES } from "./routes";

const BASE = "/api/v1";

type Env = { Bindings: HttpBindings; Variables: { requestId: string; actor?: string } };

/** Whether the API answers this address. Next answers the rest. */
export function isApiPath(url: string): boolean {
  return /^\/(api\/v1|healthz|readyz|metrics)([/?]|$)/.test(url);
}

export function createApi(services: Services, bodies = new BodyBudget()): Hono<Env> {
  const takeRequest = createRateLimiter(services.settings.HOLDPOINT_RATE_LIMIT);
  const recallKey = createRecentKeys(services);

  async function serve(route: Route, context: Context<Env>, body: RequestBody): Promise<Response> {
    const { req, env } = context;
    await waitOutBackup(services);
    let admitted = false;
    async function identifyCaller(): Promise<Principal> {
      const afresh = () => identify(services, context);
      const mayRecall = route.alwaysCommits && !admitted;
      const principal = await (mayRecall ? recallKey(req.header("authorization") ?? "", afresh) : afresh());
      if (!admitted) admit(principal, context);
      admitted = true;
      return principal;
    }
    async function readCall({ id, standing }: Principal) {
      const [params, query] = [
        route.params && parseInput(route.params, req.param()),
        route.query && parseInput(route.query, givenValues(req.query())),
      ];
      const wasArriving = route.body && !env.incoming.complete;
      const given = route.body && (await body.json(id));
      // A sender can take minutes over a body. Not every route goes on to a transaction that would notice a revocation.
      if (wasArriving && !route.alwaysCommits) await standing?.confirm();
      return {
        params,
        query,
        body: route.body && parseInput(route.body, given),
        onHangUp: (callback: () => void) =>
          void (env.outgoing.destroyed ? callback() : env.outgoing.once("close", callback)),
        get request() {
          return req.raw;
        },
        reauthenticate: () => identify(services, context),
      };
    }
    // A download link cannot set a header, so the project may also come in the query.
    const slug = req.param("slug") ?? req.header("holdpoint-project") ?? req.query("project");
    const reply =
      route.scope === "install"
        ? await withStanding(services, identifyCaller, async (ctx) => route.handle(ctx, await readCall(ctx.actor)))
        : await withStanding(
            services,
            async () => enterProject({ ...services, actor: await identifyCaller() }, slug),
            async (ctx) => {
              const call = await readCall(ctx.actor);
              const answer = await route.handle(body.isBulky ? { ...ctx, isBulky: true } : ctx, call);
              noteCaller(ctx, route, req);
              return answer;
            },
          );
    return reply instanceof Response ? reply : jsonReply(env.outgoing, await paced(writingAhead(reply)), route.status);
  }

  function admit(principal: Principal, context: Context<Env>): void {
    if (principal.type === "agent" || principal.via === "token") takeRequest(principal.id);
    context.set("actor", principal.id);
    if (principal.type === "person" && context.req.header("holdpoint-agent-only"))
      throw new Problem(
        "forbidden",
        "This is a personal token, with which an agent could decide its own reviews. Give it an agent key.",
      );
  }

  const api = new Hono<Env>();
  const metrics = createMetrics(services);
  api.use(`${BASE}/*`, async (context, next) => {
    const began = performance.now();
    const request_id = /^[\w.-]{8,100}$/.exec(context.req.header("x-request-id") ?? "")?.[0] ?? randomUUID();
    context.set("requestId", request_id);
    const { outgoing } = context.env;
    outgoing.setHeader("X-Request-Id", request_id);
    await next();
    // The route's pattern and not its address, whose ids and query an agent wrote.
    const request = {
      method: context.req.method,
      route: routePath(context, -1),
      status: outgoing.headersSent ? outgoing.statusCode : context.res.status,
    };
    const ms = performance.now() - began;
    metrics.observe(request, ms / 1_000);
    services.log.info({ request_id, ...request, ms: Math.round(ms), actor: context.get("actor") }, "request");
  });
  api.get("/metrics", metrics.reply);
  api.get("/healthz", ({ env }) => jsonReply(env.outgoing, { status: "ok" }));
  api.get("/readyz", ({ env }) => requireReady(services).then(() => jsonReply(env.outgoing, { status: "ok" })));
  api.get(`${BASE}/openapi.json`, ({ env }) =>
    jsonReply(env.outgoing, openApiDocument(ROUTES, services.publicUrl + BASE)),
  );
  api.route(`${BASE}/device`, deviceLoginApi(services));
  for (const route of ROUTES) {
    api.on(route.method, BASE + route.path.replace(/\{(\w+)\}/g, ":$1"), (context) => {
      const body = new RequestBody(context.env.incoming, bodies);
      return serve(route, context, body).finally(() => body.release());
    });
  }
  // MCP clients ask for a stream and end their session; this server keeps neither.
  api.all(`${BASE}/mcp`, () => problemReply(new Problem("method_not_allowed", "Send MCP messages by POST.")));
  api.notFound(() => problemReply(new Problem("not_found", `No such route. ${BASE}/openapi.json lists them.`)));
  api.onError((error, context) => problemReply(toProblem(services, error, context.get("requestId"))));
  return api;
}

/** `?status=` asks for no status in particular. */
function givenValues(query: Record<string, string>): Record<string, string> {
  return Object.fromEntries(Object.entries(query).filter(([, value]) => value !== ""));
}
