import { z } from "zod";
import { RunBudget } from "./budgets";
import { Usage } from "./evidence";
import { anyCase, array, Id, optional, PageQuery, Search } from "./fields";
import { MAX_FOLDER_LENGTH, MAX_WORKTREES } from "./limits";
import { MODES } from "./modes";

export const RUN_STATUSES = ["running", "completed", "failed", "aborted", "stopped"] as const;
export type RunStatus = (typeof RUN_STATUSES)[number];

const CheckoutFolder = z.string().min(1).max(MAX_FOLDER_LENGTH);

export const RunOwner = z.object({ id: z.string(), name: z.string() });
export type RunOwner = z.infer<typeof RunOwner>;

/** The git repository around a run's workspace. */
export const Checkout = z.strictObject({
  git_dir: CheckoutFolder.describe("The git folder that all its worktrees share"),
  root: CheckoutFolder.describe("The top of the worktree in which the run started"),
  worktrees: optional(
    array(CheckoutFolder).refine(({ length }) => length <= MAX_WORKTREES, `At most ${MAX_WORKTREES} worktrees.`),
  ),
});
export type Checkout = z.output<typeof Checkout>;

export const RunDetails = z.object({
  agent: optional(z.string().max(256)),
  goal: optional(z.string()),
  workspace: optional(z.string().max(4_096)),
  checkout: optional(Checkout).describe(
    "Widens the workspace to its repository. It counts only in the request that first names the workspace.",
  ),
  task_url: optional(z.string().max(2_048)),
  on_behalf_of: optional(z.string().max(320)),
  repository: optional(z.string().max(500)),
  branch: optional(z.string().max(500)),
});
export type RunDetails = z.output<typeof RunDetails>;

export const RunInput = z.strictObject({ ...RunDetails.shape, mode: optional(anyCase(MODES)) });
export type RunInput = z.output<typeof RunInput>;

export const EndInput = z.strictObject({ status: anyCase(["completed", "failed", "aborted"]) });
export type EndInput = z.output<typeof EndInput>;

/** What a person can do to a run. */
export const RUN_CONTROLS = ["pause", "resume", "stop", "reopen"] as const;
export type RunControl = (typeof RUN_CONTROLS)[number];

/** Not strict, because these routes once ignored whatever body they were sent. */
export const ResumeInput = z.object({
  release: optional(z.boolean()).describe("Also approve the cards that wait only because of the pause"),
});
export type ResumeInput = z.output<typeof ResumeInput>;

export const RUN_CONDITIONS = ["waiting", "paused", "imported", "flagged"] as const;
export type RunCondition = (typeof RUN_CONDITIONS)[number];

export const RunQuery = PageQuery.extend({
  status: anyCase(RUN_STATUSES).optional(),
  is: anyCase(RUN_CONDITIONS)
    .optional()
    .describe("Only the runs that wait for a person, are paused, were imported, or have a flagged step"),
  q: Search,
  key: Id.optional().describe("Only the runs that the key with this id created"),
});
export type RunQuery = z.output<typeof RunQuery>;

export const Run = z
  .object({
    id: z.string(),
    url: z.string(),
    status: z.enum(RUN_STATUSES),
    paused: z.boolean(),
    braked: z.boolean().describe("It is paused because its key or project is"),
    imported: z.boolean(),
    mode: z.enum(MODES),
    title: z.string().describe("The first line of the goal without Markdown marks, or else the id"),
    agent: z.string().nullable(),
    goal: z.string().nullable(),
    workspace: z.string().nullable(),
    task_url: z.string().nullable(),
    on_behalf_of: z.string().nullable(),
    owner: RunOwner.nullable().describe("The person whose key or token made the run"),
    repository: z.string().nullable(),
    branch: z.string().nullable(),
    last_seen_at: z.string().describe("When its agent last wrote, or now if that agent is waiting for an answer"),
    call_count: z.int(),
    usage: Usage.nullable(),
    budgets: z.array(RunBudget).optional().describe("Left out in lists, and where the project has none"),
    step_count: z.int(),
    flagged_count: z.int().describe("Steps of which an attempt was flagged"),
    unpermitted_count: z.int().describe("Calls that ran although they were not allowed"),
    pending_reviews: z.int(),
    held_by_pause: z.int().describe("Pending reviews whose only reason is a pause"),
    key_revoked: z.boolean().describe("Its key was revoked, so its agent can no longer report or collect answers"),
    created_at: z.string(),
    updated_at: z.string(),
    ended_at: z.string().nullable(),
  })
  .meta({ id: "Run" });
export type Run = z.infer<typeof Run>;

export const ControlledRun = Run.extend({
  released: z.int().optional().describe("With `release`: how many cards were let go"),
});
export type ControlledRun = z.infer<typeof ControlledRun>;
