import { z } from "zod";
import { Excerpt } from "./excerpt";
import { Id, MAX_INTEGER, queryInteger } from "./fields";
import { ReviewSummary } from "./reviews";
import { AttemptRow, CallRow, Moment } from "./timeline";

export const CONVERSATION_PAGE_SIZE = 50;

const SpokenCall = CallRow.extend({ words: Excerpt.nullable().describe("What the agent said just before it") });
export type SpokenCall = z.infer<typeof SpokenCall>;

const ofStep = { id: z.string(), step: AttemptRow, text: Excerpt, reviews: z.array(ReviewSummary) };

const ConversationEntry = z.discriminatedUnion("type", [
  z.object({ type: z.literal("prompt"), ...ofStep }),
  z.object({
    type: z.literal("calls"),
    id: z.string(),
    position: z.int().nullable().describe("Of their attempt; null outside any step"),
    nested: z.boolean().describe("They belong to the sub-agent that was last named"),
    calls: z.array(SpokenCall).describe("One call, or several routine reads in a row"),
  }),
  z.object({ type: z.literal("sub_agent"), id: z.string(), name: z.string(), call_count: z.int() }),
  z.object({
    type: z.literal("report"),
    ...ofStep,
    words: Excerpt.nullable().describe("What the agent said after its last call, besides the report"),
  }),
  z.object({ type: z.literal("moment"), id: z.string(), moment: Moment.omit({ after: true }) }),
]);
export type ConversationEntry = z.infer<typeof ConversationEntry>;

export const ConversationQuery = z.object({
  page: queryInteger(0, MAX_INTEGER).default(0).describe(`Counted from 0; each has ${CONVERSATION_PAGE_SIZE} entries`),
  call: Id.optional().describe("In place of `page`: the page that holds this call"),
});
export type ConversationQuery = z.output<typeof ConversationQuery>;

export const ConversationPage = z.object({
  page: z.int(),
  total: z.int().describe("How many entries the whole conversation has"),
  entries: z.array(ConversationEntry),
  moments_hidden: z.boolean().describe("Whether older moments were left out"),
});
export type ConversationPage = z.infer<typeof ConversationPage>;
