import { sql } from "drizzle-orm";
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { readSettings } from "@/lib/install/settings";
import { openDatabase, openDatabaseAnd } from "@/lib/server/database/open";
import { canStartPostgres, createDatabase, ownPostgres, selfSigned } from "../support/postgres";
import { tempFolder } from "../support/storage";

describe.runIf(canStartPostgres || process.env.CI)("DATABASE_URL", () => {
  let secure;
  let plain;
  let otherRoot;
  beforeAll(async () => {
    const access = ["hostssl unencrypted all all reject", "host all all all trust"];
    [secure, plain] = await Promise.all([ownPostgres({ tls: true, access }), ownPostgres()]);
    otherRoot = selfSigned(tempFolder(), "other");
  });
  afterAll(() => Promise.all([secure?.remove(), plain?.remove()]));

  async function ask(DATABASE_URL, query) {
    let answer;
    const database = await openDatabaseAnd(readSettings({ DATABASE_URL }), "", async ({ db }) => {
      [{ answer }] = await db.inTransaction((tx) => tx.execute(sql`select (${sql.raw(query)}) as answer, ${1}::int`));
    });
    await database.close();
    return answer;
  }
  const isEncrypted = (url) => ask(url, "select ssl from pg_stat_ssl where pid = pg_backend_pid()");
  /** The certificate is for the name localhost, so it does not fit the address 127.0.0.1. */
  const secureAt = (query, host = "127.0.0.1") =>
    `${secure.url.replace("127.0.0.1", host)}?${query.replace("ROOT", secure.certificate).replace("OTHER", otherRoot)}`;

  test.each([
    ["", true],
    ["sslmode=disable", false],
    ["ssl=0", false],
    ["sslmode=prefer", true],
    ["sslmode=require", true],
    ["sslmode=no-verify", true],
    ["ssl=no-verify", true],
    ["sslmode=no-verify&sslrootcert=OTHER", true],
    ["sslmode=verify-ca&sslrootcert=ROOT", true],
  ])("with %j, a server that offers TLS is reached with encryption: %s", async (query, wanted) =>
    expect(await isEncrypted(secureAt(query))).toBe(wanted),
  );

  test.each([
    ["sslmode=verify-full", /self-signed/],
    ["sslmode=verify-ca", /self-signed/],
    ["ssl=true", /self-signed/],
    ["sslmode=require&sslaccept=strict", /self-signed/],
    ["sslmode=require&sslrootcert=OTHER", /self-signed/],
    ["sslmode=verify-ca&sslrootcert=OTHER", /self-signed/],
    ["sslmode=verify-full&sslrootcert=ROOT", /does not match/],
    ["sslmode=verify-full&sslrootcert=missing.crt", /DATABASE_URL.*missing\.crt/],
    ["sslmode=verify", /DATABASE_URL.*must be one of disable/],
    ["sslmod=verify-full", /DATABASE_URL.*"sslmod"/],
    ["schema=holdpoint", /DATABASE_URL.*schema public/],
    ["connection_limit=none", /DATABASE_URL.*connection_limit/],
  ])("%s is refused, with the cause", (query, cause) => expect(isEncrypted(secureAt(query))).rejects.toThrow(cause));

  test("verify-full accepts the right root and name", async () =>
    expect(await isEncrypted(secureAt("sslmode=verify-full&sslrootcert=ROOT", "localhost"))).toBe(true));

  test("only prefer does without TLS where the server has none, or refuses it for this database", async () => {
    for (const url of [plain.url, await createDatabase(secure.url, "unencrypted")]) {
      expect(await isEncrypted(url)).toBe(false);
      for (const mode of ["require", "no-verify"])
        await expect(isEncrypted(`${url}?sslmode=${mode}`)).rejects.toThrow(/SSL/);
    }
  });

  test("PGSSLMODE counts where the address names no mode", async () => {
    vi.stubEnv("PGSSLMODE", "disable");
    onTestFinished(() => void vi.unstubAllEnvs());
    expect([await isEncrypted(secure.url), await isEncrypted(secureAt("sslmode=require"))]).toEqual([false, true]);
  });

  test.each([
    "pgbouncer=true&connection_limit=1&pool_timeout=20",
    "sslmode=require&supa=base-pooler.x",
    "schema=public&connect_timeout=15",
    "uselibpqcompat=true&sslmode=require&keepalives=1&gssencmode=disable",
  ])("a provider's %s is migrated and served", async (query) => {
    const url = secureAt(query);
    const database = await openDatabase(
      readSettings({ DATABASE_URL: url, DATABASE_LISTEN_URL: url }),
      "",
      "db/migrations",
    );
    onTestFinished(database.close);
    const heard = [];
    await database.peers.listen(
      (message) => heard.push(message),
      () => {},
    );
    await database.db.inTransaction((tx) => tx.execute(sql`select from runs`));
    await database.peers.send("hello");
    await expect.poll(() => heard).toEqual(["hello"]);
  });

  test("nothing is prepared through a pooler, and Postgres's own settings pass", async () => {
    const prepared = "select count(*) > 0 from pg_prepared_statements where statement like '%answer%'";
    expect([await ask(secure.url, prepared), await ask(secureAt("pgbouncer=true"), prepared)]).toEqual([true, false]);
    expect(await ask(secureAt("options=-c%20work_mem%3D7MB"), "current_setting('work_mem')")).toBe("7MB");
  });
});
