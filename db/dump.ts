import { createHash, randomBytes } from "node:crypto";
import { setImmediate as letOthersRun } from "node:timers/promises";
import { sql } from "drizzle-orm";
import type { Db } from "./database";
import { lockSchema, migrate, requireKnown, schemaVersion } from "./migrate";

// A backup is lines of JSON: a header; for each table its name in quotes, and then its rows; and a list that holds the
// digest of all that. It is read from the catalogue and not from today's schema, so that an old one still loads.

const FORMAT = 1;
const BATCH_BYTES = 4 * 1024 * 1024;
const BATCH_ROWS = 256;

export type DumpHeader = { holdpoint_backup: number; schema_version: number; created_at: string; public_key?: string };

/** The tables that Holdpoint's migrations make. The database may hold other programs' tables too. */
const tablesMadeBy = (migrations: readonly string[][]) =>
  migrations.flat().flatMap((statement) => /CREATE TABLE "(\w+)"/.exec(statement)?.[1] ?? []);

/** Those that exist, each after the tables that it refers to. */
async function inLoadingOrder(db: Db, names: string[]): Promise<string[]> {
  const found = (
    await db.execute<{ name: string; needs: string | null }>(sql`
      select c.relname as name, (select string_agg(k.confrelid::regclass::text, ',') from pg_constraint k where k.conrelid = c.oid and k.contype = 'f') as needs
      from pg_class c where c.relkind = 'r' and c.relnamespace = current_schema()::regnamespace order by 1`)
  ).filter(({ name }) => names.includes(name));
  const ordered = new Set<string>();
  const add = (name: string) => {
    for (const needed of found.find((table) => table.name === name)?.needs?.split(",") ?? [])
      if (needed !== name) add(needed);
    ordered.add(name);
  };
  for (const { name } of found) add(name);
  return [...ordered];
}

/** `largeRows` are the places, counted from 1, of the rows that are too large to be fetched many at a time. */
type Cursor = { table: string; name: string; largeRows: number[] };

async function openCursor(tx: Db, table: string, outlivesTransaction: boolean): Promise<Cursor> {
  const columns = await tx.execute<{ name: string }>(
    sql`select column_name::text as name from information_schema.columns
      where table_schema = current_schema() and table_name = ${table} and data_type = 'text'`,
  );
  // The length of a stored text is known without reading it.
  const bytes = [...columns.map(({ name }) => `coalesce(octet_length("${name}"), 0)`), "0"].join(" + ");
  const large = await tx.execute<{ place: number }>(
    sql.raw(`select place::int from (select row_number() over () as place, ${bytes} as bytes from "${table}") t
      where bytes > ${BATCH_BYTES / BATCH_ROWS}`),
  );
  const name = `dump_${randomBytes(8).toString("hex")}`;
  await tx.execute(
    sql.raw(`declare ${name} no scroll cursor ${outlivesTransaction ? "with" : "without"} hold
      for select row_to_json(t)::text as line from "${table}" t`),
  );
  return { table, name, largeRows: large.map(({ place }) => place) };
}

/** Each batch ends at the next large row, if not before. */
async function* batchesOf(db: Db, { name, largeRows }: Cursor): AsyncGenerator<string[]> {
  let fetched = 0;
  for (const end of [...largeRows, Number.POSITIVE_INFINITY]) {
    while (fetched < end) {
      const size = Math.min(BATCH_ROWS, end - fetched);
      const rows = await db.execute<{ line: string }>(sql.raw(`fetch ${size} from ${name}`));
      if (rows.length === 0) return;
      fetched += rows.length;
      yield rows.map(({ line }) => line);
      await letOthersRun();
    }
  }
}

/** One moment of the whole database. Resolves to the number of rows. */
export async function dump(
  db: Db,
  migrations: readonly string[][],
  public_key: string | undefined,
  write: (text: string) => Promise<void>,
): Promise<number> {
  const { isOnlySession = false } = db.connection;
  const hash = createHash("sha256");
  const writeLines = (lines: string[]) => {
    const text = `${lines.join("\n")}\n`;
    hash.update(text);
    return write(text);
  };

  async function fixMoment(tx: Db) {
    const tables = await inLoadingOrder(tx, tablesMadeBy(migrations));
    if (tables.length === 0) throw new Error("It holds nothing of Holdpoint's.");
    const header: DumpHeader = {
      holdpoint_backup: FORMAT,
      schema_version: await schemaVersion(tx),
      created_at: new Date().toISOString(),
      public_key,
    };
    requireKnown("database", header.schema_version, migrations);
    const cursors: Cursor[] = [];
    for (const table of tables) cursors.push(await openCursor(tx, table, isOnlySession));
    return { header, cursors };
  }

  async function writeAll(from: Db, { header, cursors }: Awaited<ReturnType<typeof fixMoment>>): Promise<number> {
    await writeLines([JSON.stringify(header)]);
    let count = 0;
    for (const cursor of cursors) {
      await writeLines([JSON.stringify(cursor.table)]);
      for await (const lines of batchesOf(from, cursor)) {
        await writeLines(lines);
        count += lines.length;
      }
    }
    await write(`${JSON.stringify([count, hash.digest("hex")])}\n`);
    return count;
  }

  const mode = "isolation level repeatable read read only";
  if (!isOnlySession) return db.inTransaction(async (tx) => writeAll(tx, await fixMoment(tx)), mode);
  // The commit copies the cursors' rows to temporary files. Others wait only for that, and not while the rows are written out.
  const moment = await db.inTransaction(fixMoment, mode);
  try {
    return await writeAll(db, moment);
  } finally {
    for (const { name } of moment.cursors) await db.execute(sql.raw(`close ${name}`));
  }
}

function readHeader(line: string, migrations: readonly string[][]): DumpHeader {
  const header: Partial<DumpHeader> = line.startsWith('{"holdpoint_backup":') ? JSON.parse(line) : {};
  if (!header.holdpoint_backup || !header.schema_version) throw new Error("That is not a backup of Holdpoint.");
  if (header.holdpoint_backup > FORMAT) throw new Error("The backup is in a newer format. Upgrade Holdpoint.");
  requireKnown("backup", header.schema_version, migrations);
  return header as DumpHeader;
}

async function makeEmpty(tx: Db, migrations: readonly string[][], replace: boolean): Promise<void> {
  await lockSchema(tx);
  requireKnown("database", await schemaVersion(tx), migrations);
  const tables = await inLoadingOrder(tx, tablesMadeBy(migrations));
  if (tables.length > 0 && !replace)
    throw new Error("It is already in use. Restore into an empty one, or add --replace to delete what it holds.");
  for (const table of [...tables.reverse(), "migrations"]) await tx.execute(sql.raw(`drop table "${table}"`));
}

/** New keys must come after the loaded ones, and after those of deleted runs, which the audit log still names. */
async function advanceSequences(tx: Db, tables: string[]): Promise<void> {
  const keyed = await tx.execute<{ name: string }>(
    sql`select table_name::text as name from information_schema.columns where table_schema = current_schema() and is_identity = 'YES'`,
  );
  for (const { name } of keyed.filter((table) => tables.includes(table.name))) {
    const named = name === "runs" ? "(select max(run_pk) from events)" : "0";
    await tx.execute(
      sql.raw(`select setval(pg_get_serial_sequence('${name}', 'pk'), greatest(max(pk), ${named}, 1)) from "${name}"`),
    );
  }
}

/** All or nothing: it loads into the schema that the backup was made in, and then migrates. */
export function load(db: Db, migrations: readonly string[][], lines: AsyncIterable<string>, replace: boolean) {
  return db.inTransaction(async (tx) => {
    const hash = createHash("sha256");
    let [header, tables, table, batch, bytes]: [DumpHeader | undefined, string[], string, string[], number] = [
      undefined,
      [],
      "",
      [],
      0,
    ];
    const flush = async () => {
      if (batch.length === 0) return;
      const name = sql.identifier(table);
      await tx
        .execute(
          sql`insert into ${name} select * from json_populate_recordset(null::${name}, ${`[${batch.join(",")}]`}::text::json)`,
        )
        .catch((error: Error) => {
          // Postgres meets a damaged row before the digest at the end of the file is reached.
          const isBadData = /^22/.test(String((error.cause as { code?: string } | undefined)?.code));
          throw isBadData ? new Error("The backup is damaged: a row cannot be read. Nothing was changed.") : error;
        });
      [batch, bytes] = [[], 0];
    };

    for await (const line of lines) {
      if (!header) {
        header = readHeader(line, migrations);
        await makeEmpty(tx, migrations, replace);
        await migrate(tx, migrations.slice(0, header.schema_version));
        tables = tablesMadeBy(migrations.slice(0, header.schema_version));
      } else if (line.startsWith("[")) {
        const [rows, digest] = JSON.parse(line) as [number, string];
        if (digest !== hash.digest("hex"))
          throw new Error("The backup is damaged: it does not match its digest. Nothing was changed.");
        await flush();
        await advanceSequences(tx, tables);
        await migrate(tx, migrations);
        return { header, rows };
      } else if (line.startsWith('"')) {
        await flush();
        table = JSON.parse(line);
        if (!tables.includes(table))
          throw new Error("The backup is damaged: it names a table that Holdpoint does not have.");
      } else {
        bytes += line.length;
        batch.push(line);
        if (bytes > BATCH_BYTES) await flush();
      }
      hash.update(`${line}\n`);
    }
    throw new Error("The backup is cut off before its end. Nothing was changed.");
  });
}
