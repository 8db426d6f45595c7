import { z } from "zod";
import { ArgumentPath, Condition, Conditions, Decimal } from "./conditions";
import { anyCase, array, Id, integer, optional, PageQuery } from "./fields";

export const GRANT_HOURS = 8;

export const GRANT_STATUSES = ["active", "expired", "revoked", "run_ended", "restored", "used_up"] as const;
export type GrantStatus = (typeof GRANT_STATUSES)[number];

export const MAX_GRANT_USES = 1_000_000;

/** In `any`, it lifts every default bound. */
export const EVERY_ARGUMENT = "*";

const Total = z.strictObject({ arg: ArgumentPath, max: Decimal });

/** The calls of a business tool that a grant covers. An amount or a recipient that none of these names is not covered. */
export const Bounds = z.strictObject({ when: array(Condition), totals: array(Total), any: array(ArgumentPath) });
export type Bounds = z.output<typeof Bounds>;

/** An empty list says nothing, so two people who differ only in that agree. */
const unlessEmpty = <Item>(items: Item[]) => (items.length > 0 ? items : undefined);

const fewOf = <Item extends z.ZodType>(item: Item) => array(item).refine(({ length }) => length <= 50, "At most 50.");

/** What a person may choose about the grant that a yes makes. */
export const GrantTerms = z.strictObject({
  whole_run: optional(z.boolean()).describe("It holds for every task and prompt of the run. See `can_grant_run`."),
  when: optional(Conditions.transform(unlessEmpty)).describe(
    "Conditions on later calls. One that says what an argument may be replaces that argument's default bound.",
  ),
  totals: optional(fewOf(Total).transform(unlessEmpty)).describe("The most that the amounts in a list may come to"),
  any: optional(fewOf(ArgumentPath).transform(unlessEmpty)).describe(
    'Arguments whose default bound is lifted; "*" lifts all of them',
  ),
  max_uses: optional(integer(1, MAX_GRANT_USES)).describe("How many later calls it covers"),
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
    bounds: Bounds.nullable().describe("For a business tool: the arguments that it covers"),
    uses: z.int(),
    max_uses: z.int().nullable(),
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
