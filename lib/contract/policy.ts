import { z } from "zod";
import { Budgets } from "./budgets";
import { CALL_CLASSES, Concern, Finding, Folder, Hints, ROUTE_REASONS, ROUTES, ToolName } from "./calls";
import { Conditions, Limit } from "./conditions";
import { AnyJson, anyCase, array, integer, list, MAX_INTEGER, Name, optional, TimeoutSeconds } from "./fields";
import { MODES } from "./modes";
import { REVIEW_KINDS, type ReviewKind, RISKS, TRIGGERS, type Trigger } from "./reviews";

export const EFFECTS = ["allow", "ask", "deny"] as const;
export type RuleEffect = (typeof EFFECTS)[number];

const Pattern = optional(
  z
    .string()
    .max(500)
    .transform((pattern) => pattern.trim() || undefined),
);

export const MAX_APPROVALS = 10;

const Approvers = array(Name).refine(({ length }) => length > 0 && length <= 20, "Name 1 to 20 teams.");

const FIELDS_OF_ONE_EFFECT = [
  ["limit", "allow"],
  ["approvers", "ask"],
  ["approvals", "ask"],
  ["risk", "ask"],
] as const;

/** Every field that is given must match. */
export const Rule = z
  .strictObject({
    effect: anyCase(EFFECTS),
    tool: Pattern.describe("A tool's name; * stands for any text"),
    command: Pattern.describe('A simple command, such as "git push *"'),
    path: Pattern.describe('A file that the call touches, such as "migrations/**"'),
    agent: Pattern.describe("The agent's name, as its run gives it"),
    scope: optional(z.strictObject({ key: z.string().max(10_000), words: z.string().max(10_000) })).describe(
      "Set in a rule that was made from a grant or a suggestion",
    ),
    when: optional(Conditions.transform((all) => (all.length > 0 ? all : undefined))).describe(
      "Conditions on the call's arguments, all of which must hold",
    ),
    limit: optional(Limit).describe("For an allow rule: past this count or sum, a call goes to a person"),
    approvers: optional(Approvers).describe("For an ask rule: the teams whose members may approve"),
    approvals: optional(integer(1, MAX_APPROVALS)).describe("For an ask rule: how many people must approve"),
    risk: optional(anyCase(RISKS)).describe("For an ask rule: the least risk that its card shows"),
    note: optional(z.string().max(500)).describe("Told to the agent, or shown on the card"),
  })
  .refine(
    ({ tool, command, path, agent, scope, when }) => tool || command || path || agent || scope || when,
    "A rule needs a tool, a command, a path or an agent.",
  )
  .check(({ value, issues }) => {
    for (const [field, effect] of FIELDS_OF_ONE_EFFECT) {
      const message = `Only an ${effect} rule can have ${field === "limit" || field === "risk" ? "a " : ""}${field}.`;
      if (value[field] !== undefined && value.effect !== effect)
        issues.push({ code: "custom", path: [field], message, input: value[field] });
    }
  })
  .meta({ id: "Rule" });
export type Rule = z.output<typeof Rule>;

export const MAX_RULES = 1_000;

const Rules = list(Rule).refine(({ length }) => length <= MAX_RULES, `At most ${MAX_RULES} rules.`);

/** Equal for two rules that say the same, in whatever order their fields came. */
export function ruleKey({ effect, tool, command, path, agent, scope, note, when = [], limit, ...ask }: Rule): string {
  return JSON.stringify([
    effect,
    [tool, command, path, agent, scope?.key, note].map((text) => text?.trim() ?? ""),
    when.map(({ arg, op, value }) => [arg, op, value]),
    limit && [limit.max, limit.sum, limit.per, limit.window_seconds],
    [ask.approvers, ask.approvals, ask.risk],
  ]);
}

const RuleWarning = z.object({
  rule: z.int().describe("The index of a rule that can never match, or whose approvers are too few"),
  field: z.enum(["approvers", "approvals", "tool", "command", "path"]),
  message: z.string(),
});
export type RuleWarning = z.infer<typeof RuleWarning>;

const SettingWarning = z
  .object({ rule: z.null(), field: z.enum(["pilot", "reviewers", "bar_on_behalf_of"]), message: z.string() })
  .describe("About a setting that leaves too few people to approve, or in the reply to a change that sets `pilot`");

const PolicyWarning = z.union([RuleWarning, SettingWarning]);
export type PolicyWarning = z.infer<typeof PolicyWarning>;

const Deadlines = z.strictObject(
  Object.fromEntries(REVIEW_KINDS.map((kind) => [kind, TimeoutSeconds])) as Record<ReviewKind, typeof TimeoutSeconds>,
);

export const TWO_PERSON = ["never", "high_risk", "always"] as const;

export const TRIGGER_EFFECTS = ["ask", "mark", "send_back"] as const;
export type TriggerEffect = (typeof TRIGGER_EFFECTS)[number];

/** The triggers that have a fact to tell the agent. */
export const CAN_SEND_BACK: readonly Trigger[] = [
  "contradicted_claim",
  "unsupported_claim",
  "failing_check",
  "weakened_check",
];

export const defaultEffectOf = (trigger: Trigger): TriggerEffect =>
  trigger === "unsupported_claim" || trigger === "repetition" ? "mark" : "ask";

const TriggerEffects = z.partialRecord(z.enum(TRIGGERS), anyCase(TRIGGER_EFFECTS)).check(({ value, issues }) => {
  for (const trigger of TRIGGERS) {
    const message = `Only these can send a step back: ${CAN_SEND_BACK.join(", ")}.`;
    if (value[trigger] === "send_back" && !CAN_SEND_BACK.includes(trigger))
      issues.push({ code: "custom", path: [trigger], message, input: value[trigger] });
  }
});

const REVIEWERS = ["anyone", "owner"] as const;

const OFFLINE = ["deny", "routine"] as const;

export const PolicyInput = z.strictObject({
  least_mode: anyCase(MODES).default("supervised"),
  rules: Rules,
  deadlines: optional(Deadlines).describe("Seconds to answer each kind of review, where the agent names none"),
  two_person: optional(anyCase(TWO_PERSON)).describe("Which reviews need the yes of two different people"),
  bar_on_behalf_of: optional(z.boolean()).describe("The person for whom a run acts cannot approve its reviews"),
  reviewers: optional(anyCase(REVIEWERS)).describe(
    "Who approves where no rule names a team: any supervisor, or the run's owner and the admins. Left out, it stays as it is.",
  ),
  viewer_keys: optional(z.boolean()).describe("Whether viewers may own agent keys. Left out, it stays as it is."),
  triggers: optional(TriggerEffects).describe(
    "What each trigger does, where that is not its default. Left out, they stay as they are.",
  ),
  diffs: optional(z.boolean()).describe("Whether hooks send the content of diffs. Left out, it stays as it is."),
  pilot: optional(z.boolean()).describe(
    "Let calls through, and record what would have been asked or denied. Left out, it stays as it is.",
  ),
  offline: optional(anyCase(OFFLINE)).describe(
    "Whether a hook that cannot connect denies every call, or passes routine ones. Left out, it stays as it is.",
  ),
  budgets: optional(Budgets).describe("What each run may spend. Left out, they stay as they are; {} removes them."),
  version: optional(integer(0, MAX_INTEGER)).describe(
    "The version that was read. If it is no longer current, the change is refused.",
  ),
  warnings: optional(z.unknown()).describe("Ignored, so that a policy can be sent back as it was read"),
});
export type PolicyInput = z.output<typeof PolicyInput>;

export const Policy = z
  .object({
    least_mode: z.enum(MODES),
    rules: z.array(z.custom<Rule>().meta({ type: "object" })),
    deadlines: z.partialRecord(z.enum(REVIEW_KINDS), z.int().optional()),
    two_person: z.enum(TWO_PERSON),
    bar_on_behalf_of: z.boolean(),
    reviewers: z.enum(REVIEWERS).optional().describe("Left out while it is `anyone`"),
    viewer_keys: z.boolean().optional().describe("Left out while it is off"),
    triggers: z
      .partialRecord(z.enum(TRIGGERS), z.enum(TRIGGER_EFFECTS))
      .optional()
      .describe("Only those that are not at their default"),
    diffs: z.boolean().optional().describe("Left out while it is on"),
    pilot: z.boolean().optional().describe("Left out while it is off"),
    offline: z.enum(OFFLINE).optional().describe("Left out while it is `deny`"),
    budgets: z.custom<Budgets>().meta({ type: "object" }).optional().describe("Left out while there are none"),
    version: z.int(),
    warnings: z.array(PolicyWarning).optional().describe("Left out when there are none"),
  })
  .meta({ id: "Policy" });
export type Policy = z.infer<typeof Policy>;

/** As it is stored, where a field that was added later may be absent. */
export type StoredPolicy = Pick<
  Policy,
  "rules" | "deadlines" | "triggers" | "diffs" | "pilot" | "offline" | "budgets" | "reviewers" | "viewer_keys"
> &
  Partial<Pick<Policy, "two_person" | "bar_on_behalf_of">>;

export const TrialInput = z.strictObject({
  tool: ToolName.default("Bash"),
  args: AnyJson,
  cwd: Folder,
  agent: optional(z.string().max(256)),
  rules: optional(Rules).describe("To try in place of the saved ones"),
  ...Hints.shape,
});
export type TrialInput = z.output<typeof TrialInput>;

const Verdict = z.object({ route: z.enum(ROUTES), reason: z.enum(ROUTE_REASONS) });

export const Trial = Verdict.extend({
  class: z.enum(CALL_CLASSES),
  rule: z.int().nullable().describe("The index of the rule that decided"),
  further_rules: z.array(z.int()).describe("Other ask rules that match, each of which must be satisfied too"),
  risks: z.array(Concern),
  findings: z
    .array(Finding)
    .describe("The arguments that met an ask or deny rule, or kept an allow rule from matching"),
  grant: z.string().nullable().describe("The grant that would be on offer"),
});
export type Trial = z.infer<typeof Trial>;

const Outcome = Verdict.extend({
  approvers: z.string().optional().describe("Who would have to approve, in words, where rules say so"),
});

export const PolicyPreview = z.object({
  calls: z.int().describe("How many recent calls were tried"),
  warnings: z.array(PolicyWarning),
  changed: z.int(),
  changes: z.array(
    z.object({ tool: z.string(), summary: z.string(), count: z.int(), before: Outcome, after: Outcome }),
  ),
});
export type PolicyPreview = z.infer<typeof PolicyPreview>;

export const SeenTool = z.object({
  tool: z.string(),
  args: z.array(z.string()).describe("Paths of its arguments, as conditions name them"),
  example_json: z.string().nullable().describe("The arguments of a recent call as JSON text, unless they are long"),
});
export type SeenTool = z.infer<typeof SeenTool>;

export const RuleDraft = z.object({
  rules: Policy.shape.rules,
  caution: z.string().nullable().describe("Where the draft does less, or more, than allow calls like this one"),
});
export type RuleDraft = z.infer<typeof RuleDraft>;
