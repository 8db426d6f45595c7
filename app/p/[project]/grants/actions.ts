"use server";

import { inProject } from "@/app/_server/action";
import { Id } from "@/lib/contract/fields";
import { parseInput } from "@/lib/contract/problem";
import * as adopt from "@/lib/server/policy/adopt";
import { revokeGrant as revoke } from "@/lib/server/policy/grants";

export async function revokeGrant(project: string, id: string) {
  return inProject(project, (ctx) => revoke(ctx, parseInput(Id, id)));
}

export async function adoptGrant(project: string, id: string) {
  return inProject(project, (ctx) => adopt.adoptGrant(ctx, parseInput(Id, id)));
}
