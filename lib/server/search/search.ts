import { sql } from "drizzle-orm";
import type { Db } from "@/db/database";
import type { Page } from "@/lib/contract/fields";
import { SEARCH_TYPES, type SearchQuery, type SearchResult, writeSearchCursor } from "@/lib/contract/search";
import type { Ctx } from "@/lib/server/base/ctx";
import { excerptOf, isLiteral, patternOf, termsOf, valuesIn } from "@/lib/text/search-terms";
import { findMatches, type Match } from "./find-matches";
import { SOURCES } from "./sources";

// A scan, or a set of matches that outgrows its memory and keeps only their pages, would work out the words of rows again.
const useIndexesOnly = sql`select set_config('enable_seqscan', 'off', true), set_config('jit', 'off', true),
  set_config('work_mem', '64MB', true), set_config('max_parallel_workers_per_gather', '0', true)`;

/** Split by the function that split the rows, so that both sides agree in any locale. */
async function wordsIn(db: Db, text: string): Promise<string[]> {
  const rows = await db.execute<{ word: string }>(
    sql`select unnest(tsvector_to_array(search_words(${text}, '', null))) as word`,
  );
  return rows.map(({ word }) => word);
}

const newestFirst = (a: Match, b: Match) =>
  b.milliseconds - a.milliseconds || SEARCH_TYPES.indexOf(a.type) - SEARCH_TYPES.indexOf(b.type) || b.pk - a.pk;

/** Whole words first. If they find nothing, the last word is taken as the start of one, since someone may be typing it. */
async function findAll(ctx: Ctx, terms: string[], { type, limit, cursor }: SearchQuery) {
  const text = terms.join(" ");
  const wanted = { literals: terms.filter(isLiteral), pattern: patternOf(terms), after: cursor, count: limit + 1 };
  return ctx.db.inTransaction(async (db) => {
    const [words] = await Promise.all([wordsIn(db, text.replaceAll('"', " ")), db.execute(useIndexesOnly)]);
    const isLast = (word: string) => word.length > 1 && text.toLowerCase().endsWith(word.toLowerCase());
    async function find(unfinished: boolean) {
      const query = words.map((word) => `'${word}'${unfinished && isLast(word) ? ":*" : ""}`).join(" & ");
      const types = words.length === 0 ? [] : type ? [type] : SEARCH_TYPES;
      const ofEach = await Promise.all(
        types.map((each) => findMatches(db, ctx.actor, each, { ...wanted, words: query })),
      );
      return { matches: ofEach.flat().sort(newestFirst), unfinished };
    }
    const found = await find(cursor?.unfinished ?? false);
    return found.matches.length === 0 && !cursor && words.some(isLast) ? find(true) : found;
  }, "isolation level repeatable read read only");
}

function toResult(ctx: Ctx, match: Match, pattern: string): SearchResult {
  const { type, id, runId, title, agent } = match;
  const excerpt =
    excerptOf(title, pattern) ?? excerptOf(valuesIn(match.json), pattern) ?? excerptOf(match.plain, pattern) ?? title;
  const url = ctx.publicUrl + SOURCES[type].path(ctx.actor.project.slug, match);
  return {
    type,
    id,
    run_id: runId,
    url,
    title,
    excerpt,
    agent,
    created_at: new Date(match.milliseconds).toISOString(),
  };
}

/** Newest first. An agent's key finds only what is in the runs that it made. */
export async function search(ctx: Ctx, query: SearchQuery): Promise<Page<SearchResult>> {
  const terms = termsOf(query.q);
  if (terms.length === 0) return { items: [], next_cursor: null };
  const { matches, unfinished } = await findAll(ctx, terms, query);
  const pattern = patternOf(terms);
  const last = matches.length > query.limit ? matches[query.limit - 1] : undefined;
  return {
    items: matches.slice(0, query.limit).map((match) => toResult(ctx, match, pattern)),
    next_cursor: last
      ? writeSearchCursor({ ...last, at: new Date(last.milliseconds).toISOString(), unfinished })
      : null,
  };
}
