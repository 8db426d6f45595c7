import { type SQL, sql } from "drizzle-orm";
import { index } from "drizzle-orm/pg-core";

// Search keeps no copy of any text. Each table has an index on the words of its own columns, so that writing, erasing,
// retention and restoring all keep it right. The functions `search_words` and `search_sightings` are in the migration
// that made these indexes.

/** Two SQL expressions over a row: its plain text, and the parts of its JSON columns that are searched. */
type SearchedText = { plain: string; json: string };

const joined = (...parts: string[]) => parts.map((part) => `coalesce(${part}, '')`).join(" || ' ' || ");

/** Every part is bounded, since each write of the row pays for reading it. */
export const SEARCHED_TEXT = {
  runs: { plain: joined("title", "id", "agent"), json: joined("left(details, 20000)") },
  attempts: {
    plain: joined("title", "step_id"),
    json: joined("left(pre, 20000)", "left(post, 20000)", "search_sightings(sightings)"),
  },
  calls: {
    plain: joined("tool", "summary"),
    json: joined(
      "left(args, 8000)",
      "left(edited_args, 8000)",
      "left(error, 2000)",
      // A test's summary is at the end of its output.
      "case when octet_length(output) <= 4000 then output else left(output, 2000) || ' … ' || right(output, 2000) end",
    ),
  },
  reviews: {
    plain: joined("title", "why", "left(search_text, 8000)"),
    json: joined("left(request, 8000)", "left(decision, 8000)"),
  },
} satisfies Record<string, SearchedText>;

/** What is indexed. Postgres uses the index only for this very expression. */
export const wordsOf = ({ plain, json }: SearchedText): SQL => sql.raw(`search_words(${plain}, ${json}, pk)`);

/** The word that `search_words` adds to each row, which rows with neighbouring keys share. No text can yield it. */
export const BLOCK_WORD = sql.raw("'#' || (pk >> 9)");

/** Every search reads through the list of new entries, and the write that fills the list must file them, so it is kept short. */
export const wordIndex = (table: keyof typeof SEARCHED_TEXT) =>
  index(`${table}_words`).using("gin", wordsOf(SEARCHED_TEXT[table])).with({ gin_pending_list_limit: 512 });
