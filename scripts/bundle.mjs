import { build } from "esbuild";

await build({
  entryPoints: { main: "cli/main.ts", turns: "cli/claude-code/turns.ts" },
  outdir: "dist/cli",
  bundle: true,
  splitting: true,
  format: "esm",
  platform: "node",
  target: "node20",
  external: ["next", "@electric-sql/pglite"],
  // Some bundled packages are CommonJS, and require Node's own modules.
  banner: {
    js: 'import { createRequire as __createRequire } from "node:module"; const require = __createRequire(import.meta.url);',
  },
  logLevel: "warning",
});

// CommonJS, because starting Node's module loader costs a good part of the time that the hook may take.
await build({
  entryPoints: ["cli/bin.ts"],
  outfile: "dist/cli/holdpoint.cjs",
  bundle: true,
  format: "cjs",
  platform: "node",
  target: "node20",
  external: ["./main.js", "./turns.js"],
  logLevel: "warning",
});
