import type { HttpBindings } from "@hono/node-server";
import { type Context, Hono } from "hono";
import { Problem, parseInput } from "@/lib/contract/problem";
import { enterProject } from "@/lib/server/access/enter-project";
import { toProblem } from "@/lib/server/errors";
import { requireReady } from "@/lib/server/health";
import { runtime } from "@/lib/server/runtime";
import { identify } from "./identify";
import { openApiDocument } from "./openapi";
import { createRateLimiter } from "./rate-limit";
import { readJsonBody } from "./read-body";
import { jsonReply, problemReply } from "./replies";
import type { Route } from "./route";
import { ROUTES } from "./routes";

const BASE = "/api/v1";

type Env = { Bindings: HttpBindings };

/** Whether the API answers this address. Next answers the rest. */
export function isApiPath(url: string): boolean {
  return /^\/(api\/v1|healthz|readyz)([/?]|$)/.test(url);
}

export function createApi(): Hono<Env> {
  const takeRequest = createRateLimiter(runtime().settings.HOLDPOINT_RATE_LIMIT);

  async function serve(route: Route, context: Context<Env>): Promise<Response> {
    const principal = await identify(context);
    if (principal.type === "agent" || principal.via === "token") takeRequest(principal.id);
    const { req, env } = context;
    if (principal.type === "person" && req.header("holdpoint-agent-only"))
      throw new Problem(
        "forbidden",
        "This is a personal token, with which an agent could decide its own reviews. Give it an agent key.",
      );
    const readCall = async () => ({
      params: route.params && parseInput(route.params, req.param()),
      query: route.query && parseInput(route.query, givenValues(req.query())),
      body: route.body && parseInput(route.body, await readJsonBody(env.incoming)),
      get signal() {
        return req.raw.signal;
      },
      get request() {
        return req.raw;
      },
      reauthenticate: () => identify(context),
    });
    // A download link cannot set a header, so the project may also come in the query.
    const slug = req.param("slug") ?? req.header("holdpoint-project") ?? req.query("project");
    const reply =
      route.scope === "install"
        ? await route.handle(principal, await readCall())
        : await route.handle(await enterProject(principal, slug), await readCall());
    return reply instanceof Response ? reply : jsonReply(reply, route.status);
  }

  const api = new Hono<Env>();
  api.get("/healthz", () => jsonReply({ status: "ok" }));
  api.get("/readyz", () => requireReady().then(() => jsonReply({ status: "ok" })));
  api.get(`${BASE}/openapi.json`, () => jsonReply(openApiDocument(ROUTES, runtime().publicUrl + BASE)));
  for (const route of ROUTES) {
    api.on(route.method, BASE + route.path.replace(/\{(\w+)\}/g, ":$1"), (context) => serve(route, context));
  }
  // MCP clients ask for a stream and end their session; this server keeps neither.
  api.all(`${BASE}/mcp`, () => problemReply(new Problem("method_not_allowed", "Send MCP messages by POST.")));
  api.notFound(() => problemReply(new Problem("not_found", `No such route. ${BASE}/openapi.json lists them.`)));
  api.onError((error) => problemReply(toProblem(error)));
  return api;
}

/** `?status=` asks for no status in particular. */
function givenValues(query: Record<string, string>): Record<string, string> {
  return Object.fromEntries(Object.entries(query).filter(([, value]) => value !== ""));
}
