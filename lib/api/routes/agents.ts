import { AgentPage, AgentQuery } from "@/lib/contract/agents";
import { forgetAgent } from "@/lib/server/agents/forget-agent";
import { listAgents } from "@/lib/server/agents/list-agents";
import manifest from "@/package.json";
import { IdParams, route } from "../route";

export const agentRoutes = [
  route({
    method: "GET",
    path: "/agents",
    summary: "List the connected machines and their keys, and the keys that have none",
    query: AgentQuery,
    reply: AgentPage,
    handle: async (ctx, { query }) => ({ ...(await listAgents(ctx, query)), server_version: manifest.version }),
  }),
  route({
    method: "DELETE",
    path: "/agents/{id}",
    summary: "Forget a connected machine until its next call",
    params: IdParams,
    reply: IdParams,
    handle: (ctx, { params }) => forgetAgent(ctx, params.id),
  }),
];
