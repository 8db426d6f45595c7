import { z } from "zod";
import { PageQuery, pageOf, Search } from "./fields";
import { MODES } from "./modes";
import { RunOwner } from "./runs";

/** A key's clients beyond this number are forgotten, those seen longest ago first. */
export const MAX_CLIENTS_PER_KEY = 50;

/** `holdpoint doctor` sends its test call through the real hook, in a run with such an id. */
export const isDoctorRun = (id: string): boolean => /^doctor-[0-9a-f-]{36}$/.test(id);

export const AgentQuery = PageQuery.extend({
  owner: z.literal("me").optional().describe("Only the keys that you own"),
  q: Search,
});
export type AgentQuery = z.output<typeof AgentQuery>;

const Client = z.object({
  id: z.string(),
  harness: z.string().nullable().describe("As the client named it; null if it did not, as for machine and version"),
  machine: z.string().nullable(),
  version: z.string().nullable(),
  first_seen_at: z.string(),
  last_seen_at: z.string(),
});
export type Client = z.infer<typeof Client>;

/** A client and its key, or a key alone that has no client on record. */
export const ConnectedAgent = z
  .object({
    key: z.object({
      id: z.string(),
      name: z.string(),
      last_used_at: z.string().nullable().describe("Any request counts here, including those of `connect`"),
      paused: z.boolean().describe("Whether the emergency brake is on for this key"),
      revoked: z.boolean(),
    }),
    owner: RunOwner.nullable(),
    braked: z.boolean().describe("Whether the emergency brake is on for its key or for the project"),
    client: Client.nullable(),
    run: z
      .object({ id: z.string(), title: z.string(), mode: z.enum(MODES) })
      .nullable()
      .describe("The run to which the client last wrote"),
  })
  .meta({ id: "ConnectedAgent" });
export type ConnectedAgent = z.infer<typeof ConnectedAgent>;

export const AgentPage = pageOf(ConnectedAgent).extend({ server_version: z.string() });
export type AgentPage = z.infer<typeof AgentPage>;
