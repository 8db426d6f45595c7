import { type SQL, sql } from "drizzle-orm";
import type { Db } from "@/db/database";
import { BLOCK_WORD, SEARCHED_TEXT, wordsOf } from "@/db/schema";
import { SEARCH_TYPES, type SearchCursor, type SearchType } from "@/lib/contract/search";
import type { Actor } from "@/lib/server/base/actor";
import { type Place, SOURCES } from "./sources";

export type Wanted = {
  /** A `tsquery` of the index's words. */
  words: string;
  /** What must also be there as it was typed. */
  literals: string[];
  /** Where to cut the text for an excerpt. */
  pattern: string;
  after: SearchCursor | undefined;
  count: number;
};

export type Match = Place & {
  type: SearchType;
  pk: number;
  milliseconds: number;
  title: string;
  agent: string;
  plain: string;
  json: string;
};

/**
 * A word index returns all its matches and in no order, which for a common word would be most of the table. So it is first
 * asked only about the newest rows, then about more, and about all only when those hold too few matches to fill a page.
 */
const NEWEST_ROWS = [1_000, 8_000, undefined];

/** Rows of this type that come after the cursor have a time and key below these. */
function boundOf(type: SearchType, after: SearchCursor | undefined): SQL {
  const typeComesLater = !after || SEARCH_TYPES.indexOf(type) > SEARCH_TYPES.indexOf(after.type);
  const pk = typeComesLater ? Number.MAX_SAFE_INTEGER : type === after.type ? after.pk : 0;
  return sql`(${after?.at ?? "infinity"}::text::timestamptz, ${pk}::bigint)`;
}

const holds = (text: SQL, literal: string) => sql`strpos(lower(${text}), lower(${literal})) > 0`;

const around = (text: SQL, pattern: string) =>
  sql`substr(${text}, greatest(regexp_instr(${text}, ${pattern}, 1, 1, 0, 'i') - 150, 1), 700)`;

/** `materialized` and `offset 0` keep each part apart, since any other plan would work out the words of rows again. */
function statementFor(actor: Actor, type: SearchType, wanted: Wanted, newestRows: number | undefined): SQL {
  const source = SOURCES[type];
  const text = SEARCHED_TEXT[source.table];
  const [table, at, bound] = [sql.raw(source.table), sql.raw(source.at), boundOf(type, wanted.after)];
  const [plain, json] = [sql.raw(text.plain), sql.raw(text.json)];
  const inProject = sql`project_pk = ${actor.project.pk}`;
  const mayRead = actor.type === "agent" ? sql`${inProject} and creator_id = ${actor.id}` : inProject;
  const asTyped = wanted.literals.map(
    (literal) => sql`and (${holds(plain, literal)} or ${holds(json, JSON.stringify(literal).slice(1, -1))})`,
  );
  const newest = newestRows && {
    rows: sql`newest as materialized (
      select ${at} as at, pk from ${table} where (${at}, pk) < ${bound} ${source.hasProject ? sql`and ${inProject}` : sql``}
      order by ${at} desc, pk desc limit ${sql.raw(String(newestRows))}),`,
    blocks: sql`&& (select string_agg(${BLOCK_WORD}, '|')::tsquery from (select min(pk) as pk from newest group by pk >> 9) blocks)`,
    within: sql`and (at, key) >= (select at, pk from newest order by at, pk limit 1)`,
  };
  return sql`
    with ${newest ? newest.rows : sql``}
    found as materialized (
      select pk as key, ${sql.raw(source.runPk)} as run_key, ${at} as at from ${table}
      where ${wordsOf(text)} @@ (${wanted.words}::text::tsquery ${newest ? newest.blocks : sql``}))
    select ${type}::text as type, key::float8 as pk, (extract(epoch from at) * 1000)::float8 as milliseconds, run.*, own.*
    from (
      select * from found where (at, key) < ${bound} ${newest ? newest.within : sql``} order by at desc, key desc offset 0
    ) sorted
    cross join lateral (select id as "runId", agent from runs where pk = run_key and ${mayRead} offset 0) run
    cross join lateral (
      select ${sql.raw(source.id)} as id, ${sql.raw(source.title)} as title, ${sql.raw(source.position ?? "0")} as position,
        ${around(plain, wanted.pattern)} as plain, ${around(json, wanted.pattern)} as json
      from ${table} where pk = key and run."runId" is not null ${sql.join(asTyped, sql` `)} offset 0
    ) own
    order by at desc, key desc limit ${sql.raw(String(wanted.count))}`;
}

/** The newest matches of one type that the actor may read. */
export async function findMatches(db: Db, actor: Actor, type: SearchType, wanted: Wanted): Promise<Match[]> {
  let matches: Match[] = [];
  for (const newestRows of NEWEST_ROWS) {
    matches = await db.execute<Match>(statementFor(actor, type, wanted, newestRows));
    if (matches.length === wanted.count) break;
  }
  return matches;
}
