import { z } from "zod";
import { anyCase, Id, list, Name, optional } from "./fields";
import { LoginLink, ROLES } from "./projects";

export const Member = z
  .object({
    id: z.string(),
    name: z.string(),
    email: z.string().nullable(),
    role: z.enum(ROLES).nullable().describe("null for someone who has signed in, but has no role here"),
    source: z.enum(["install", "group", "direct"]).nullable().describe("What gives them that role"),
    sso: z.boolean(),
    groups_ignored: z
      .boolean()
      .describe("They were removed, so their SSO groups give nothing here until they are restored"),
    last_signed_in_at: z.string().nullable(),
  })
  .meta({ id: "Member" });
export type Member = z.infer<typeof Member>;

export const RoleInput = z.strictObject({ role: anyCase(ROLES) });

export const InviteInput = z.strictObject({ name: Name, email: optional(z.email().max(320)), role: anyCase(ROLES) });
export type InviteInput = z.output<typeof InviteInput>;

export const NewLinkInput = z.strictObject({
  keep_access: optional(z.boolean()).describe("Leaves their sessions, tokens and password, which otherwise end"),
});
export type NewLinkInput = z.output<typeof NewLinkInput>;

export const Invitation = LoginLink.extend({ person_id: z.string() });
export type Invitation = z.infer<typeof Invitation>;

const GroupRole = z.strictObject({ group: Id, role: anyCase(ROLES) });
export type GroupRole = z.output<typeof GroupRole>;

export const GroupRoles = z.strictObject({
  groups: list(GroupRole).refine(({ length }) => length <= 200, "At most 200 groups."),
});
export type GroupRoles = z.output<typeof GroupRoles>;
export const GroupRolesReply = z.object({ groups: z.array(z.object({ group: z.string(), role: z.enum(ROLES) })) });
