import { type SQL, sql } from "drizzle-orm";
import { reviews } from "@/db/schema";
import { searchedPartOf } from "@/lib/rules/reviews/search-text";

/**
 * A review's search text without this part. Only whole lines go, since cutting the words out of another line would hide that
 * one from a later erasure. An earlier version stored all parts on one line, from which the words are cut.
 */
export function searchTextWithout(text: unknown): SQL {
  const [stored, part] = [reviews.searchText, searchedPartOf(text)];
  return sql`case when strpos(${stored}, chr(10)) > 0
    then array_to_string(array_remove(string_to_array(${stored}, chr(10)), ${part}::text), chr(10))
    else replace(${stored}, ${part}, '') end`;
}
