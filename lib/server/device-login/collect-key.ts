import { and, eq, sql } from "drizzle-orm";
import { dbNow, deviceLogins, projects } from "@/db/schema";
import { type DeviceError, type DeviceKey, SLOW_DOWN_SECONDS } from "@/lib/contract/device-login";
import { mayOwnKeys } from "@/lib/contract/projects";
import { projectsOf } from "@/lib/server/access/enter-project";
import type { Person } from "@/lib/server/base/actor";
import type { Services } from "@/lib/server/base/ctx";
import { sha256 } from "@/lib/server/base/tokens";
import { type Tx, transact } from "@/lib/server/base/transaction";
import { addCredential } from "@/lib/server/credentials/manage";
import { ownKeysOf } from "@/lib/server/credentials/owner";
import { findPerson } from "@/lib/server/people/members";
import { lockPeople } from "@/lib/server/people/role-changes";

type Confirmed = { personId: string; projectPk: number; machine: string };

const noKey = (error: DeviceError["error"], error_description: string): DeviceError => ({ error, error_description });

/** The person's role is read again, as they may have lost it since they confirmed. */
async function issueKey(tx: Tx, { personId, projectPk, machine }: Confirmed): Promise<DeviceKey | DeviceError> {
  const { id, name, isAdmin } = await findPerson(tx.db, personId);
  const person: Person = { type: "person", via: "session", id, name, isAdmin };
  const [project] = await projectsOf({ ...tx, actor: person }, eq(projects.pk, projectPk));
  if (!project || !mayOwnKeys(project.role, project.policy))
    return noKey("access_denied", "The person who confirmed may no longer own a key in that project.");
  const { credential, secret } = await addCredential(
    tx,
    ownKeysOf({ ...person, project, role: project.role }),
    machine,
  );
  return { access_token: secret, token_type: "Bearer", key_id: credential.id, project: project.slug, owner: name };
}

/** Answers one poll of a machine. A login gives its key once. */
export function collectKey(ctx: Services, deviceCode: string): Promise<DeviceKey | DeviceError> {
  const named = eq(deviceLogins.hash, sha256(deviceCode));
  return transact(ctx, async (tx) => {
    // Only a confirmed login needs the lock, and takes it before its row, in the order that a reset does.
    const isConfirmed = (await tx.db.$count(deviceLogins, and(named, eq(deviceLogins.status, "confirmed")))) > 0;
    if (isConfirmed) await lockPeople(tx);
    const [found] = await tx.db
      .select({
        login: deviceLogins,
        isExpired: sql<boolean>`${deviceLogins.expiresAt} <= ${dbNow}`,
        isEarly: sql<
          boolean | null
        >`${deviceLogins.polledAt} + make_interval(secs => ${deviceLogins.intervalSeconds}) > ${dbNow}`,
      })
      .from(deviceLogins)
      .where(named)
      .for("update");
    if (!found) return noKey("invalid_grant", "This login is unknown, or its key was collected already.");
    if (found.isExpired) return noKey("expired_token", "The code expired before the login was finished.");
    const { status, personId, projectPk, machine } = found.login;
    if (status === "pending" || (status === "confirmed" && !isConfirmed)) {
      const intervalSeconds = found.login.intervalSeconds + (found.isEarly ? SLOW_DOWN_SECONDS : 0);
      await tx.db.update(deviceLogins).set({ polledAt: dbNow, intervalSeconds }).where(named);
      return found.isEarly
        ? noKey("slow_down", `Ask at most once in ${intervalSeconds} seconds.`)
        : noKey("authorization_pending", "Nobody has confirmed the code yet.");
    }
    if (status === "refused" || !personId || !projectPk)
      return noKey("access_denied", "The login was refused in the browser.");
    await tx.db.delete(deviceLogins).where(named);
    return issueKey(tx, { personId, projectPk, machine });
  });
}
