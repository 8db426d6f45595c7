import { writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { build } from "esbuild";

const shared = {
  bundle: true,
  platform: "node",
  target: "node20",
  logLevel: "warning",
  // Its main file hides its own requires from a bundler.
  alias: { "jsonc-parser": "jsonc-parser/lib/esm/main.js" },
};

/** What the hook imports on demand stays out of its file, which Node parses on every tool call. */
const loadedOnDemand = {};
const keepApart = {
  name: "keep-apart",
  setup(bundler) {
    bundler.onResolve({ filter: /^\./ }, ({ kind, path, resolveDir }) => {
      if (kind !== "dynamic-import") return undefined;
      const source = join(resolveDir, path).replace(/\.ts$/, "");
      const name = relative("cli", source).replace(/^\W+/, "").replace(/\W+/g, "-");
      loadedOnDemand[name] = `${source}.ts`;
      return { path: `./${name}.js`, external: true };
    });
  },
};

// The hook's file is minified CommonJS, because parsing it and starting Node's module loader are paid for on every tool call.
await build({
  ...shared,
  entryPoints: ["cli/bin.ts"],
  outfile: "dist/cli/holdpoint.cjs",
  format: "cjs",
  minify: true,
  plugins: [keepApart],
});

const { metafile } = await build({
  ...shared,
  metafile: true,
  entryPoints: loadedOnDemand,
  outdir: "dist/cli",
  splitting: true,
  format: "esm",
  external: ["next", "@electric-sql/pglite"],
  // Some bundled packages are CommonJS, and require Node's own modules.
  banner: {
    js: 'import { createRequire as __createRequire } from "node:module"; const require = __createRequire(import.meta.url);',
  },
});

// pack-client.mjs reads which file imports which.
const entries = Object.keys(loadedOnDemand).map((name) => `dist/cli/${name}.js`);
writeFileSync("dist/imports.json", JSON.stringify({ entries, outputs: metafile.outputs }));
