import { createHash } from "node:crypto";
import {
  appendFileSync,
  existsSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { applyPatch, parsePatch } from "diff";
import { beforeAll, describe, expect, test } from "vitest";
import { readHeldCall } from "@/cli/hook/previews/commands";
import { fingerprintNow, previewCall } from "@/cli/hook/previews/preview";
import { withLook } from "@/cli/hook/tree/look";
import { Repository, withoutCredentials } from "@/cli/hook/tree/repository";
import { captureTree, changesSince } from "@/cli/hook/tree/turn-changes";
import { PreviewInput, Sightings } from "@/lib/contract/evidence";
import { PATCH_CALLS, patchOf } from "../support/patches";
import { makeRepository } from "../support/repository";
import { tempFolder } from "../support/storage";

const TOKEN = `ghp_${"a1B2".repeat(9)}`;
const lines = (count, word = "line") => Array.from({ length: count }, (_, index) => `${word} ${index}\n`).join("");

/** Resolves to a function that ends the turn. */
async function beginTurn(workspace, { diffs = true } = {}) {
  const objectsFolder = tempFolder();
  const look = (work) => withLook(async (each) => work(await Repository.around(workspace, each)), 25_000);
  const tree = await look((repository) => captureTree(repository, workspace, objectsFolder));
  return async () => {
    const { files, missing } = await look((repository) =>
      changesSince(repository, { tree, objectsFolder }, { workspace, diffs }),
    );
    Sightings.parse({ tree: { files }, missing });
    return { files, missing, byPath: Object.fromEntries(files.map((file) => [file.path, file])) };
  };
}

const held = ({ folder }, call) =>
  readHeldCall(typeof call === "string" ? { tool: "Bash", args: { command: call } } : call, {
    workspace: folder,
    cwd: folder,
  });

async function preview(repo, call, { diffs = true } = {}) {
  const found = await previewCall(held(repo, call), { workspace: repo.folder, diffs });
  return found.preview && { ...PreviewInput.parse(found.preview), fingerprint: found.fingerprint };
}

const subjects = (commits) => commits.map(({ subject }) => subject);
const paths = ({ files }) => files.map(({ path }) => path);

function contentsOf(folder) {
  const files = readdirSync(folder, { recursive: true }).filter((name) => statSync(join(folder, name)).isFile());
  return files.sort().map((name) => [
    name,
    createHash("sha1")
      .update(readFileSync(join(folder, name)))
      .digest("hex"),
  ]);
}

describe("a turn's changes", () => {
  test("are those made since it began, whether committed, staged or neither", async () => {
    const repo = makeRepository({
      "a.txt": "one\n",
      "gone.txt": "x\n",
      "old.txt": lines(20),
      dirty: "1\n",
      ".gitignore": "*.log\n",
    });
    repo.write({ dirty: "2\n", earlier: "mine\n", "a.txt": "one\ntwo\n" });
    const end = await beginTurn(repo.folder);
    repo.commit("Work", { "a.txt": "one\ntwo\nthree\n" });
    repo.write({ 'new/odd "name"\n.txt': "new\n", "out.log": "noise\n", "old.txt": `${lines(20)}more\n` });
    renameSync(join(repo.folder, "old.txt"), join(repo.folder, "moved.txt"));
    rmSync(join(repo.folder, "gone.txt"));
    const { files, byPath, missing } = await end();
    expect(
      files.map(({ path, change, additions, deletions, old_path }) => [path, change, additions, deletions, old_path]),
    ).toEqual([
      ["a.txt", "modified", 1, 0, undefined],
      ["gone.txt", "deleted", 0, 1, undefined],
      ["moved.txt", "renamed", 1, 0, "old.txt"],
      ['new/odd "name"\n.txt', "added", 1, 0, undefined],
    ]);
    expect([applyPatch("one\ntwo\n", byPath["a.txt"].diff), missing]).toEqual(["one\ntwo\nthree\n", []]);
  });

  test("include an edit of the same size in the same second, and a file that became a folder", async () => {
    const repo = makeRepository({ "a.txt": "one\n", b: "file\n" });
    const end = await beginTurn(repo.folder);
    rmSync(join(repo.folder, "b"));
    repo.write({ "a.txt": "two\n", "b/c": "inside\n" });
    expect(paths(await end())).toEqual(["a.txt", "b", "b/c"]);
  });

  test.each([
    ["a subfolder", (repo) => join(repo.folder, "sub")],
    ["a linked worktree", (repo) => [repo.git("worktree", "add", "-q", "../linked"), join(repo.home, "linked/sub")][1]],
    ["a split index", (repo) => [repo.git("update-index", "--split-index"), join(repo.folder, "sub")][1]],
    [
      "a shallow clone",
      (repo) => [repo.git("clone", "-q", "--depth=1", `file://${repo.remote}`, "../c"), join(repo.home, "c/sub")][1],
    ],
    ["a repository without commits", (repo) => [repo.git("init", "-q", "sub"), join(repo.folder, "sub")][1]],
    ["SHA-256", (repo) => join(repo.folder, "sub"), ["--object-format=sha256"]],
  ])("are seen, within the workspace only, with %s", async (_, arrange, flags = []) => {
    const workspace = arrange(makeRepository({ "sub/a.txt": "one\n" }, flags));
    const end = await beginTurn(workspace);
    appendFileSync(join(workspace, "a.txt"), "two\n");
    writeFileSync(join(workspace, "../beside.txt"), "not the workspace's\n");
    expect((await end()).files).toMatchObject([{ path: "a.txt", change: "modified", additions: 1 }]);
  });

  test("never hold secrets, binaries or tokens, and no attribute hides a text file", async () => {
    const repo = makeRepository({
      ".env": "A=hunter-one\n",
      id_rsa: lines(9, "hunter"),
      ".gitattributes": "*.js binary\n",
    });
    const end = await beginTurn(repo.folder);
    const key = "-----BEGIN RSA PRIVATE KEY-----\nhunter/short\n-----END RSA PRIVATE KEY-----\n";
    repo.write({
      ".env": "A=hunter-two\n",
      "fixtures/.env": "hunter",
      "a.png": "hunter\0",
      "a.js": `use("${TOKEN}");\n${key}after\n`,
    });
    renameSync(join(repo.folder, "id_rsa"), join(repo.folder, "notes.txt"));
    writeFileSync(join(repo.home, "outside"), "hunter");
    symlinkSync("../outside", join(repo.folder, "link"));
    const { files, byPath } = await end();
    expect(JSON.stringify(files)).not.toMatch(/hunter|ghp_/);
    expect([byPath[".env"].diff_note, byPath["a.png"].diff_note]).toEqual([
      expect.stringContaining("secrets"),
      "This is a binary file.",
    ]);
    expect(parsePatch(byPath["a.js"].diff)[0].hunks[0].lines).toEqual([
      '+use("[masked]");',
      "+[masked]",
      "+[masked]",
      "+-----END RSA PRIVATE KEY-----",
      "+after",
    ]);
  });

  test("are only names and counts when the project takes no diffs", async () => {
    const repo = makeRepository();
    const end = await beginTurn(repo.folder, { diffs: false });
    repo.commit("Work", { "a.txt": "private\nwords\n" });
    const seen = [(await end()).files, (await preview(repo, "git push", { diffs: false })).files];
    expect(seen).toMatchObject([[{ additions: 2, deletions: 1 }], [{ additions: 2, deletions: 1 }]]);
    expect(JSON.stringify(seen)).not.toContain("private");
  });

  test("are bounded in size and time, and say so", async () => {
    const repo = makeRepository();
    const end = await beginTurn(repo.folder);
    repo.write({ "big.txt": lines(200_000), "long.txt": lines(40_000), "huge.bin": Buffer.alloc(33 * 2 ** 20) });
    repo.write(Object.fromEntries(Array.from({ length: 2_001 }, (_, index) => [`many/${index}`, ""])));
    const { files, byPath, missing } = await end();
    expect([files.length, byPath["big.txt"].diff, byPath["long.txt"].additions]).toEqual([2_000, undefined, 40_000]);
    expect([byPath["long.txt"].diff.length < 201_000, byPath["long.txt"].diff_note]).toEqual([
      true,
      expect.stringContaining("start"),
    ]);
    expect(missing).toEqual([expect.stringContaining("32 MiB"), expect.stringContaining("2,003 files")]);
    const hurried = withLook(
      async (look) => captureTree(await Repository.around(repo.folder, look), repo.folder, tempFolder()),
      1,
    );
    await expect(hurried).rejects.toThrow("It took more than");
    await expect(beginTurn(tempFolder())).rejects.toThrow("not in a git repository");
  });
});

test("looking runs no program that a repository names, and leaves the repository as it was", async () => {
  const repo = makeRepository({ "a.txt": "one\n", ".gitattributes": "* filter=x diff=x\n" });
  const marker = join(repo.home, "ran");
  const program = join(repo.home, "program");
  writeFileSync(program, `#!/bin/sh\ntouch ${marker}\n`, { mode: 0o755 });
  repo.git("clone", "-q", repo.remote, "nested");
  repo.commit("Nest");
  repo.write({ "a.txt": "stashed\n" });
  repo.git("stash");
  const keys = `core.fsmonitor core.pager core.sshCommand core.alternateRefsCommand filter.x.clean filter.x.smudge diff.external
    diff.x.textconv diff.x.command gpg.program credential.helper remote.origin.uploadpack remote.origin.receivepack`;
  for (const where of [".", "nested"]) {
    for (const key of keys.split(/\s+/)) repo.git("-C", where, "config", key, program);
    for (const key of ["log.showSignature", "commit.gpgSign", "remote.origin.promisor"])
      repo.git("-C", where, "config", key, "true");
    for (const hook of ["post-index-change", "reference-transaction", "pre-commit"])
      symlinkSync(program, join(repo.folder, where, ".git/hooks", hook));
  }
  const end = await beginTurn(repo.folder);
  repo.write({ "a.txt": "two\n", "nested/a.txt": "two\n", "new.txt": "new\n" });
  utimesSync(join(repo.folder, ".gitattributes"), 1, 1);
  const before = contentsOf(repo.home);

  expect(paths(await end())).toEqual(["a.txt", "new.txt"]);
  expect(paths(await preview(repo, "git add -A && git commit -m Work && git push"))).toEqual([
    "a.txt",
    "nested",
    "new.txt",
  ]);
  const others = [
    "git reset --hard",
    "git clean -fd",
    "rm -rf nested",
    "git stash drop",
    "git reset --hard :a.txt",
    `git push origin ${"1".repeat(40)}:x`,
  ];
  for (const command of others) expect(await preview(repo, command)).toBeDefined();
  expect(contentsOf(repo.home)).toEqual(before);
  // The same settings do run the program for git itself.
  expect(existsSync(marker)).toBe(false);
  repo.git("status");
  expect(existsSync(marker)).toBe(true);
});

test.each([
  [`https://dev:${TOKEN}@example.test/team/shop.git?key=1`, "example.test/team/shop"],
  ["https://dev:p@ss/w#d@example.test/shop", "example.test/shop"],
  ["git@example.test:team/shop.git", "example.test/team/shop"],
  ["ssh://git@example.test:22/shop/", "example.test:22/shop"],
  ["ext::tool --password x", "ext"],
  ["/srv/shop.git", "/srv/shop"],
])("the address %s is sent as %s", (address, sent) => expect(withoutCredentials(address)).toBe(sent));

describe("the preview of a push", () => {
  test("has the commits and diff that would go, and knows the default branch", async () => {
    const repo = makeRepository();
    repo.git("checkout", "-q", "-b", "fix");
    const ids = [repo.commit("First", { "b.txt": "b\n" }), repo.commit("Second", { "a.txt": "two\n" })];
    repo.write({ "a.txt": "not committed\n" });
    expect(await preview(repo, "git push -u origin fix 2>&1 | tail -3")).toMatchObject({
      kind: "push",
      commits: [{ id: ids[1], subject: "Second" }, { id: ids[0] }],
      target: "origin/fix",
      default_branch: false,
      files: [{ path: "a.txt", diff: expect.stringContaining("+two") }, { path: "b.txt" }],
      missing: [],
    });
    repo.git("push", "-q", "origin", "fix");
    expect(await preview(repo, "git push")).toMatchObject({ commits: [], files: [] });
    expect(await preview(repo, `cd / && git -C ${repo.folder} push origin HEAD:main`)).toMatchObject({
      commit_count: 2,
      default_branch: true,
    });
    expect(await preview(repo, 'gh pr create --title Fix --body "$(date)"')).toMatchObject({
      commit_count: 2,
      target: "a pull request into origin/main",
    });
    expect(await preview(repo, "git push --dry-run")).toBeUndefined();
  });

  test.each([
    ["git add -A && git commit -m 'Fix it' && git push", ["a.txt", "b.txt", "new.txt", "staged.txt"]],
    ["git commit -am 'Fix it'; git push", ["a.txt", "b.txt", "staged.txt"]],
    [
      "git add new.txt && git commit -m \"$(cat <<'EOF'\nFix it\n\nBody\nEOF\n)\" && git push",
      ["new.txt", "staged.txt"],
    ],
    ["git commit a.txt -m 'Fix it' && git push", ["a.txt"]],
    [
      "git checkout -b x && git add -f out.log && git commit -m 'Fix it' && git push -u origin x",
      ["out.log", "staged.txt"],
    ],
  ])("shows what `%s` would first commit", async (command, expected) => {
    const repo = makeRepository({ "a.txt": "one\n", "b.txt": "b\n", ".gitignore": "*.log\n" });
    repo.write({ "a.txt": "two\n", "b.txt": "c\n", "new.txt": "new\n", "staged.txt": "s\n", "out.log": "log\n" });
    repo.git("add", "staged.txt");
    const shown = await preview(repo, command);
    expect([shown.commits, paths(shown), shown.missing]).toEqual([[{ id: "", subject: "Fix it" }], expected, []]);
  });

  test("names the commits that a force, an amendment or a deletion would drop", async () => {
    const repo = makeRepository();
    repo.commit("Theirs", { "theirs.txt": "t\n" });
    repo.git("push", "-q", "origin", "main", "main:side");
    expect(subjects((await preview(repo, "git commit --amend -m Reworded && git push -f")).dropped_commits)).toEqual([
      "Theirs",
    ]);
    repo.commit("Only here");
    repo.git("push", "-q", "origin", "main:side");
    expect(subjects((await preview(repo, "git push origin --delete side")).dropped_commits)).toEqual(["Only here"]);
    repo.git("reset", "-q", "--hard", "HEAD~2");
    repo.commit("Mine", { "mine.txt": "m\n" });
    const forced = await preview(repo, "git push origin +main");
    expect([subjects(forced.commits), subjects(forced.dropped_commits), paths(forced)]).toEqual([
      ["Mine"],
      ["Theirs"],
      ["mine.txt", "theirs.txt"],
    ]);
    expect((await preview(repo, "git push")).dropped_commits).toEqual([]);
  });

  test("has a fingerprint that changes with the commits or the remote, and with nothing else", async () => {
    const repo = makeRepository();
    const commands = ["git push", "git add -A && git commit -m Work && git push"];
    const now = () =>
      Promise.all(commands.map((each) => fingerprintNow(held(repo, each), { workspace: repo.folder, diffs: true })));
    async function changedBy(change) {
      const before = await now();
      change();
      return (await now()).map((each, index) => each !== before[index]);
    }
    expect(await changedBy(() => repo.write({ "a.txt": "two\n" }))).toEqual([false, true]);
    expect(await changedBy(() => repo.git("add", "-A"))).toEqual([false, false]);
    expect(await changedBy(() => repo.commit("More"))).toEqual([true, true]);
    expect(await changedBy(() => repo.git("remote", "set-url", "origin", "../other.git"))).toEqual([true, true]);
  });

  test.each([
    ["git push origin $BRANCH", "cannot be known beforehand"],
    ["GIT_DIR=../other git push", "overrides"],
    ["git checkout other && git push", "runs first"],
    ["sed -i s/a/b/ a.txt && git commit -am Work && git push", "runs first"],
    ["git push && git push origin main:other", "also pushes"],
    ["cd .. && git push", "not in a git repository"],
  ])("says what it cannot tell of `%s`", async (command, why) => {
    expect((await preview(makeRepository(), command)).missing).toEqual([expect.stringContaining(why)]);
  });
});

describe("the preview of a loss", () => {
  function messy() {
    const repo = makeRepository({
      "src/kept.js": "1\n",
      "src/edited.js": "1\n",
      "src/staged.js": "1\n",
      ".gitignore": "*.log\n",
    });
    repo.commit("Unpushed");
    repo.write({
      "src/edited.js": "2\n",
      "src/staged.js": "2\n",
      "src/new.js": "2\n",
      "src/out.log": "2\n",
      "notes/a.md": "2\n",
    });
    repo.git("add", "src/staged.js");
    return repo;
  }
  let repo;
  beforeAll(() => {
    repo = messy();
  });

  test.each([
    ["rm -rf src", 5, ["src/edited.js", "src/new.js", "src/out.log"]],
    ["cd src && rm *.js", 4, ["src/edited.js", "src/new.js"]],
    ["git rm -rf src", 3, ["src/edited.js"]],
    ["git clean -f", 1, ["src/new.js"]],
    ["git clean -fdx", 3, ["notes/a.md", "src/new.js", "src/out.log"]],
    ["git clean -fdX", 1, ["src/out.log"]],
    ["git checkout -- .", 1, ["src/edited.js"]],
    ["git restore --staged --worktree src", 2, ["src/edited.js", "src/staged.js"]],
    ["git reset --hard && git clean -fd", 4, ["notes/a.md", "src/edited.js", "src/new.js", "src/staged.js"]],
  ])("counts what `%s` takes, and names what git cannot bring back", async (command, count, unrecoverable) => {
    const shown = await preview(repo, command);
    expect([shown.kind, shown.lost_count, shown.unrecoverable.sort(), shown.missing]).toEqual([
      "loss",
      count,
      unrecoverable,
      [],
    ]);
  });

  test("shows a reset's diff and commits, and knows that git cannot outlive its own folder", async () => {
    const reset = await preview(repo, "git reset --hard origin/main");
    expect([subjects(reset.dropped_commits), reset.files[0].diff]).toEqual([
      ["Unpushed"],
      expect.stringContaining("-2\n+1"),
    ]);
    expect((await preview(repo, "rm -rf .git src")).unrecoverable).toContain("src/kept.js");
  });

  test.each([
    ["Remove-Item -Force .\\src -Recurse", 5],
    ["gci src | ? Length -gt 1kb | rm -Force", undefined],
  ])("in PowerShell, counts `%s` as %s", async (command, count) => {
    const shown = await preview(repo, { tool: "PowerShell", args: { command } });
    expect([shown.kind, shown.lost_count]).toEqual(["loss", count]);
  });

  test.each(["rm -rf $TARGET", "find src -name '*.js' -delete", "find src -type f | xargs rm"])(
    "gives no count for `%s`",
    async (command) => {
      expect(await preview(repo, command)).toMatchObject({
        lost_count: undefined,
        missing: [expect.stringContaining("not shown")],
      });
    },
  );
});

test("the preview of an overwrite is the diff against what is there, unless that is secret", async () => {
  const repo = makeRepository({ "a.txt": "one\n", "b.txt": "two\n", ".env": "A=hunter\n" });
  symlinkSync(".env", join(repo.folder, "link"));
  const write = (file_path, content) => ({ tool: "Write", args: { file_path, content } });
  const edit = { tool: "Edit", args: { file_path: "a.txt", old_string: "one", new_string: "two" } };
  for (const call of [write("a.txt", "two\n"), edit, "cp b.txt a.txt", "cat > a.txt <<'EOF'\ntwo\nEOF"])
    expect((await preview(repo, call)).files).toMatchObject([
      { path: "a.txt", diff: "--- a/a.txt\n+++ b/a.txt\n@@ -1,1 +1,1 @@\n-one\n+two\n" },
    ]);
  for (const call of [write(".env", ""), write("link", ""), "cp .env a.txt"])
    expect((await preview(repo, call)).files.map(({ diff, diff_note }) => diff ?? diff_note)).toEqual([
      expect.stringContaining("may hold secrets"),
    ]);
  for (const call of [write("new.txt", ""), "echo x >> a.txt", { tool: "Read", args: { file_path: "a.txt" } }])
    expect(await preview(repo, call)).toBeUndefined();
});

test.each(PATCH_CALLS)("the preview of a patch shows what it would overwrite or lose (%#)", async (callOf) => {
  const repo = makeRepository({ "a.txt": "one\n", "b.txt": "two\n" });
  const shown = (...lines) => preview(repo, callOf(patchOf(...lines)));
  for (const lines of [
    ["*** Add File: a.txt", "+two"],
    ["*** Update File: a.txt", "@@", "-one", "+two"],
    ["*** Update File: b.txt", "*** Move to: a.txt"],
  ])
    expect((await shown(...lines)).files).toMatchObject([
      { path: "a.txt", diff: "--- a/a.txt\n+++ b/a.txt\n@@ -1,1 +1,1 @@\n-one\n+two\n" },
    ]);
  writeFileSync(join(repo.folder, "app.db"), "rows");
  expect(await shown("*** Delete File: app.db", "*** Delete File: a.txt")).toMatchObject({
    lost_count: 2,
    unrecoverable: ["app.db"],
  });
});
