"use server";

import { inProject } from "@/app/_server/action";
import { Id } from "@/lib/contract/fields";
import { parseInput } from "@/lib/contract/problem";
import { revokeGrant as revoke } from "@/lib/server/policy/grants";
import { adoptGrant as adopt } from "@/lib/server/policy/manage";

export async function revokeGrant(project: string, id: string) {
  return inProject(project, (ctx) => revoke(ctx, parseInput(Id, id)));
}

export async function adoptGrant(project: string, id: string) {
  return inProject(project, (ctx) => adopt(ctx, parseInput(Id, id)));
}
