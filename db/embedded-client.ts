import { setImmediate } from "node:timers/promises";
import { type PGlite, parse, protocol } from "@electric-sql/pglite";
import pLimit from "p-limit";
import { type Connection, insideTransaction, type Statement, TYPES_LEFT_AS_TEXT } from "./connection";

const { serialize } = protocol;

const MAX_STATEMENTS = 500;
/** A plan that was made for a small table must not outlive the table's growth. */
const USES_PER_PLAN = 1_000;

const parsers = Object.fromEntries(TYPES_LEFT_AS_TEXT.map((oid) => [oid, (text: string) => text]));

function int(value: number, bytes: 2 | 4): Buffer {
  const buffer = Buffer.allocUnsafe(bytes);
  if (value < 0) buffer.writeIntBE(value, 0, bytes);
  else buffer.writeUIntBE(value, 0, bytes);
  return buffer;
}

/**
 * The protocol's Bind message, with every value and result as text. PGlite's own counts a string's bytes in JavaScript,
 * several times over, which for megabytes takes longer than storing them.
 */
function bindMessage(statement: string, values: (string | null)[]): Buffer {
  const parts: Buffer[] = [Buffer.from(`\0${statement}\0`), int(0, 2), int(values.length, 2)];
  for (const value of values) {
    const bytes = value === null ? undefined : Buffer.from(value);
    parts.push(...(bytes ? [int(bytes.length, 4), bytes] : [int(-1, 4)]));
  }
  parts.push(int(0, 2));
  const length = parts.reduce((sum, part) => sum + part.length, 4);
  return Buffer.concat([Buffer.from("B"), int(length, 4), ...parts]);
}

type Prepared = { name: string; types: number[]; uses: number };

/** A connection that prepares its statements. PGlite's own `query` plans every time, which is most of what a small query costs. */
export function embeddedConnection(pglite: PGlite) {
  const statements = new Map<string, Prepared>();
  let made = 0;

  async function send(...messages: Uint8Array[]) {
    const results = [];
    try {
      for (const message of messages)
        results.push(...(await pglite.execProtocol(message, { syncToFs: false })).messages);
      return results;
    } finally {
      await pglite.execProtocol(serialize.sync(), { syncToFs: false });
    }
  }

  async function forget(text: string): Promise<void> {
    const name = statements.get(text)?.name;
    statements.delete(text);
    await send(serialize.close({ type: "S", name }));
  }

  async function prepare(text: string): Promise<Prepared> {
    const known = statements.get(text);
    if (known && known.uses++ < USES_PER_PLAN) return known;
    const [oldest = text] = statements.keys();
    if (known || statements.size >= MAX_STATEMENTS) await forget(known ? text : oldest);
    const name = `s${++made}`;
    const described = await send(serialize.parse({ name, text }), serialize.describe({ type: "S", name }));
    const statement = { name, types: parse.parseDescribeStatementResults(described), uses: 1 };
    statements.set(text, statement);
    return statement;
  }

  async function query({ text, values: params, rowMode }: Statement): Promise<unknown[]> {
    const { name, types } = await prepare(text);
    const values = params.map((param, index) =>
      param === null || param === undefined ? null : (pglite.serializers[types[index] ?? 0] ?? String)(param),
    );
    const messages = [bindMessage(name, values), serialize.describe({ type: "P" }), serialize.execute({})];
    return parse.parseResults(await send(Buffer.concat(messages)), pglite.parsers, { rowMode, parsers })[0]?.rows ?? [];
  }

  // There is one connection, so whatever uses it waits its turn.
  const inTurn = pLimit(1);

  const connection: Connection = {
    isOnlySession: true,
    query: (statement) => inTurn(query, statement),
    transaction: (mode, work) =>
      inTurn(async () => {
        // PGlite never waits for the network, so nothing else would let in the requests that have arrived.
        await setImmediate();
        const inOrder = pLimit(1);
        return pglite.transaction(async (tx) => {
          if (mode !== "read write") await tx.exec(`set transaction ${mode}`);
          const whileOpen = (statement: Statement) =>
            tx.closed ? Promise.reject(new Error("The transaction has ended.")) : query(statement);
          try {
            return await work(insideTransaction((statement) => inOrder(whileOpen, statement)));
          } finally {
            // Work that failed may have left statements on their way, which must not run after the rollback.
            await inOrder(() => {});
          }
        });
      }),
  };
  return { connection, inTurn };
}
