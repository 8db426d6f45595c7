import { execFile, execFileSync } from "node:child_process";
import {
  appendFileSync,
  chmodSync,
  chownSync,
  existsSync,
  mkdtempSync,
  readdirSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { promisify } from "node:util";
import postgres from "postgres";
import { freePort } from "./local-server";

const DEBIAN = "/usr/lib/postgresql";
const debianFolders = existsSync(DEBIAN) ? readdirSync(DEBIAN).map((version) => join(DEBIAN, version, "bin")) : [];
const bin = [...process.env.PATH.split(delimiter), ...debianFolders.reverse()].find((folder) =>
  existsSync(join(folder, "initdb")),
);

/** Makes a database on the server at `adminUrl`, and returns its address. */
export async function createDatabase(adminUrl, name) {
  const sql = postgres(adminUrl, { max: 1, onnotice: () => {} });
  await sql`create database ${sql(name)}`.finally(() => sql.end());
  return Object.assign(new URL(adminUrl), { pathname: name }).href;
}

/** Writes `<name>.key` and a self-signed `<name>.crt` for the host name localhost, and returns the certificate's path. */
export function selfSigned(folder, name, user = {}) {
  const request = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=${name} -addext subjectAltName=DNS:localhost`;
  const files = ["-keyout", `${name}.key`, "-out", `${name}.crt`];
  execFileSync("openssl", [...request.split(" "), ...files], { cwd: folder, stdio: "pipe", ...user });
  chmodSync(join(folder, `${name}.key`), 0o600);
  return join(folder, `${name}.crt`);
}

export const canStartPostgres = bin !== undefined;

/** A Postgres of one's own, that can be crashed and started again. `access` replaces the lines of its pg_hba.conf. */
export async function ownPostgres({ tls = false, access = undefined } = {}) {
  if (!bin) throw new Error("This needs PostgreSQL's initdb on the PATH.");
  const folder = mkdtempSync(join(tmpdir(), "holdpoint-pg-"));
  // Postgres refuses to run as root.
  const id = (flag) => Number(execFileSync("id", [flag, "nobody"]));
  const user = process.getuid?.() === 0 ? { uid: id("-u"), gid: id("-g") } : {};
  if (user.uid) chownSync(folder, user.uid, user.gid);
  const run = (program, ...args) =>
    promisify(execFile)(join(bin, program), ["-D", folder, ...args], { cwd: folder, ...user });

  const port = await freePort();
  const start = () =>
    run("pg_ctl", "-w", "-l", join(folder, "log"), "-o", `-p ${port} -k ${folder} -h 127.0.0.1`, "start");
  const crash = () => run("pg_ctl", "-m", "immediate", "stop");
  await run("initdb", "-U", "holdpoint", "-A", "trust", "-E", "UTF8", "--locale=C", "--no-sync");
  const certificate = tls ? selfSigned(folder, "server", user) : undefined;
  if (tls) appendFileSync(join(folder, "postgresql.conf"), "ssl = on\n");
  if (access) writeFileSync(join(folder, "pg_hba.conf"), access.join("\n"));
  await start();
  return {
    certificate,
    url: `postgres://holdpoint@127.0.0.1:${port}/postgres`,
    start,
    crash,
    remove: () =>
      crash()
        .catch(() => {})
        .then(() => rmSync(folder, { recursive: true, force: true })),
  };
}
