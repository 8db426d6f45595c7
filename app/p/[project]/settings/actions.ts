"use server";

import { inProject } from "@/app/_server/action";
import { Id, Name } from "@/lib/contract/fields";
import { parseInput } from "@/lib/contract/problem";
import type { CredentialKind } from "@/lib/contract/projects";
import type { Actor } from "@/lib/server/base/actor";
import * as credentials from "@/lib/server/credentials/manage";
import { keysOf, tokensOf } from "@/lib/server/credentials/owner";

const ownerOf = (actor: Actor, kind: CredentialKind) => (kind === "key" ? keysOf(actor) : tokensOf(actor));

export async function createCredential(project: string, kind: CredentialKind, name: string) {
  return inProject(project, (ctx) =>
    credentials.createCredential(ctx, ownerOf(ctx.actor, kind), parseInput(Name, name)),
  );
}

export async function rotateCredential(project: string, kind: CredentialKind, id: string) {
  return inProject(project, (ctx) => credentials.rotateCredential(ctx, ownerOf(ctx.actor, kind), parseInput(Id, id)));
}

export async function revokeCredential(project: string, kind: CredentialKind, id: string) {
  return inProject(project, (ctx) => credentials.revokeCredential(ctx, ownerOf(ctx.actor, kind), parseInput(Id, id)));
}
