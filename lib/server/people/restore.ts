import { eq } from "drizzle-orm";
import { people } from "@/db/schema";
import type { Role } from "@/lib/contract/projects";
import { requireInstallAdmin, requireRole } from "@/lib/server/base/actor";
import type { Ctx } from "@/lib/server/base/ctx";
import { transact } from "@/lib/server/base/transaction";
import { reviseApprovals } from "@/lib/server/reviews/revise-approvals";
import { applyGroups } from "./groups";
import { findPerson } from "./members";
import { lockPeople, recordingRoleChanges, roleHere } from "./role-changes";

/** Lets a removed person's SSO groups count again. Safe to repeat. */
export async function restoreMember(ctx: Ctx, personId: string): Promise<{ id: string; role: Role | null }> {
  const { actor } = ctx;
  requireRole(actor, "admin");
  const projectPk = actor.project.pk;
  const role = await transact(ctx, async (tx) => {
    await lockPeople(tx);
    const { name, removedFrom, removedFromInstall } = await findPerson(tx.db, personId);
    if (removedFromInstall) requireInstallAdmin(actor);
    if (removedFromInstall || removedFrom.includes(projectPk)) {
      const data = { person_id: personId, name };
      tx.record({ type: "member.restored", by: actor, projectPk, affects: personId, data });
      await recordingRoleChanges(tx, actor, { personId }, async () => {
        await tx.db
          .update(people)
          .set({ removedFrom: removedFrom.filter((pk) => pk !== projectPk), removedFromInstall: false })
          .where(eq(people.id, personId));
        await applyGroups(tx, { personId });
      });
    }
    return roleHere(tx, personId);
  });
  await reviseApprovals(ctx, projectPk);
  return { id: personId, role };
}
