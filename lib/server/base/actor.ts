import type { ActorRef } from "@/lib/contract/fields";
import type { Mode } from "@/lib/contract/modes";
import type { StoredPolicy } from "@/lib/contract/policy";
import { Problem } from "@/lib/contract/problem";
import { hasRole, type Role } from "@/lib/contract/projects";

/**
 * A caller's standing is all that was read about them when their request began: who they are, their role, the brakes and
 * the project's policy. It may change before their write commits, so `transact` checks it again at the commit.
 */
export type Standing = {
  /** The standing was read when the access version was at least this. */
  version: number;
  /** Reads it again. Throws if the caller has lost their access, or if anything about it has changed. */
  confirm(): Promise<void>;
};

export type Identity = ActorRef & { id: string; standing?: Standing };

/** What the record of an answer says about where it was given. */
export const madeIn = (by: Identity & { via?: string }): { via?: "slack" } =>
  by.via === "slack" ? { via: "slack" } : {};

export const MODEL_ID = "model";

export const SYSTEM: Identity = { type: "system", id: "system", name: "Holdpoint" };

export type ProjectRef = {
  pk: number;
  slug: string;
  name: string;
  leastMode: Mode;
  policy: StoredPolicy;
  paused: boolean;
};

export type Person = {
  type: "person";
  id: string;
  name: string;
  isAdmin: boolean;
  /** Which of their sessions asks, if one does. */
  sessionId?: string;
  via: "session" | "token" | "slack";
  standing?: Standing;
};
export type Agent = {
  type: "agent";
  id: string;
  name: string;
  paused: boolean;
  /** The person who owns the key, if anyone does. */
  ownerId: string | null;
  project: ProjectRef;
  standing?: Standing;
};

/** A person or an agent whose credential has been checked. */
export type Principal = Person | Agent;

/** A principal inside one project. Holding one is the right to read that project. */
export type Actor = Agent | (Person & { project: ProjectRef; role: Role });

export function requirePerson(principal: Principal): asserts principal is Person {
  if (principal.type !== "person")
    throw new Problem(
      "forbidden",
      "An agent key cannot do this. It needs a person who is signed in, or a personal token.",
    );
}

export function requireRole(actor: Actor, least: Role): asserts actor is Extract<Actor, Person> {
  requirePerson(actor);
  if (!hasRole(actor.role, least)) {
    throw new Problem(
      "forbidden",
      `This needs the role ${least} in project ${actor.project.slug}. Ask one of its admins.`,
    );
  }
}

export function requireInstallAdmin(principal: Principal): asserts principal is Person {
  requirePerson(principal);
  if (!principal.isAdmin) throw new Problem("forbidden", "This needs an admin of the whole install.");
}

/** A key, or a supervisor standing in for one. */
export function requireWriter(actor: Actor): void {
  if (actor.type === "person") requireRole(actor, "supervisor");
}

/** A key; or a person's token in the run that it created, since that is an agent running under their name. */
export function actsAsAgent(actor: Actor, run: { creatorId: string }): boolean {
  return actor.type === "agent" || (actor.via === "token" && actor.id === run.creatorId);
}

export function requireRunWriter(actor: Actor, run: { creatorId: string }): void {
  requireWriter(actor);
  if (actor.type === "agent" && actor.id !== run.creatorId) {
    throw new Problem(
      "forbidden",
      "Another key created this run, and a key writes only to its own. Choose another run id.",
    );
  }
}
