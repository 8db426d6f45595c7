import { ensureBuilt, ensureInstalled, run } from "./prepare.mjs";

ensureInstalled();
run("npm", ["run", "lint"]);
run("npm", ["run", "types"]);
run("npm", ["run", "unused"]);
run("npm", ["run", "cycles"]);
ensureBuilt();
run("vitest", ["run"]);
(await import("./chromium.mjs")).ensureChromium();
run("playwright", ["test"]);
