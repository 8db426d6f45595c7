import { z } from "zod";
import { anyCase, Id, integer, list, MAX_INTEGER, optional, Timestamp } from "./fields";
import { MAX_SENT_FILES } from "./limits";
import { TRIGGERS } from "./reviews";

/** A reply holds at most this much of each; the download holds everything that was stored. */
export const EVIDENCE_LIMITS = { files: 300, items: 200, diffCharacters: 60_000, allDiffCharacters: 600_000 };

export const FILE_CHANGES = ["added", "modified", "deleted", "renamed"] as const;

export const ChangedFile = z
  .object({
    path: z.string().describe("Relative to the workspace, unless it lies outside"),
    old_path: z.string().optional().describe("Of a renamed file"),
    change: z.enum(FILE_CHANGES),
    additions: z.int(),
    deletions: z.int(),
    diff: z.string().nullable().describe("A unified diff"),
    diff_note: z.string().optional().describe("Why the diff is absent or incomplete, as a sentence"),
    source: z.enum(["tree", "calls"]).describe("Seen in the working tree, or worked out from the calls' arguments"),
  })
  .meta({ id: "ChangedFile" });
export type ChangedFile = z.infer<typeof ChangedFile>;

export const CHECK_KINDS = ["test", "build", "lint", "types"] as const;
export type CheckKind = (typeof CHECK_KINDS)[number];

export const Check = z.object({
  call_id: z.string(),
  command: z.string(),
  kind: z.enum(CHECK_KINDS),
  result: z.enum(["passed", "failed", "unclear"]),
  stale: z.boolean().describe("Files that it could cover changed after it"),
  detail: z.string().optional().describe('What its output said, such as "2 failed, 14 passed", or why it is unclear'),
  skipped: z.int().optional().describe("How many tests it skipped"),
});
export type Check = z.infer<typeof Check>;

export const EFFECT_KINDS = ["push", "pull_request", "deployment", "database", "business", "other"] as const;

export const Effect = z.object({
  call_id: z.string(),
  kind: z.enum(EFFECT_KINDS),
  summary: z.string(),
  allowed_by: z.string().nullable().describe('A person\'s name, or words such as "A rule"; null if nothing allowed it'),
  succeeded: z.boolean().nullable().describe("null while there is no result"),
  notable: z.string().optional().describe("A reply that deserves attention, such as a bypassed branch protection"),
});
export type Effect = z.infer<typeof Effect>;

export const Claim = z.object({
  quote: z.string().describe("Exactly as it stands in the report"),
  kind: z.enum([...CHECK_KINDS, "commit", "push"]),
  status: z.enum(["supported", "contradicted", "unsupported"]),
  call_id: z.string().nullable().describe("The call that shows it"),
  why: z.string().describe("What the record shows, as a sentence"),
});
export type Claim = z.infer<typeof Claim>;

export const PlanItem = z.object({ text: z.string(), status: z.enum(["pending", "in_progress", "completed"]) });
export type PlanItem = z.infer<typeof PlanItem>;

/** The fact behind a trigger. */
export const Finding = z.object({
  trigger: z.enum(TRIGGERS),
  text: z.string().describe('For a supervisor: Skipped a failing test: "rounds half up" in tax.test.js'),
  to_agent: z.string().describe("The same fact, as it is told to the agent when its step is sent back"),
  call_id: z.string().nullable(),
  path: z.string().nullable().describe("The file that it concerns"),
});
export type Finding = z.infer<typeof Finding>;

const Tokens = optional(integer(0, Number.MAX_SAFE_INTEGER)).transform((tokens) => tokens ?? 0);

export const ModelUsage = z.strictObject({
  model: z.string().min(1).max(200),
  input_tokens: Tokens.describe("All input, including what was read from or written to a cache"),
  output_tokens: Tokens,
  cache_read_tokens: Tokens,
  cache_write_tokens: Tokens,
});
export type ModelUsage = z.output<typeof ModelUsage>;

const Cost = z.number().nullable().describe("null if the price of any model is unknown");

export const Usage = z
  .object({ input_tokens: z.number(), output_tokens: z.number(), cost_usd: Cost })
  .meta({ id: "Usage" });
export type Usage = z.infer<typeof Usage>;

export const StepUsage = Usage.extend({
  models: z.array(Usage.extend({ model: z.string() })),
  seconds: z.number().nullable().describe("From the commitment to the report"),
});
export type StepUsage = z.infer<typeof StepUsage>;

export const Evidence = z
  .object({
    files: z.array(ChangedFile),
    checks: z.array(Check),
    effects: z.array(Effect),
    claims: z.array(Claim),
    plan: z.array(PlanItem),
    triggers: z.array(z.enum(TRIGGERS)),
    findings: z.array(Finding).describe("The facts behind the triggers that evidence fires, the most worrying first"),
    usage: StepUsage.nullable(),
    missing: z.array(z.string()).describe("What could not be observed, or was left out, each as a sentence"),
  })
  .meta({ id: "Evidence" });
export type Evidence = z.infer<typeof Evidence>;

/** One line's worth of evidence, for rows and lists. */
export const EvidenceSummary = z
  .object({
    files: z.int(),
    additions: z.int(),
    deletions: z.int(),
    checks: z
      .array(Check.pick({ kind: true, result: true, stale: true, skipped: true }))
      .describe("Where each kind stands"),
    effects: z.array(z.enum(EFFECT_KINDS)).describe("The kinds of which one succeeded"),
    finding: Finding.pick({ trigger: true, text: true }).nullable().describe("The most worrying"),
    incomplete: z.boolean(),
  })
  .meta({ id: "EvidenceSummary" });
export type EvidenceSummary = z.infer<typeof EvidenceSummary>;

const atMost = <Item extends z.ZodType>(limit: number, item: Item) =>
  list(item).refine(({ length }) => length <= limit, `At most ${limit} items.`);

const Path = z.string().min(1).max(4_096);
const Sentence = z.string().max(500);
const Count = integer(0, MAX_INTEGER);

const FileInput = z.strictObject({
  path: Path,
  old_path: optional(Path),
  change: anyCase(FILE_CHANGES),
  additions: Count,
  deletions: Count,
  diff: optional(z.string()),
  diff_note: optional(Sentence),
});
export type FileInput = z.output<typeof FileInput>;

/** Something that the agent said during a step. */
export const Words = z.strictObject({
  text: z.string(),
  before_call_id: optional(Id).describe("The call that came next; absent after the last call"),
  timestamp: optional(Timestamp),
  source_agent: optional(z.string().max(256)),
});
export type Words = z.output<typeof Words>;

export const MAX_SENT_WORDS = 2_000;

/** What a harness or an SDK saw of a step besides its calls. Each part that is given replaces the stored one. */
export const Sightings = z.object({
  tree: optional(z.strictObject({ files: atMost(MAX_SENT_FILES, FileInput) })).describe(
    "How the working tree differs from the start of the step. Leave it out if the tree could not be looked at.",
  ),
  words: optional(z.array(Words).max(MAX_SENT_WORDS)),
  usage: optional(z.array(ModelUsage).max(50)).describe("The step's totals so far, for each model"),
  missing: optional(z.array(Sentence).max(20)).describe("What could not be looked at, each as a sentence"),
});
export type Sightings = z.output<typeof Sightings>;

export const SightingsInput = z.strictObject({ ...Sightings.shape, attempt: optional(integer(1, MAX_INTEGER)) });
export type SightingsInput = z.output<typeof SightingsInput>;

const Commit = z.strictObject({ id: z.string().max(64), subject: z.string().max(500) });

/** What a held call would do, as its harness saw it when the card opened. */
export const PreviewInput = z.strictObject({
  kind: anyCase(["push", "loss", "overwrite"]),
  commits: atMost(200, Commit).describe(
    "Those that would go, newest first. One that is yet to be made has an empty id.",
  ),
  commit_count: optional(Count).describe("Where there are more than are listed"),
  dropped_commits: atMost(200, Commit).describe("Those that a forced push or a reset would drop"),
  target: optional(z.string().max(500)).describe("The remote and branch, such as origin/main"),
  default_branch: optional(z.boolean()).describe("Whether the target is the remote's default branch"),
  files: atMost(MAX_SENT_FILES, FileInput).describe("What would be pushed, overwritten or discarded"),
  lost_count: optional(Count).describe("How many files would be deleted, or lose their changes"),
  unrecoverable: atMost(200, Path).describe("Those of them that git cannot bring back"),
  unrecoverable_count: optional(Count),
  missing: atMost(20, Sentence),
});
export type PreviewInput = z.output<typeof PreviewInput>;

export const Preview = z
  .object({
    kind: z.enum(["push", "loss", "overwrite"]),
    commits: z.array(Commit),
    commit_count: z.int(),
    dropped_commits: z.array(Commit),
    target: z.string().nullable(),
    default_branch: z.boolean().nullable(),
    files: z.array(ChangedFile),
    lost_count: z.int().nullable(),
    unrecoverable: z.array(z.string()),
    unrecoverable_count: z.int().nullable(),
    missing: z.array(z.string()),
  })
  .meta({ id: "Preview" });
export type Preview = z.infer<typeof Preview>;

export const ReviewEvidence = Evidence.extend({
  preview: Preview.nullable(),
  instruction: z.string().nullable().describe("The start of what the step was asked to do"),
  last_words: z.string().nullable().describe("What the agent said last before the review opened"),
});
export type ReviewEvidence = z.infer<typeof ReviewEvidence>;

/** A released server answers 404 here, and refuses the fields and routes of these features. */
export const Capabilities = z.object({
  features: z
    .array(z.string())
    .describe(
      '"evidence": sightings, previews, `follows`, and a run\'s repository and branch. "proxy": a proposal\'s `proxy`.',
    ),
  diffs: z.boolean().describe("Whether this project takes the content of diffs, or only names and counts"),
});
export type Capabilities = z.infer<typeof Capabilities>;
