import { z } from "zod";
import { Id, optional, Timestamp } from "./fields";

export const MAX_COMMENT_LENGTH = 4_000;
export const MAX_COMMENTS = 200;

export const PersonRef = z.object({ id: z.string(), name: z.string() });
export type PersonRef = z.infer<typeof PersonRef>;

const CommentText = z
  .string()
  .trim()
  .min(1, "A comment needs text.")
  .max(MAX_COMMENT_LENGTH, `A comment is at most ${MAX_COMMENT_LENGTH} characters.`);

const RequestId = optional(Id).describe("A retry with the same id adds no second comment");

export const CommentInput = z.strictObject({
  text: CommentText.describe("`@` and a member's name mentions that member"),
  request_id: RequestId,
});
export type CommentInput = z.output<typeof CommentInput>;

export const Comment = z
  .object({
    id: z.string(),
    review_id: z.string().describe("This review, or an earlier one that it follows or renews"),
    author: PersonRef,
    text: z.string(),
    mentions: z.array(PersonRef),
    created_at: z.string(),
  })
  .meta({ id: "Comment" });
export type Comment = z.infer<typeof Comment>;

export const AssignmentInput = z
  .strictObject({
    person_id: Id.nullable().describe("A supervisor or an admin, or null for nobody"),
    comment: optional(CommentText).describe("Added together with the assignment"),
    request_id: RequestId,
  })
  .nullable();
export type AssignmentInput = z.output<typeof AssignmentInput>;

/** Why a review went on from its assignee or owner to the others who may approve it. */
export const PASS_CAUSES = ["waited", "away", "left"] as const;
export type PassCause = (typeof PASS_CAUSES)[number];

export const Colleague = PersonRef.extend({
  away: z.boolean(),
  may_decide: z.boolean().describe("A supervisor or an admin, to whom a review can be assigned"),
  may_approve: z.boolean(),
});
export type Colleague = z.infer<typeof Colleague>;

export const CardPeople = z.object({
  colleagues: z.array(Colleague).describe("The project's members, the caller among them"),
  holder: PersonRef.nullable().describe("The assignee or owner for whom a waiting review is, or was until it went on"),
  passed_on: z.enum(PASS_CAUSES).nullable(),
  passes_on_at: z.string().nullable().describe("When it will go on to others, if there are any"),
});
export type CardPeople = z.infer<typeof CardPeople>;

export const ViewersQuery = z.object({
  here: z.stringbool().optional().describe("Also says that the caller has the card open, or no longer has"),
});

export const AwayInput = z.strictObject({
  away: z.boolean(),
  until: optional(Timestamp).describe("When being away ends by itself"),
});
export type AwayInput = z.output<typeof AwayInput>;

export const Away = z.object({ away: z.boolean(), until: z.string().nullable() });
export type Away = z.infer<typeof Away>;
