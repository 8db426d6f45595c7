// Packs the SDK alone as holdpoint-sdk, so that an agent need not install the server. Takes the folder to put it in.
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { ensureBuilt, ensureInstalled, root, run } from "./prepare.mjs";

ensureInstalled();
ensureBuilt();
const { version, license, type, engines, exports, peerDependencies, peerDependenciesMeta } = JSON.parse(
  readFileSync(join(root, "package.json"), "utf8"),
);
const manifest = {
  name: "holdpoint-sdk",
  description: "The agent's client for Holdpoint",
  ...{ version, license, type, engines, peerDependencies, peerDependenciesMeta },
  exports: Object.fromEntries(Object.entries(exports).map(([path, target]) => [path.replace("./sdk", "."), target])),
};

const folder = mkdtempSync(join(tmpdir(), "holdpoint-sdk-"));
cpSync(join(root, "dist/sdk"), join(folder, "dist/sdk"), { recursive: true });
cpSync(join(root, "LICENSE"), join(folder, "LICENSE"));
writeFileSync(join(folder, "package.json"), JSON.stringify(manifest, null, 2));
run("npm", ["pack", folder, "--silent", "--pack-destination", resolve(process.argv[2] ?? ".")]);
rmSync(folder, { recursive: true });
