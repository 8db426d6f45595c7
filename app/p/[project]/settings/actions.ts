"use server";

import { inProject } from "@/app/_server/action";
import { Id, Name } from "@/lib/contract/fields";
import { parseInput } from "@/lib/contract/problem";
import type { CredentialSet } from "@/lib/contract/projects";
import type { Actor } from "@/lib/server/base/actor";
import * as credentials from "@/lib/server/credentials/manage";
import { keysOf, newKeysOf, ownKeysOf, tokensOf } from "@/lib/server/credentials/owner";

const keyringOf = (actor: Actor, kind: CredentialSet) =>
  kind === "key" ? keysOf(actor) : kind === "own_key" ? ownKeysOf(actor) : tokensOf(actor);

export async function createCredential(project: string, kind: CredentialSet, name: string) {
  return inProject(project, (ctx) =>
    credentials.createCredential(
      ctx,
      kind === "own_key" ? newKeysOf(ctx.actor) : keyringOf(ctx.actor, kind),
      parseInput(Name, name),
    ),
  );
}

export async function rotateCredential(project: string, kind: CredentialSet, id: string) {
  return inProject(project, (ctx) => credentials.rotateCredential(ctx, keyringOf(ctx.actor, kind), parseInput(Id, id)));
}

export async function revokeCredential(project: string, kind: CredentialSet, id: string) {
  return inProject(project, (ctx) => credentials.revokeCredential(ctx, keyringOf(ctx.actor, kind), parseInput(Id, id)));
}
