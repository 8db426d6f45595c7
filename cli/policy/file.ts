import { readFileSync } from "node:fs";
import type { Policy } from "@/lib/contract/policy";
import { DEFAULT_PROJECT } from "@/lib/contract/projects";
import { type PolicyFile, readPolicyFile } from "@/lib/formats/policy-file/read";
import { updatePolicyFile, writePolicyFile } from "@/lib/formats/policy-file/write";
import { wholePolicy } from "@/lib/rules/policy/whole-policy";
import { type ClientOptions, connect } from "../connection";
import { readInput, writeAtomically } from "../files";

export async function loadPolicyFile(path: string): Promise<PolicyFile & { text: string }> {
  const text = await readInput(path);
  return { ...readPolicyFile(text, path), text };
}

/** `text` is what the file holds now, if it exists. Its line ends stay, so that git shows only what changed. */
export function savePolicyFile(path: string, text: string | undefined, policy: Policy, project: string): void {
  const before = text ?? (/\.json$/i.test(path) ? '{"rules": []}' : undefined);
  const next =
    before === undefined ? writePolicyFile(policy, project) : updatePolicyFile(before, path, policy, project);
  if (next === text) return;
  writeAtomically(path, text && readFileSync(path).includes("\r\n") ? next.replaceAll("\n", "\r\n") : next);
}

/** What the project's policy would be after a push. */
export const policyIn = ({ policy }: PolicyFile): Policy => ({ ...wholePolicy(policy), version: policy.version ?? 0 });

/** The project that the command names, or else the file's. */
export function connectToPolicy(options: ClientOptions, file: PolicyFile | undefined) {
  const project = options.project ?? file?.project ?? DEFAULT_PROJECT;
  const api = connect(["token", "secret"], { project });
  return { project, api, route: `/projects/${encodeURIComponent(project)}/policy` };
}

export const asList = (sentences: string[]): string => sentences.map((sentence) => `  ${sentence}`).join("\n");
