// A CI job pushes one commit after another, and cannot commit the version that each push made. So the server keeps where
// a push came from, and the next push shows that it continues from there.

import { realpathSync } from "node:fs";
import { basename, dirname } from "node:path";
import type { PolicyVersion, PushSource } from "@/lib/contract/policy-versions";
import { git } from "../git";

const gitBeside = (path: string, ...args: string[]) =>
  git("--literal-pathspecs", "-C", dirname(realpathSync(path)), ...args);

export function sourceOf(path: string, basedOn: number): PushSource {
  const full = realpathSync(path);
  const tracked = gitBeside(path, "ls-files", "--full-name", "--", basename(full));
  const isCommitted = tracked && gitBeside(path, "diff", "--quiet", "HEAD", "--", basename(full)) !== undefined;
  if (!isCommitted) return { file: full, based_on: basedOn };
  return { file: tracked, commit: gitBeside(path, "rev-parse", "HEAD"), based_on: basedOn };
}

/** Whether the file has seen the current version: it names that version, or an earlier state of the file made it. */
export function hasSeen(path: string, source: PushSource, current: PolicyVersion): boolean {
  const { version, origin, made_by_you } = current;
  if (source.based_on === version) return true;
  if (origin.type !== "pushed" || origin.file !== source.file) return false;
  if (origin.commit) {
    if (gitBeside(path, "merge-base", "--is-ancestor", origin.commit, "HEAD") !== undefined) return true;
    // Only a shallow clone may lack a commit that came before its own.
    if (gitBeside(path, "rev-parse", "--is-shallow-repository") !== "true") return false;
  }
  return made_by_you && origin.based_on <= source.based_on && source.based_on < version;
}
