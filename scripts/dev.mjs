import { ensureInstalled, run } from "./prepare.mjs";

ensureInstalled();
// Next reloads pages in place; tsx restarts the process when the API or the server changes.
run("tsx", [
  "watch",
  "--clear-screen=false",
  "--exclude",
  ".next/**",
  "cli/main.ts",
  "serve",
  "--dev",
  ...process.argv.slice(2),
]);
