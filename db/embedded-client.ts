import { type PGlite, parse, protocol, type QueryOptions } from "@electric-sql/pglite";

const { serialize } = protocol;

const MAX_STATEMENTS = 500;
/** A plan that was made for a small table must not outlive the table's growth. */
const USES_PER_PLAN = 1_000;

type Statement = { name: string; types: number[]; uses: number };

/**
 * The two methods of PGlite that Drizzle calls, with prepared statements. PGlite's own `query` parses and plans
 * every time, which is most of what a small query costs.
 */
export function preparingClient(pglite: PGlite) {
  const statements = new Map<string, Statement>();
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

  async function prepare(text: string): Promise<Statement> {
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

  async function query(text: string, params: unknown[] = [], options?: QueryOptions) {
    const { name, types } = await prepare(text);
    const values = params.map((param, index) =>
      param === null || param === undefined ? null : (pglite.serializers[types[index] ?? 0] ?? String)(param),
    );
    const messages = [
      serialize.bind({ statement: name, values }),
      serialize.describe({ type: "P" }),
      serialize.execute({}),
    ];
    return parse.parseResults(await send(Buffer.concat(messages)), pglite.parsers, options)[0];
  }

  // There is one connection, so whatever uses it waits its turn.
  let last: Promise<unknown> = Promise.resolve();
  function inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    const result = last.then(work);
    last = result.catch(() => {});
    return result;
  }

  return {
    inTurn,
    query: (...args: Parameters<typeof query>) => inTurn(() => query(...args)),
    transaction: <Result>(work: (client: { query: typeof query }) => Promise<Result>) =>
      inTurn(() =>
        pglite.transaction((tx) =>
          work({
            query: (...args) => (tx.closed ? Promise.reject(new Error("The transaction has ended.")) : query(...args)),
          }),
        ),
      ),
  };
}
