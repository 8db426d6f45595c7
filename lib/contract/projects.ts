import { z } from "zod";
import { DemoState } from "./demo";
import { Name } from "./fields";
import { RunOwner } from "./runs";

export const DEFAULT_PROJECT = "default";

export const ROLES = ["viewer", "supervisor", "admin"] as const;
export type Role = (typeof ROLES)[number];

export function hasRole(role: Role, least: Role): boolean {
  return ROLES.indexOf(role) >= ROLES.indexOf(least);
}

export function mayOwnKeys(role: Role | undefined, policy: { viewer_keys?: boolean }): boolean {
  return role !== undefined && hasRole(role, policy.viewer_keys ? "viewer" : "supervisor");
}

export const highestRole = (roles: readonly Role[]) => ROLES.findLast((role) => roles.includes(role));

export const Slug = z
  .string()
  .regex(/^[a-z0-9][a-z0-9_-]{0,62}$/, "A slug is 1 to 63 lower-case letters, digits, hyphens and underscores.");

export const ProjectInput = z.strictObject({ slug: Slug, name: Name });
export type ProjectInput = z.output<typeof ProjectInput>;

export const Project = z.object({ slug: z.string(), name: z.string(), role: z.enum(ROLES) }).meta({ id: "Project" });
export type Project = z.infer<typeof Project>;

export type CredentialKind = "key" | "token";

/** A project's agent keys, the agent keys that one person owns in it, or their tokens. */
export type CredentialSet = CredentialKind | "own_key";

export const CredentialInput = z.strictObject({ name: Name });

/** An agent key or a personal token, without its secret. */
export const Credential = z
  .object({
    id: z.string(),
    name: z.string(),
    hint: z.string().describe("The last characters of the secret"),
    created_at: z.string(),
    last_used_at: z.string().nullable(),
    revoked_at: z.string().nullable(),
    owner: RunOwner.nullable().describe("The person for whom an agent key works"),
    paused: z.boolean().describe("Whether the emergency brake is on for this key"),
  })
  .meta({ id: "Credential" });
export type Credential = z.infer<typeof Credential>;

export type Issued = { credential: Credential; secret: string };

export const NewKey = Credential.extend({ key: z.string().describe("Shown once") });
export type NewKey = z.infer<typeof NewKey>;

export const NewToken = Credential.extend({ token: z.string().describe("Shown once") });
export type NewToken = z.infer<typeof NewToken>;

export const LoginLink = z.object({ url: z.string(), expires_at: z.string() });
export type LoginLink = z.infer<typeof LoginLink>;

export const Brake = z.object({
  paused: z.boolean(),
  released: z.int().optional().describe("With `release`: how many cards were let go"),
});
export type Brake = z.infer<typeof Brake>;

export const Overview = z.object({
  waiting: z.int(),
  waiting_for_me: z.int().describe("Those of them that are for the caller, or for nobody in particular"),
  waiting_tickets: z.int().describe("Tickets that need a person"),
  has_runs: z.boolean(),
  has_tickets: z.boolean(),
  has_contexts: z.boolean(),
  demo: DemoState.optional().describe("Set in the demo's project, until the demo is removed"),
  active_runs: z.int(),
  last_report_at: z.string().nullable(),
  agents: z.array(z.string()),
  paused: z.boolean().describe("Whether the emergency brake is on for the whole project"),
  pilot: z.boolean().describe("Whether the project is in a pilot, so that calls are not being held"),
  offline: z.literal("routine").optional().describe("Set while hooks pass routine calls when the server is away"),
  held_by_pause: z
    .int()
    .describe("Cards that wait only because of the project's brake, and that resuming could release"),
  keys: z.array(z.object({ id: z.string(), name: z.string(), paused: z.boolean(), held_by_pause: z.int() })),
  deciders: z.array(z.string()),
});
export type Overview = z.infer<typeof Overview>;

/** What the live stream says: ids only, so that it shows nothing that a query would refuse. */
export type LiveUpdate = {
  projects: Record<string, { runs: string[]; reviews: boolean }>;
  /** A role, a brake or the policy has changed, so everything should be read again. */
  access?: boolean;
};
export const HEARTBEAT_MS = 10_000;
