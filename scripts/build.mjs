import { existsSync } from "node:fs";
import { join } from "node:path";
import { ensureBuilt, ensureInstalled, root } from "./prepare.mjs";

// `npm install` runs this itself, once it has installed; `npm pack` in a fresh clone has not.
if (!existsSync(join(root, "node_modules"))) ensureInstalled();
ensureBuilt();
