import { existsSync } from "node:fs";
import { join } from "node:path";
import { ensureBuilt, ensureInstalled, root, run } from "./prepare.mjs";

ensureInstalled();
ensureBuilt();
if (!existsSync(join(root, "bench/node_modules")))
  run("npm", ["ci", "--prefix", "bench", "--ignore-scripts", "--no-audit"]);
run(
  "tsx",
  ["bench/index.ts", ...process.argv.slice(2)],
  { LANGSMITH_TRACING: "false", LANGCHAIN_TRACING_V2: "false" },
  "inherit",
);
