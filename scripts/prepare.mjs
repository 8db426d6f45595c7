// Shared by the other scripts. It runs before anything is installed, so it imports only Node's own modules.
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("..", import.meta.url));

const BUILD_INPUTS = [
  "app",
  "cli",
  "components",
  "db",
  "lib",
  "public",
  "sdk",
  "scripts/bundle.mjs",
  "scripts/pack-client.mjs",
  "next.config.mjs",
  "package.json",
  "package-lock.json",
];

/** Runs a command with the project's tools on the PATH, and exits if it fails. */
export function run(command, args, env = {}, stdout = 2) {
  const PATH = join(root, "node_modules", ".bin") + delimiter + process.env.PATH;
  const { status, error } = spawnSync(command, args, {
    cwd: root,
    // Tools' output goes to stderr, so that `npm pack --json` and the like stay readable.
    stdio: ["inherit", stdout, 2],
    shell: process.platform === "win32",
    env: { ...process.env, PATH, NEXT_TELEMETRY_DISABLED: "1", ...env },
  });
  if (error) console.error(`Cannot run ${command}: ${error.message}`);
  if (status !== 0) process.exit(status ?? 1);
}

function filesUnder(path) {
  // The Python SDK is no part of the build, and running it leaves files behind.
  if (path === join("sdk", "python")) return [];
  const found = statSync(join(root, path), { throwIfNoEntry: false });
  if (!found?.isDirectory()) return found ? [path] : [];
  return readdirSync(join(root, path))
    .sort()
    .flatMap((name) => filesUnder(join(path, name)));
}

/** Does `work` unless `inputs` are as they were when it last succeeded. */
function whenChanged(inputs, stampFile, work) {
  const hash = createHash("sha256");
  for (const file of inputs.flatMap(filesUnder)) hash.update(file).update(readFileSync(join(root, file)));
  const [stamp, path] = [hash.digest("hex"), join(root, stampFile)];
  if (existsSync(path) && readFileSync(path, "utf8") === stamp) return;
  rmSync(path, { force: true });
  work();
  writeFileSync(path, stamp);
}

export function ensureInstalled() {
  const [major, minor] = process.versions.node.split(".").map(Number);
  if (major < 20 || (major === 20 && minor < 19)) {
    console.error(`Holdpoint needs Node 20.19 or later; this is ${process.versions.node}.`);
    process.exit(1);
  }
  whenChanged(["package-lock.json"], "node_modules/.holdpoint-installed", () => {
    console.error("Installing dependencies…");
    run("npm", ["install", "--no-save", "--include=dev", "--ignore-scripts", "--no-audit", "--no-fund"]);
  });
}

export function ensureBuilt() {
  const stamp = ".next/holdpoint-built";
  if (!existsSync(join(root, "dist"))) rmSync(join(root, stamp), { force: true });
  whenChanged(BUILD_INPUTS, stamp, () => {
    console.error("Building…");
    rmSync(join(root, "dist"), { recursive: true, force: true });
    run("node", ["scripts/bundle.mjs"]);
    run("tsc", ["--project", "sdk"]);
    run("node", ["scripts/pack-client.mjs"]);
    run("next", ["build"], { NODE_ENV: "production" });
  });
}
