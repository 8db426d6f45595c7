import { createHash } from "node:crypto";
import { accessSync, constants, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { type OfflineFolder, save } from "./folder";

const GOOD_FOR_MS = 3_600_000;
const NOTES_KEPT_MS = 30 * 24 * 3_600_000;

type Policy = { stamp: string; terms: unknown };

/** It fits no other server, key or content. */
const sealOf = ({ owner }: OfflineFolder, { stamp, terms }: Policy) =>
  createHash("sha256")
    .update(JSON.stringify([owner, stamp, terms]))
    .digest("hex");

export function keepPolicy(folder: OfflineFolder, policy: Policy): void {
  save(folder.at("policy.json"), { ...policy, seal: sealOf(folder, policy) });
  // The home folder may itself be a repository.
  writeFileSync(join(dirname(folder.path), ".gitignore"), "*\n");
}

/** Removes the notes of runs that were last heard of long ago. */
export function sweepNotes(folder: OfflineFolder): void {
  for (const run of readdirSync(folder.at("runs")).map((name) => join(folder.at("runs"), name)))
    if ((statSync(run, { throwIfNoEntry: false })?.mtimeMs ?? Date.now()) < Date.now() - NOTES_KEPT_MS)
      rmSync(run, { recursive: true, force: true });
}

function sealedPolicy(folder: OfflineFolder): Policy | undefined {
  try {
    const kept = JSON.parse(readFileSync(folder.at("policy.json"), "utf8"));
    return kept.seal === sealOf(folder, kept) ? kept : undefined;
  } catch {
    return undefined;
  }
}

/** The terms as the server sent them. It throws unless they are this key's own, whole, and fresh. */
export function keptTerms(folder: OfflineFolder): unknown {
  // A policy in a folder that cannot be changed may be one that the hook failed to void.
  accessSync(folder.path, constants.W_OK);
  const [policy, confirmed] = [sealedPolicy(folder), folder.confirmation()];
  if (!policy || policy.stamp !== confirmed?.stamp || typeof confirmed.at !== "number") {
    // The next reply then has it fetched again.
    folder.voidPolicy();
    throw new Error("The policy kept on this machine is damaged, or is not this key's.");
  }
  if (confirmed.at > Date.now()) throw new Error("The policy kept on this machine is dated in the future.");
  if (confirmed.at < Date.now() - GOOD_FOR_MS) throw new Error("The policy kept on this machine is over an hour old.");
  return policy.terms;
}
