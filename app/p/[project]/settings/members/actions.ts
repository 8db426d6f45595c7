"use server";

import { inProject } from "@/app/_server/action";
import { Id } from "@/lib/contract/fields";
import { GroupRoles, InviteInput, RoleInput } from "@/lib/contract/members";
import { parseInput } from "@/lib/contract/problem";
import type { Role } from "@/lib/contract/projects";
import { putGroupRoles } from "@/lib/server/people/groups";
import * as invitations from "@/lib/server/people/invitations";
import * as members from "@/lib/server/people/members";

export async function setRole(project: string, id: string, role: Role | null) {
  return inProject(project, (ctx) =>
    members.setRole(ctx, parseInput(Id, id), parseInput(RoleInput.shape.role.nullable(), role)),
  );
}

export async function invite(project: string, input: InviteInput) {
  return inProject(project, (ctx) => invitations.invite(ctx, parseInput(InviteInput, input)));
}

export async function reinvite(project: string, id: string) {
  return inProject(project, (ctx) => invitations.reinvite(ctx, parseInput(Id, id)));
}

export async function saveGroups(project: string, input: GroupRoles) {
  return inProject(project, (ctx) => putGroupRoles(ctx, parseInput(GroupRoles, input)));
}
