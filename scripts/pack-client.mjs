// Packs the built command line and SDK, without the server, as dist/client.tgz.
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { create } from "tar";

const { entries, outputs } = JSON.parse(readFileSync("dist/imports.json", "utf8"));
const isServer = (file) => outputs[file].entryPoint?.startsWith("cli/host/");

/** What `serve` and `db` load in place of the server. */
const NO_SERVER = `throw new Error("This is Holdpoint's client, which has no server. Run this command where the server is installed.");\n`;

const needed = new Set(entries);
// The loop also visits the files that it adds.
for (const file of needed)
  if (!isServer(file)) for (const { path, external } of outputs[file].imports) if (!external) needed.add(path);

const folder = mkdtempSync(join(tmpdir(), "holdpoint-client-"));
const inPackage = (file) => join(folder, "package", file);
for (const file of ["LICENSE", "dist/sdk", "dist/cli/holdpoint.cjs", ...needed])
  cpSync(file, inPackage(file), { recursive: true });
for (const file of [...needed].filter(isServer)) writeFileSync(inPackage(file), NO_SERVER);

const { name, version, license, type, engines, bin, exports, peerDependencies, peerDependenciesMeta } = JSON.parse(
  readFileSync("package.json", "utf8"),
);
const manifest = {
  ...{ name, version, description: "Holdpoint's command line, hooks, MCP proxy and SDK" },
  ...{ license, type, engines, bin, exports, peerDependencies, peerDependenciesMeta },
};
writeFileSync(inPackage("package.json"), JSON.stringify(manifest, null, 2));
await create({ file: "dist/client.tgz", cwd: folder, gzip: true, portable: true }, ["package"]);
rmSync(folder, { recursive: true });
