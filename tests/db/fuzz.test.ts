import fc from "fast-check";
import { expect, test } from "vitest";
import { openApiDocument } from "@/lib/api/openapi";
import { ROUTES } from "@/lib/api/routes";
import { ROUTE_ROWS } from "../support/access-table";
import { setUp } from "../support/api-server";
import { fromSchema } from "../support/arbitraries";
import { unique } from "../support/client";
import { fillPath, objects, parametersOf } from "../support/objects";

const numRuns = Number(process.env.FUZZ_RUNS ?? 25);
const { paths, components } = openApiDocument(ROUTES, "");
const routes = ROUTES.filter(({ params, query, body }) => params || query || body).map(({ method, path }) => [
  method,
  path,
]);
const PAGES = [
  "/queue",
  "/search?q=run",
  "/spend",
  "/reviews",
  "/runs",
  "/runs/run/outline",
  "/runs/run/export",
  "/runs/run/recovery",
  "/tickets",
  "/contexts/app/summary",
  "/audit/export.jsonl",
];

const asTexts = (values) =>
  Object.fromEntries(
    Object.entries(values).flatMap(([name, value]) =>
      value === undefined ? [] : [[name, typeof value === "object" ? JSON.stringify(value) : value]],
    ),
  );

function requestsFor({ parameters, requestBody }, examples) {
  const inPlace = (place) => {
    // A long-poll is meant to hang.
    const found = parameters.filter((each) => each.in === place && each.name !== "wait");
    const properties = Object.fromEntries(found.map(({ name, schema }) => [name, schema]));
    const required = found.filter((each) => each.required).map(({ name }) => name);
    return fromSchema({ properties, required }, components.schemas, examples[place]);
  };
  const schema = requestBody?.content["application/json"].schema;
  const body = schema ? fromSchema(schema, components.schemas, examples.body) : fc.constant(undefined);
  return fc.record({ path: inPlace("path"), query: inPlace("query"), body, caller: fc.constantFrom("agent", "admin") });
}

test.each(routes)(
  "%s %s answers whatever it is sent, and never with a 500",
  { timeout: 30_000 + numRuns * 500 },
  async (method, template) => {
    const t = await setUp();
    const ids = await objects(t, t.admin);
    if (template.startsWith("/reviews")) ids.reviews = (await t.propose("git push origin other")).review.id;
    const [, body] = ROUTE_ROWS[`${method} ${template}`];
    const examples = {
      path: parametersOf(template, t, ids),
      query: { task_url: ids.task_url, at: "1" },
      body: typeof body === "function" ? body(ids) : body,
    };

    async function send({ path, query, body, caller }) {
      // A channel is aimed nowhere but at loopback.
      if (body?.destination?.url) body.destination.url = "http://127.0.0.1:1";
      if (body?.destination?.host) body.destination.host = "127.0.0.1";
      const address = `${fillPath(template, asTexts(path))}?${new URLSearchParams(asTexts(query))}`;
      const reply = await t[caller].send(method, address, JSON.stringify(body));
      expect(reply.status, reply.text).toBeLessThan(500);
      return reply.body;
    }

    /** Sends it again without what was refused, so that the rest of it gets past the door. */
    async function insist(request) {
      const { code, errors = [] } = await send(request);
      if (!request.body) return;
      const refused = errors.map(({ path }) => path.split(".")[0]).map((name) => [name, examples.body?.[name]]);
      const mended = { ...request, body: { ...request.body, ...Object.fromEntries(refused) } };
      const again = refused.length > 0 ? (await send(mended)).code : code;
      if (again === "conflict" && request.path.run)
        await send({ ...mended, path: { ...request.path, run: unique("run") } });
    }

    const requests = requestsFor(paths[template][method.toLowerCase()], examples);
    await fc.assert(fc.asyncProperty(requests, insist), { numRuns, endOnFailure: true });
    // What was accepted must also be readable again.
    for (const page of PAGES) expect((await t.admin.send("GET", page)).status, page).toBeLessThan(500);
  },
);
