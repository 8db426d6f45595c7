import { execFileSync } from "node:child_process";
import { mkdirSync, realpathSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { tempFolder } from "./storage";

/** A real repository with one commit on `main`, which a bare remote beside it also has. */
export function makeRepository(files = { "a.txt": "one\n" }, initFlags = []) {
  const home = realpathSync(tempFolder());
  const [folder, remote] = [join(home, "shop"), join(home, "shop.git")];
  const person = { NAME: "Dev", EMAIL: "dev@example.test" };
  const env = { PATH: process.env.PATH, HOME: home, GIT_CONFIG_NOSYSTEM: "1" };
  for (const role of ["AUTHOR", "COMMITTER"])
    for (const [field, value] of Object.entries(person)) env[`GIT_${role}_${field}`] = value;
  const git = (...args) => execFileSync("git", args, { cwd: folder, env, encoding: "utf8", stdio: "pipe" }).trim();
  function write(contents) {
    for (const [path, content] of Object.entries(contents)) {
      mkdirSync(dirname(join(folder, path)), { recursive: true });
      writeFileSync(join(folder, path), content);
    }
  }
  function commit(subject, contents = {}) {
    write(contents);
    git("add", "-A");
    git("commit", "-q", "--allow-empty", "-m", subject);
    return git("rev-parse", "HEAD");
  }
  mkdirSync(folder);
  git("init", "-q", "-b", "main", ...initFlags);
  git("init", "-q", "--bare", "-b", "main", ...initFlags, remote);
  // After a large commit, git would go on packing in the background.
  git("config", "gc.auto", "0");
  commit("Start", files);
  git("remote", "add", "origin", remote);
  git("push", "-q", "-u", "origin", "main");
  return { home, folder, remote, env, git, write, commit };
}
