import { eq, type SQL } from "drizzle-orm";
import { credentials } from "@/db/schema";
import type { Credential, CredentialKind } from "@/lib/contract/projects";
import { type Actor, type Person, type Principal, requirePerson, requireRole } from "@/lib/server/base/actor";
import { sha256 } from "@/lib/server/base/tokens";

/** The right to manage one set of credentials. Only the two functions below give it. */
export type Owner = {
  kind: CredentialKind;
  by: Person;
  columns: { projectPk?: number; personId?: string };
  owns: SQL;
};

export function keysOf(actor: Actor): Owner {
  requireRole(actor, "admin");
  const projectPk = actor.project.pk;
  return { kind: "key", by: actor, columns: { projectPk }, owns: eq(credentials.projectPk, projectPk) };
}

export function tokensOf(principal: Principal): Owner {
  requirePerson(principal);
  const personId = principal.id;
  return { kind: "token", by: principal, columns: { personId }, owns: eq(credentials.personId, personId) };
}

export const secretColumns = (secret: string) => ({ hash: sha256(secret), hint: secret.slice(-4) });

export function toCredential(row: typeof credentials.$inferSelect): Credential {
  return {
    id: row.id,
    name: row.name,
    hint: row.hint,
    created_at: row.createdAt.toISOString(),
    last_used_at: row.lastUsedAt?.toISOString() ?? null,
    revoked_at: row.revokedAt?.toISOString() ?? null,
  };
}
