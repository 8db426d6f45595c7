import { isResolved } from "@/lib/rules/calls/part";
import { placeOf } from "@/lib/rules/calls/site";
import { destructiveDeed } from "@/lib/rules/calls/statements";
import type { Invocation, Program } from "../invocation";
import { change, changesDatabase, check, type Family, localChange, read, subcommands } from "./table";

const ASKS =
  /^(select|with|show|explain|describe|desc|table|values|pragma\s+\w+\s*(\(|$)|\\(d\w*|l|x|conninfo|timing)\b|\.(tables|schema|indexes|databases|headers?|mode|dump)\b)/i;
const CHANGES =
  /\b(insert|update|delete|drop|alter|create|truncate|grant|revoke|merge|into|copy|call|setval|writefile|load_extension|pg_(terminate|cancel|reload|read|write|drop)\w*|lo_\w+|dblink\w*)\b|\b(drop|truncate|delete|purge|reset)_\w+\s*\(|\\[!gio]|\n\s*[.\\]/i;

function onlyAsks(sql: string): boolean {
  const statements = sql
    .replace(/'[^'\\]*'/g, "''")
    .replace(/\bshow create\b/gi, "show")
    .replaceAll("\\G", ";")
    .split(";")
    .map((statement) => statement.trim())
    .filter(Boolean);
  return (
    isResolved(sql.replace(/'[^']*'/g, "")) &&
    statements.length > 0 &&
    statements.every((statement) => ASKS.test(statement) && !CHANGES.test(statement))
  );
}

/** SQL that cannot be seen is taken to change something. */
function runSql(cmd: Invocation, given: string[]): void {
  const fed = cmd.frame.stdin?.text;
  const scripts = given.length === 0 || fed ? [...given, fed ?? ""] : given;
  if (scripts.every(onlyAsks)) return cmd.read();
  const destroys = destructiveDeed(scripts.join(";"));
  return destroys
    ? cmd.risky("database", `Changes a database, with a statement that ${destroys}`)
    : changesDatabase(cmd);
}

const sqlClient =
  (inline: string): Program =>
  (cmd) => {
    const options = cmd.options(`${inline} -f --file -h -U -d -u -o`);
    cmd.writes(...options.values("-o"));
    if (options.has("-f --file --init-command --queries-file")) return changesDatabase(cmd);
    return options.has("-l --list") && !options.has(inline) ? cmd.read() : runSql(cmd, options.values(inline));
  };

function embedded(cmd: Invocation): void {
  const options = cmd
    .with(
      cmd.args.filter((arg) => !/^-(header|column|csv|json|line|list|box|table|markdown|readonly|batch)$/.test(arg)),
    )
    .options("-c -cmd -init -separator");
  const [file = ":memory:", ...rest] = options.operands;
  const statements = [...options.values("-c"), ...rest];
  // What -cmd and -init give runs first, and the input is still read after it.
  const sql = [...options.values("-cmd"), ...options.values("-init").map((init) => `.read ${init}`), ...statements];
  if (statements.length === 0 && sql.length > 0 && cmd.frame.stdin) sql.push(cmd.frame.stdin.text ?? "");
  const scratch = file === ":memory:" || cmd.paths(file).every((path) => placeOf(path, cmd.site) === "temp");
  cmd.reads(file);
  const backup = sql.length === 1 && !cmd.frame.stdin && /^\.backup ['"]?([^\s'";]+)['"]?$/.exec(sql[0] ?? "")?.[1];
  if (backup) return cmd.writes(backup);
  if (
    scratch &&
    !/\.(shell|system|output|once|open|save|backup|clone)|attach|writefile|vacuum\s+into|\bcopy\b/i.test(
      [...sql, cmd.frame.stdin?.text].join(),
    )
  )
    localChange(cmd);
  else runSql(cmd, sql);
}

const REDIS_READS =
  /^(ping|info|get|mget|keys|scan|exists|ttl|type|dbsize|hget|hgetall|hkeys|llen|lrange|smembers|scard|zrange|zcard|xlen|xrange)$/i;
const MONGO_READS =
  /^\s*(show \w+|db(\.\w+)?\.(find|findOne|count|countDocuments|stats|version|getCollectionNames|getIndexes)\([^();]*\)(\.(limit|sort|pretty|toArray|count)\([^();]*\))*;?)\s*$/;

/** Migration tools: making a migration is a change to files, and applying one is not. */
const migrations = subcommands(
  {
    "status history current heads show info version list": read,
    diff: (cmd) =>
      cmd.options().has("--shadow-database-url")
        ? cmd.risky("database", "Empties the database that it is given as a shadow")
        : cmd.read(),
    "validate check lint": check,
    "generate revision new create init format introspect pull prepare hash gen": change,
    "migrate db schema migration database": (cmd) =>
      cmd.args.includes("--create-only") ? cmd.change() : migrations(cmd.args.length > 0 ? cmd : cmd.with(["up"])),
    "migrate:make migration:generate migration:create seed:make add": change,
    "migrate:status migration:show": read,
    "start studio": localChange,
  },
  { valued: "-c --config -path -database -dir -x", otherwise: changesDatabase },
);

export const databases: Family = {
  "psql pgcli": sqlClient("-c --command"),
  "mysql mariadb": sqlClient("-e --execute"),
  "clickhouse-client clickhouse sqlcmd snowsql": sqlClient("-q -Q --query"),
  "sqlite duckdb": embedded,
  "redis-cli valkey-cli": (cmd) =>
    REDIS_READS.test(
      cmd.options("-h -p -n -a -u --pattern").operands[0] ?? (cmd.args.includes("--scan") ? "scan" : ""),
    ) && !cmd.args.includes("--eval")
      ? cmd.read()
      : changesDatabase(cmd),
  "mongo mongosh": (cmd) => {
    const scripts = cmd.options("--eval").values("--eval");
    return scripts.length > 0 && scripts.every((script) => MONGO_READS.test(script))
      ? cmd.read()
      : changesDatabase(cmd);
  },
  "dropdb createdb dropuser createuser pg_restore pg_ctl pg_resetwal mongorestore mongoimport mysqladmin mysqlimport cqlsh":
    changesDatabase,
  "pg_dump pg_dumpall mysqldump mongodump": (cmd) =>
    cmd.writes(cmd.options("-f --file -o --out").value("-f --file -o --out") ?? "/dev/stdout"),
  pg_isready: read,
  "prisma drizzle-kit alembic knex sequelize sequelize-cli typeorm flyway liquibase dbmate goose migrate atlas sqlx diesel supabase dbt":
    migrations,
};
