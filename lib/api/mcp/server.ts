import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { WebStandardStreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/webStandardStreamableHttp.js";
import {
  CallToolRequestSchema,
  ErrorCode,
  ListToolsRequestSchema,
  McpError,
  type Tool,
} from "@modelcontextprotocol/sdk/types.js";
import { z } from "zod";
import { BASE_HEADERS } from "@/lib/api/replies";
import type { Call } from "@/lib/api/route";
import { parseInput } from "@/lib/contract/problem";
import { requireWriter } from "@/lib/server/base/actor";
import type { Ctx } from "@/lib/server/base/ctx";
import { toProblem } from "@/lib/server/base/errors";
import { stringifyExact } from "@/lib/text/json";
import manifest from "@/package.json";
import { contextTools } from "./contexts";
import { supervisionTools } from "./supervision";
import { ticketTools } from "./tickets";
import type { McpTool } from "./tool";

// No tool decides a review, whoever's token is behind the client: the caller here is always a model.
const TOOLS = [...supervisionTools, ...ticketTools, ...contextTools];

const DESCRIBED = TOOLS.map((tool) => ({
  tool,
  inputSchema: z.toJSONSchema(tool.input, { io: "input", unrepresentable: "any" }) as Tool["inputSchema"],
}));

/** Every hint is given, because clients take a missing one to mean that the tool destroys, or reaches the open world. */
function annotationsOf(
  ctx: Ctx,
  { readOnly = false, destructive = false, idempotent = readOnly, usesGitHub }: McpTool,
) {
  return {
    readOnlyHint: readOnly,
    destructiveHint: destructive,
    idempotentHint: idempotent,
    openWorldHint: Boolean(usesGitHub && ctx.github),
  };
}

const listTools = (ctx: Ctx): Tool[] =>
  DESCRIBED.map(({ tool, inputSchema }) => ({
    name: tool.name,
    description: tool.description,
    inputSchema,
    annotations: annotationsOf(ctx, tool),
  }));

const INSTRUCTIONS = `People supervise your work through Holdpoint. Call commit_step before each step and report_step after it.
Obey each outcome: proceed; revise as the message says; stop and do no more work; or, if pending, call wait_for_decision.`;

const asResult = (text: string, isError = false) => ({ content: [{ type: "text" as const, text }], isError });

/** A server for each request and no session, so that any replica can answer. */
export async function answerMcp(ctx: Ctx, call: Call<unknown, unknown, unknown>): Promise<Response> {
  requireWriter(ctx.actor);
  const server = new Server(
    { name: "holdpoint", version: manifest.version },
    { capabilities: { tools: {} }, instructions: INSTRUCTIONS },
  );
  server.setRequestHandler(ListToolsRequestSchema, () => ({ tools: listTools(ctx) }));
  server.setRequestHandler(CallToolRequestSchema, async ({ params }) => {
    const tool = TOOLS.find(({ name }) => name === params.name);
    if (!tool) throw new McpError(ErrorCode.InvalidParams, "There is no tool of that name.");
    try {
      return asResult(stringifyExact(await tool.call(ctx, parseInput(tool.input, params.arguments ?? {}), call)));
    } catch (error) {
      return asResult(toProblem(ctx, error).body.detail, true);
    }
  });
  const transport = new WebStandardStreamableHTTPServerTransport({ enableJsonResponse: true });
  await server.connect(transport);
  try {
    const response = await transport.handleRequest(call.request, { parsedBody: call.body });
    for (const [name, value] of Object.entries(BASE_HEADERS)) response.headers.set(name, value);
    return response;
  } finally {
    await server.close();
  }
}
