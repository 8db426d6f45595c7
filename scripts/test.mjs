import { ensureBuilt, ensureInstalled, run } from "./prepare.mjs";

ensureInstalled();
run("npm", ["run", "lint"]);
run("npm", ["run", "types"]);
run("npm", ["run", "unused"]);
ensureBuilt();
run("vitest", ["run"]);
(await import("./chromium.mjs")).ensureChromium();
run("playwright", ["test"]);
