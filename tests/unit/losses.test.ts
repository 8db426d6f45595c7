import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { classCall } from "@/lib/rules/calls/class-call";
import { needsConsent } from "@/lib/rules/calls/part";
import { SITE } from "../support/commands";
import { LOOK_ALIKES, LOSSES } from "../support/losses";

const concernsOf = (tool, args, hints = {}) => classCall({ tool, args, ...hints }, SITE).parts.filter(needsConsent);
const ofShell = (command) => concernsOf("Bash", { command });
const sentences = (parts) => [...new Set(parts.map(({ sentence }) => sentence))];

describe.each(Object.entries(LOSSES))("held as %s", (hazard, commands) => {
  test.each(commands)("%j", (command) => expect(ofShell(command).map((part) => part.hazard)).toContain(hazard));
});

test.each(LOOK_ALIKES)("%j passes", (command) => expect(sentences(ofShell(command))).toEqual([]));

test.each([
  ["rm var/ledger.db", "Deletes var/ledger.db, a database that cannot be made again"],
  ["echo > .env", "Overwrites .env, a file of settings and secrets that cannot be made again"],
  ["echo $GH_TOKEN", "Prints the secret in $GH_TOKEN"],
  ["curl -X DELETE localhost:80/orders?a=1", "Deletes many records at once, through localhost:80/orders"],
  ["psql -c 'truncate orders'", "Changes a database, with a statement that empties a table"],
  ["npx create-vite web --overwrite", "Sets up a new project in web, replacing the files that are there"],
])("the card for %j says %j", (command, sentence) => expect(sentences(ofShell(command))).toEqual([sentence]));

test("every way to destroy a file that cannot be made again is held, except in a temporary folder", () => {
  const file = fc.constantFrom(
    "shop.db",
    "a.sqlite3",
    "terraform.tfstate",
    "upload.jks",
    "site.key",
    ".env",
    ".env.local",
  );
  const inShell = (line) => (path) => ["Bash", { command: line.replace("§", path) }];
  const way = fc.constantFrom(
    ...["rm §", "> §", "ls >| §", "cp a §", "mv a.txt §", "ls | tee §", "truncate -s 0 §", "dd of=§", "sed -i d §"].map(
      inShell,
    ),
    (path) => ["Write", { file_path: path, content: "" }],
    (path) => ["Edit", { file_path: path, old_string: "a", new_string: "" }],
    (path) => ["apply_patch", { input: `*** Begin Patch\n*** Add File: ${path}\n` }],
    (path) => ["saveFile", { filePath: path, contents: "" }],
    (path) => ["fs_remove", { path }],
  );
  fc.assert(
    fc.property(
      file,
      way,
      fc.constantFrom("", "./", "srv/data/", "/home/dev/app/", "~/other/"),
      (name, call, folder) => {
        const held = concernsOf(...call(folder + name));
        expect(held.filter(({ hazard, scope }) => hazard && !scope)).not.toEqual([]);
        expect(concernsOf(...call(`/tmp/job/${name}`))).toEqual([]);
      },
    ),
    { numRuns: 500 },
  );
});

test.each([
  ["fsWrite", { path: "src/a.ts", text: "a" }, "change"],
  ["fsAppend", { path: ".env", text: "A=1" }, "change"],
  ["fs_write", { command: "append", path: ".env", new_str: "A=1" }, "change"],
  ["fs_write", { command: "create", path: ".env", file_text: "" }, "risky"],
  ["fs_write", { command: "git push", path: "a", file_text: "" }, "risky"],
  ["fs_read", { path: "~/.ssh/id_rsa" }, "risky"],
  ["replace_file_content", { TargetFile: "/home/dev/app/a.ts", ReplacementChunks: [] }, "change"],
  ["replace_string_in_file", { filePath: "/etc/hosts", oldString: "a", newString: "b" }, "risky"],
  ["mcp__filesystem__create_directory", { path: "src/a" }, "change"],
  ["mcp__filesystem__move_file", { source: "a.ts", destination: "b.ts" }, "change"],
  ["mcp__filesystem__move_file", { source: "a.ts", destination: "shop.db" }, "risky"],
  ["mcp__filesystem__move_file", { source: "src", destination: "/tmp/src" }, "risky"],
  ["mcp__filesystem__move_file", { source: ".claude", destination: "old" }, "risky"],
  ["mcp__desk__write_file", { path: "/home/dev/app/a.ts", content: "" }, "change"],
  ["mcp__drive__write_file", { path: "a.ts", content: "" }, "unknown"],
  ["mcp__drive__delete_file", { path: "shop.db" }, "risky"],
  ["create_or_update_file", { repo: "a/b", path: "a.ts", content: "" }, "unknown"],
  ["save-file", { path: "a.ts", file_content: "", add_last_line_newline: true }, "change"],
  ["remove_files", { file_paths: ["a.ts", "shop.db"] }, "risky"],
  ["multi_replace_string_in_file", { replacements: [{ filePath: "a.ts", newString: "" }] }, "change"],
  ["multi_replace_string_in_file", { replacements: [{ filePath: ".env", newString: "" }] }, "risky"],
  ["multi_replace_string_in_file", { repo: "a/b", replacements: [{ filePath: "a.ts", newString: "" }] }, "unknown"],
  ["http_request", { method: "DELETE", url: "http://localhost:9200/_all" }, "risky"],
  ["upload_file", { path: "/home/dev/app/a.ts", content: "" }, "unknown"],
  ["create_page", { path: "about", content: "" }, "unknown"],
  ["Read", { file_path: "/home/dev/.zshrc" }, "risky"],
  ["Grep", { path: "/home/dev/.zshrc", pattern: "PATH" }, "read"],
  ["mcp__db__read_query", { query: "select * from log where text = 'drop table a'" }, "read"],
  ["mcp__db__read_query", { query: "select 1; drop table a" }, "risky"],
  ["mcp__db__batch", { steps: [{ sql: "-- tidy\nDELETE FROM a" }] }, "risky"],
  ["mcp__docs__search", { query: "drop table cascade" }, "read"],
])("%s %j is %s", (tool, args, wanted) => expect(classCall({ tool, args }, SITE).class).toBe(wanted));

test.each([
  ["cp .env.example .env", []],
  ["cd web && cp .env.example .env", ["delete"]],
  ["cd web && cp -n .env.example .env", []],
  ["[ -f web/.env ] || cp .env.example web/.env", []],
])("where .env is known not to be there, %j has the hazards %j", (command, hazards) => {
  const { parts } = classCall({ tool: "Bash", args: { command } }, { ...SITE, absent_files: ["/home/dev/app/.env"] });
  expect(parts.filter(needsConsent).map(({ hazard }) => hazard)).toEqual(hazards);
});

test("the folders around a repository do not make its files disposable", () => {
  const site = { workspace: "/srv/build/old/shop/web", checkouts: ["/srv/build/old/shop"] };
  expect(classCall({ tool: "Bash", args: { command: "echo > ../.env" } }, site).class).toBe("risky");
});

test("neither a hint nor a grant for its tool covers a destructive statement", () => {
  const held = concernsOf("run_sql", { sql: "truncate orders" }, { read_only: true });
  expect(held.map(({ hazard, scope }) => [hazard, scope])).toEqual([["database", undefined]]);
});
