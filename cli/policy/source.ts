// A CI job pushes one commit after another, and cannot commit the version that each push made. So the server keeps where
// a push came from, and the next push shows that it continues from there.

import { createHash } from "node:crypto";
import { realpathSync } from "node:fs";
import { basename, dirname } from "node:path";
import type { PolicyVersion, PushSource } from "@/lib/contract/policy-versions";
import { git } from "../git";

const gitBeside = (path: string, ...args: string[]) =>
  git("--literal-pathspecs", "-C", dirname(realpathSync(path)), ...args);

/** The file's path within its repository, if the latest commit holds it as it is. */
export function committedAs(path: string): string | undefined {
  const name = basename(realpathSync(path));
  const tracked = gitBeside(path, "ls-files", "--full-name", "--", name);
  return tracked && gitBeside(path, "diff", "--quiet", "HEAD", "--", name) !== undefined ? tracked : undefined;
}

export function sourceOf(path: string, basedOn: number): PushSource {
  const committed = committedAs(path);
  if (committed) return { file: committed, commit: gitBeside(path, "rev-parse", "HEAD"), based_on: basedOn };
  const full = realpathSync(path);
  const folder_digest = createHash("sha256").update(dirname(full)).digest("hex");
  return { file: basename(full), folder_digest, based_on: basedOn };
}

/** Whether the file has seen the current version: it names that version, or an earlier state of the file made it. */
export function hasSeen(path: string, source: PushSource, current: PolicyVersion): boolean {
  const { version, origin, made_by_you } = current;
  if (source.based_on === version) return true;
  if (origin.type !== "pushed" || origin.file !== source.file || origin.folder_digest !== source.folder_digest)
    return false;
  if (origin.commit) {
    if (gitBeside(path, "merge-base", "--is-ancestor", origin.commit, "HEAD") !== undefined) return true;
    // Only a shallow clone may lack a commit that came before its own.
    if (gitBeside(path, "rev-parse", "--is-shallow-repository") !== "true") return false;
  }
  return made_by_you && origin.based_on <= source.based_on && source.based_on < version;
}
