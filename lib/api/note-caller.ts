import type { HonoRequest } from "hono";
import { isDoctorRun } from "@/lib/contract/agents";
import type { Ctx } from "@/lib/server/base/ctx";
import type { Route } from "./route";

/** Writes here are an agent's work. Checking a key, logging out and importing are not. */
const WORK = /^\/(runs|contexts|handoffs|tickets|mcp)\b/;

/** Notes an agent's client for the Agents page, once its request has succeeded. */
export function noteCaller({ actor, callers }: Ctx, { method, path }: Route, request: HonoRequest): void {
  if (actor.type !== "agent" || method === "GET" || !WORK.test(path)) return;
  const runId = request.param("run");
  if (runId && isDoctorRun(runId)) return;
  const header = request.header("holdpoint-client") ?? (path === "/mcp" ? "harness=mcp" : "");
  callers.note({ keyId: actor.id, projectPk: actor.project.pk, header, runId });
}
