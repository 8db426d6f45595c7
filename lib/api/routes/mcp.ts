import { AnyJson } from "@/lib/contract/fields";
import { answerMcp } from "../mcp/server";
import { route } from "../route";

export const mcpRoute = route({
  method: "POST",
  path: "/mcp",
  summary: "The MCP server, over streamable HTTP",
  body: AnyJson,
  reply: "application/json",
  handle: answerMcp,
});
