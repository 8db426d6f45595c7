import { z } from "zod";
import { array, Id, list, Name } from "./fields";

const MAX_TEAM_MEMBERS = 1_000;
const MAX_TEAM_GROUPS = 50;

export const TeamName = Name.refine((name) => name !== "." && name !== "..", 'A name cannot be "." or "..".');

export const TeamInput = z.strictObject({
  members: array(Id)
    .refine(({ length }) => length <= MAX_TEAM_MEMBERS, `At most ${MAX_TEAM_MEMBERS} members.`)
    .describe("The ids of people who have a role in the project"),
  groups: list(Id)
    .refine(({ length }) => length <= MAX_TEAM_GROUPS, `At most ${MAX_TEAM_GROUPS} groups.`)
    .describe("SSO groups, whose members belong to the team as of their last sign-in"),
});
export type TeamInput = z.output<typeof TeamInput>;

export const Team = z
  .object({
    name: z.string(),
    members: z.array(z.string()),
    groups: z.array(z.string()),
    approvers: z
      .array(z.object({ id: z.string(), name: z.string() }))
      .describe("Who can approve for it now: the supervisors and admins among its members and in its groups"),
  })
  .meta({ id: "Team" });
export type Team = z.infer<typeof Team>;

export const Quorum = z.object({
  teams: z.array(z.string()).describe("A member of any of these counts. Empty means any supervisor."),
  approvals: z.int().describe("How many different people must approve"),
  missing: z.int().describe("How many of them have yet to"),
});
export type Quorum = z.infer<typeof Quorum>;

/** What the rules that name approvers ask of one review. */
export type Approval = {
  /** Only members of these teams may approve. Empty where no rule names a team for the call as it was proposed. */
  restrictedTo: string[];
  quorums: Quorum[];
  /** The edit that has a vote meets a rule which the proposed call does not. */
  raisedByEdit: boolean;
};

export const CardApproval = z.object({
  you_may_approve: z.boolean(),
  waits_for_you: z.boolean().describe("Your yes would be one of those that are missing"),
  raised_by_edit: z.boolean().describe("The edit that has a vote meets a rule which the proposed call does not"),
  lapsed_voters: z.array(z.string()).describe("The names of those who have voted, and may no longer approve"),
  waiting_for: z.array(
    Quorum.extend({
      people: z.array(z.string()).describe("The names of those who can still give one"),
      unknown_teams: z.array(z.string()).describe("Those of `teams` that the project does not have"),
    }),
  ),
});
export type CardApproval = z.infer<typeof CardApproval>;
