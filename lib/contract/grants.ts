import { z } from "zod";
import { anyCase, Id, optional, PageQuery } from "./fields";

export const GRANT_HOURS = 8;

export const GRANT_STATUSES = ["active", "expired", "revoked", "run_ended", "restored"] as const;
export type GrantStatus = (typeof GRANT_STATUSES)[number];

/** What a person may choose about the grant that a yes makes. */
export const GrantTerms = z.strictObject({
  whole_run: optional(z.boolean()).describe("It holds for every task and prompt of the run. See `can_grant_run`."),
});
export type GrantTerms = z.output<typeof GrantTerms>;

export const Grant = z
  .object({
    id: z.string(),
    status: z.enum(GRANT_STATUSES),
    run_id: z.string(),
    agent: z.string(),
    task_id: z.string(),
    task_scope_id: z.string().nullable(),
    whole_run: z.boolean().describe("It also holds outside the task in which it was made"),
    scope: z.string().describe("What it covers, in the words that the person agreed to"),
    has_rule: z.boolean().describe("Whether an allow rule of the project has this scope"),
    overruled_by: z
      .enum(["ask", "deny"])
      .nullable()
      .describe(
        "The effect of a rule that now applies to the granted call, and beats both the grant and an allow rule",
      ),
    granted_by: z.string(),
    review_id: z.string(),
    uses: z.int(),
    created_at: z.string(),
    expires_at: z.string(),
    last_used_at: z.string().nullable(),
    ended_at: z.string().nullable(),
  })
  .meta({ id: "Grant" });
export type Grant = z.infer<typeof Grant>;

export const GrantQuery = PageQuery.extend({
  run: Id.optional(),
  status: anyCase(["active", "ended", "all"]).default("active"),
});
export type GrantQuery = z.output<typeof GrantQuery>;
