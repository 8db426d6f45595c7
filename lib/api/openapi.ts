import { z } from "zod";
import { DEVICE_GRANT, DeviceCodes, DeviceError, DeviceKey } from "@/lib/contract/device-login";
import { ProblemBody } from "@/lib/contract/problem";
import type { JsonObject } from "@/lib/text/json";
import manifest from "@/package.json";
import type { Route } from "./route";

const DEVICE_ENDPOINTS = [
  {
    name: "code",
    summary: "Start logging a machine in, by RFC 8628",
    form: z.object({ machine: z.string().optional() }),
    replies: { 200: DeviceCodes },
  },
  {
    name: "token",
    summary: "Poll for the key of a login",
    form: z.object({ grant_type: z.literal(DEVICE_GRANT), device_code: z.string() }),
    replies: { 200: DeviceKey, 400: DeviceError },
  },
];

export function openApiDocument(routes: readonly Route[], serverUrl: string): JsonObject {
  const schemas: JsonObject = {};

  /** Named schemas move to the document's components. */
  function convert(schema: z.ZodType, io: "input" | "output"): z.core.JSONSchema.JSONSchema {
    const generated = z.toJSONSchema(z.object({ value: schema }), {
      io,
      unrepresentable: "any",
      // Replies may gain fields, so their schemas must not forbid any.
      override: ({ jsonSchema }) => {
        if (io === "output" && jsonSchema.additionalProperties === false) delete jsonSchema.additionalProperties;
      },
    });
    const { $defs, properties } = JSON.parse(JSON.stringify(generated).replaceAll("#/$defs/", "#/components/schemas/"));
    Object.assign(schemas, $defs);
    return properties.value;
  }

  function parameters(schema: z.ZodType | undefined, place: "path" | "query") {
    const { properties = {}, required = [] } = schema ? convert(schema, "input") : {};
    return Object.entries(properties).map(([name, each]) => ({
      name,
      in: place,
      required: required.includes(name),
      schema: each,
    }));
  }

  const projectHeader = {
    name: "Holdpoint-Project",
    in: "header",
    required: false,
    schema: { type: "string", default: "default" },
  };
  const problem = {
    description: "A problem",
    content: { "application/problem+json": { schema: convert(ProblemBody, "output") } },
  };
  const paths: Record<string, JsonObject> = {};
  for (const { method, path, summary, params, query, body, reply, status = 200, scope } of routes) {
    const content =
      typeof reply === "string" ? { [reply]: {} } : { "application/json": { schema: convert(reply, "output") } };
    paths[path] = {
      ...paths[path],
      [method.toLowerCase()]: {
        operationId: `${method}${path}`.toLowerCase().replace(/\W+/g, "_").replace(/_$/, ""),
        summary,
        parameters: [
          ...parameters(params, "path"),
          ...parameters(query, "query"),
          ...(scope === "project" && !path.includes("{slug}") ? [projectHeader] : []),
        ],
        requestBody: body && {
          required: !body.safeParse({}).success,
          content: { "application/json": { schema: convert(body, "input") } },
        },
        responses: { [status]: { description: "Success", content }, default: problem },
      },
    };
  }
  for (const { name, summary, form, replies } of DEVICE_ENDPOINTS) {
    const responses = Object.entries(replies).map(([status, reply]) => [
      status,
      {
        description: status === "200" ? "Success" : "No key, or none yet",
        content: { "application/json": { schema: convert(reply, "output") } },
      },
    ]);
    paths[`/device/${name}`] = {
      post: {
        operationId: `post_device_${name}`,
        summary,
        security: [],
        requestBody: { content: { "application/x-www-form-urlencoded": { schema: convert(form, "input") } } },
        responses: { ...Object.fromEntries(responses), default: problem },
      },
    };
  }
  return {
    openapi: "3.1.0",
    info: { title: "Holdpoint", version: manifest.version, license: { name: "MIT", identifier: "MIT" } },
    servers: [{ url: serverUrl }],
    security: [{ bearer: [] }],
    paths,
    components: { schemas, securitySchemes: { bearer: { type: "http", scheme: "bearer" } } },
  };
}
