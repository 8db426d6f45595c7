import { and, eq, type SQL } from "drizzle-orm";
import { credentials } from "@/db/schema";
import { Problem } from "@/lib/contract/problem";
import { type Credential, type CredentialKind, mayOwnKeys } from "@/lib/contract/projects";
import { type Actor, type Principal, requirePerson, requireRole } from "@/lib/server/base/actor";
import { sha256 } from "@/lib/server/base/tokens";

/** The right to manage one set of credentials. Only the functions below give it. */
export type Keyring = {
  kind: CredentialKind;
  by: Principal;
  columns: { projectPk?: number; personId?: string; ownerId?: string };
  owns: SQL;
};

export function keysOf(actor: Actor): Keyring {
  requireRole(actor, "admin");
  const projectPk = actor.project.pk;
  return { kind: "key", by: actor, columns: { projectPk }, owns: eq(credentials.projectPk, projectPk) };
}

/** The agent keys that the actor owns in this project. */
export function ownKeysOf(actor: Actor): Keyring {
  requirePerson(actor);
  const columns = { projectPk: actor.project.pk, ownerId: actor.id };
  const owns = and(eq(credentials.projectPk, columns.projectPk), eq(credentials.ownerId, actor.id)) as SQL;
  return { kind: "key", by: actor, columns, owns };
}

/** The same, for making one. */
export function newKeysOf(actor: Actor): Keyring {
  requirePerson(actor);
  if (mayOwnKeys(actor.role, actor.project.policy)) return ownKeysOf(actor);
  throw new Problem(
    "forbidden",
    `Viewers cannot own agent keys in project ${actor.project.slug}. One of its admins can allow that in the policy.`,
  );
}

/** The same, for revoking one. A key that someone owns may also revoke itself, which is how a machine logs out. */
export function revocableKeysOf(actor: Actor): Keyring {
  if (actor.type === "person" || !actor.ownerId) return ownKeysOf(actor);
  return { kind: "key", by: actor, columns: {}, owns: eq(credentials.id, actor.id) };
}

export function tokensOf(principal: Principal): Keyring {
  requirePerson(principal);
  const personId = principal.id;
  return { kind: "token", by: principal, columns: { personId }, owns: eq(credentials.personId, personId) };
}

export const secretColumns = (secret: string) => ({ hash: sha256(secret), hint: secret.slice(-4) });

export function toCredential(row: typeof credentials.$inferSelect, owner: Credential["owner"]): Credential {
  return {
    id: row.id,
    name: row.name,
    hint: row.hint,
    created_at: row.createdAt.toISOString(),
    last_used_at: row.lastUsedAt?.toISOString() ?? null,
    revoked_at: row.revokedAt?.toISOString() ?? null,
    owner,
    paused: row.paused,
  };
}
