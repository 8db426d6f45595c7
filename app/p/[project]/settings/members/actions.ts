"use server";

import { inProject } from "@/app/_server/action";
import { RenameInput } from "@/lib/contract/account";
import { Id } from "@/lib/contract/fields";
import { GroupRoles, InviteInput, NewLinkInput, RoleInput } from "@/lib/contract/members";
import { parseInput } from "@/lib/contract/problem";
import type { Role } from "@/lib/contract/projects";
import * as account from "@/lib/server/people/account";
import { putGroupRoles } from "@/lib/server/people/groups";
import * as invitations from "@/lib/server/people/invitations";
import * as members from "@/lib/server/people/members";
import * as restore from "@/lib/server/people/restore";

export async function setRole(project: string, id: string, role: Role | null) {
  return inProject(project, (ctx) =>
    members.setRole(ctx, parseInput(Id, id), parseInput(RoleInput.shape.role.nullable(), role)),
  );
}

export async function invite(project: string, input: InviteInput) {
  return inProject(project, (ctx) => invitations.invite(ctx, parseInput(InviteInput, input)));
}

export async function reinvite(project: string, id: string, input: NewLinkInput) {
  return inProject(project, (ctx) => invitations.reinvite(ctx, parseInput(Id, id), parseInput(NewLinkInput, input)));
}

export async function renameMember(project: string, id: string, name: string) {
  return inProject(project, (ctx) =>
    account.renameMember(ctx, parseInput(Id, id), parseInput(RenameInput, { name }).name),
  );
}

export async function restoreMember(project: string, id: string) {
  return inProject(project, (ctx) => restore.restoreMember(ctx, parseInput(Id, id)));
}

export async function saveGroups(project: string, input: GroupRoles) {
  return inProject(project, (ctx) => putGroupRoles(ctx, parseInput(GroupRoles, input)));
}
