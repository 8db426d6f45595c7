"use server";

import { inProject } from "@/app/_server/action";
import { Id } from "@/lib/contract/fields";
import { parseInput } from "@/lib/contract/problem";
import * as agents from "@/lib/server/agents/forget-agent";

export async function forgetAgent(project: string, id: string) {
  return inProject(project, (ctx) => agents.forgetAgent(ctx, parseInput(Id, id)));
}
