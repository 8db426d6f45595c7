import { z } from "zod";
import { PageQuery } from "./fields";

/** In the order in which they are listed when they are equally new. */
export const SEARCH_TYPES = ["review", "call", "step", "run"] as const;
export type SearchType = (typeof SEARCH_TYPES)[number];

/** The last result of a page, and whether the search took its last word as unfinished. */
export type SearchCursor = { at: string; type: SearchType; pk: number; unfinished: boolean };

export const writeSearchCursor = ({ at, type, pk, unfinished }: SearchCursor) =>
  `${Date.parse(at)}_${type}_${pk}_${Number(unfinished)}`;

const CURSOR = new RegExp(`^(-?\\d{1,15})_(${SEARCH_TYPES.join("|")})_(\\d{1,15})_([01])$`);

const Cursor = z.string().transform((text, context): SearchCursor => {
  const [, milliseconds, type, pk, unfinished] = CURSOR.exec(text) ?? [];
  const at = new Date(Number(milliseconds));
  if (at.getUTCFullYear() >= 1 && at.getUTCFullYear() <= 9999)
    return { at: at.toISOString(), type: type as SearchType, pk: Number(pk), unfinished: unfinished === "1" };
  context.addIssue({ code: "custom", message: "Expected the next_cursor of an earlier page." });
  return z.NEVER;
});

export const SearchQuery = z.object({
  q: z.string().max(200).describe("Words, a file name or a command. Put a phrase in double quotes."),
  type: z.enum(SEARCH_TYPES).optional().describe("Only results of this type"),
  limit: PageQuery.shape.limit,
  cursor: Cursor.optional(),
});
export type SearchQuery = z.output<typeof SearchQuery>;

export const SearchResult = z
  .object({
    type: z.enum(SEARCH_TYPES),
    id: z.string().describe("Of the run, step, call or review"),
    run_id: z.string(),
    url: z.string(),
    title: z.string(),
    excerpt: z.string().describe("The text around the match, on one line"),
    agent: z.string(),
    created_at: z.string(),
  })
  .meta({ id: "SearchResult" });
export type SearchResult = z.infer<typeof SearchResult>;
