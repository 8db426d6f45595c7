import { z } from "zod";
import { integer, MAX_INTEGER, optional, PageQuery, queryInteger } from "./fields";
import { Policy, PolicyInput } from "./policy";

export const VersionNumber = integer(0, MAX_INTEGER);

export const PushSource = z.strictObject({
  file: z
    .string()
    .min(1)
    .max(4_096)
    .describe("The file's path: within its repository if it is committed, and otherwise its name"),
  folder_digest: optional(z.string().regex(/^[0-9a-f]{64}$/)).describe(
    "Tells apart uncommitted files of one name, without showing members a path on the pusher's machine",
  ),
  commit: optional(z.string().regex(/^[0-9a-f]{40,64}$/)).describe("The commit that holds the file as it was pushed"),
  based_on: VersionNumber.describe("The version that the file named"),
});
export type PushSource = z.output<typeof PushSource>;

const VersionOrigin = z.discriminatedUnion("type", [
  z.object({ type: z.enum(["start", "saved", "erasure"]) }),
  z.object({ type: z.literal("restored"), version: z.int() }),
  z.object({
    type: z.literal("pushed"),
    file: z.string(),
    folder_digest: z.string().optional(),
    commit: z.string().optional(),
    based_on: z.int(),
  }),
]);
export type VersionOrigin = z.infer<typeof VersionOrigin>;

export const PolicyVersion = z
  .object({
    version: z.int(),
    made_by: z.string().nullable().describe("Null for a project's first policy"),
    made_by_you: z.boolean(),
    made_at: z.string(),
    origin: VersionOrigin.describe("The oldest version that is kept has the type start"),
    changes: z.array(z.string()).describe("A sentence for each difference from the version before"),
  })
  .meta({ id: "PolicyVersion" });
export type PolicyVersion = z.infer<typeof PolicyVersion>;

/** Pages are short, since each version on one is compared with the one before it. */
export const VersionsQuery = PageQuery.extend({ limit: queryInteger(1, 20).default(10) });

const CurrentVersion = VersionNumber.describe(
  "The current version. If another has replaced it, the change is refused.",
);

export const PushInput = z.strictObject({ policy: PolicyInput, replaces: CurrentVersion, source: PushSource });
export type PushInput = z.output<typeof PushInput>;

export const RestoreInput = z.strictObject({ replaces: CurrentVersion });
export type RestoreInput = z.output<typeof RestoreInput>;

export const PastPolicy = z.object({
  policy: Policy,
  current_version: z.int(),
  changes: z.array(z.string()).describe("What going back to it would change"),
  pilot_stays_off: z.boolean().describe("Its pilot was on, and going back would not turn that on again"),
});
export type PastPolicy = z.infer<typeof PastPolicy>;
