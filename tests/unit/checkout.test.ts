import { execFileSync } from "node:child_process";
import { mkdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { findCheckout } from "@/cli/hook/checkout";
import { makeRepository } from "../support/repository";

function setUp() {
  const repo = makeRepository({ "web/a.txt": "one\n" });
  const linked = join(repo.home, "shop-fix");
  repo.git("worktree", "add", "-q", linked);
  const find = (start = repo.folder) => findCheckout(start, repo.home);
  return { ...repo, linked, find, gitFolder: join(repo.folder, ".git") };
}

test("from any folder of any worktree, it finds what git lists", () => {
  const t = setUp();
  t.git("worktree", "add", "-q", "--detach", ".worktrees/with space");
  const listed = [...t.git("worktree", "list", "--porcelain").matchAll(/^worktree (.*)/gm)].map(([, path]) => path);
  expect(listed).toHaveLength(3);
  for (const root of listed) {
    const found = t.find(join(root, "web"));
    expect({ ...found, worktrees: found.worktrees.toSorted() }).toEqual({
      git_dir: t.gitFolder,
      root,
      worktrees: listed.toSorted(),
    });
  }
});

test("a listed folder counts only while its own .git points back", () => {
  const [t, other] = [setUp(), setUp()];
  const list = (name, folder) => t.write({ [`.git/worktrees/${name}/gitdir`]: `${folder}/.git\n` });
  list("repository", other.folder);
  list("worktree", other.linked);
  symlinkSync(join(other.gitFolder, "worktrees/shop-fix"), join(t.gitFolder, "worktrees/link"));
  mkdirSync(join(t.gitFolder, "worktrees/pipe"));
  execFileSync("mkfifo", [join(t.gitFolder, "worktrees/pipe/gitdir")]);
  expect(t.find().worktrees).toEqual([t.folder, t.linked]);
  rmSync(t.linked, { recursive: true });
  mkdirSync(t.linked);
  expect(t.find().worktrees).toEqual([t.folder]);
});

test("a .git file that its repository does not know of leads nowhere", () => {
  const [t, other] = [setUp(), setUp()];
  for (const target of [other.gitFolder, join(other.gitFolder, "worktrees/shop-fix"), "/nowhere"]) {
    writeFileSync(join(t.linked, ".git"), `gitdir: ${target}\n`);
    expect(t.find(t.linked)).toBeUndefined();
  }
});

test("a repository at home is none, but its worktree is", () => {
  const t = setUp();
  expect(findCheckout(join(t.folder, "web"), t.folder)).toBeUndefined();
  expect(findCheckout(t.linked, t.folder).worktrees).toEqual([t.linked]);
});

test("a submodule, a bare repository's worktree and a linked folder are found", () => {
  const t = setUp();
  t.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", t.remote, "part");
  expect(t.find(join(t.folder, "part/web")).worktrees).toEqual([join(t.folder, "part")]);
  const ofBare = join(t.home, "of-bare");
  t.git("-C", t.remote, "worktree", "add", "-q", ofBare);
  expect(t.find(ofBare)).toEqual({ git_dir: t.remote, root: ofBare, worktrees: [ofBare] });
  symlinkSync(t.folder, join(t.home, "link"));
  expect(t.find(join(t.home, "link/web")).root).toBe(join(t.home, "link"));
  symlinkSync(join(t.folder, "web"), join(t.home, "web"));
  expect(t.find(join(t.home, "web"))).toBeUndefined();
});
