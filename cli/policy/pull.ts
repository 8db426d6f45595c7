import { statSync } from "node:fs";
import type { Policy } from "@/lib/contract/policy";
import type { PastPolicy } from "@/lib/contract/policy-versions";
import type { PolicyFile } from "@/lib/formats/policy-file/read";
import { writePolicyFile } from "@/lib/formats/policy-file/write";
import { DEFAULT_POLICY } from "@/lib/rules/policy/whole-policy";
import { describeChanges } from "@/lib/wording/policy-changes";
import type { ClientOptions } from "../connection";
import { printJson, say } from "../output";
import { asList, connectToPolicy, loadPolicyFile, policyIn, savePolicyFile } from "./file";
import { committedAs } from "./source";

type Server = ReturnType<typeof connectToPolicy>;

/** Compares the file with the version that it names, or with a new project's policy if the server does not have that. */
async function requireUnedited(path: string, file: PolicyFile, { api, route }: Server): Promise<void> {
  const held = policyIn(file);
  const named = await api<PastPolicy>("GET", `${route}/versions/${held.version}`).catch((error) => {
    if (error.details?.status !== 404) throw error;
  });
  const edits = describeChanges(named?.policy ?? { ...DEFAULT_POLICY, version: 0 }, held);
  if (edits.length === 0) return;
  throw new Error(
    [
      `Nothing was pulled, because ${path} has edits that are neither pushed nor committed.`,
      asList(edits),
      "Push or commit them first, or overwrite them with --force.",
    ].join("\n"),
  );
}

export async function pull(given: string | undefined, options: ClientOptions & { force?: boolean }): Promise<void> {
  const path = given === "-" ? undefined : given;
  const file = path && statSync(path, { throwIfNoEntry: false })?.size ? await loadPolicyFile(path) : undefined;
  const server = connectToPolicy(options, file);
  const { project, api, route } = server;
  const policy = await api<Policy>("GET", route);
  const changes = file ? describeChanges(policyIn(file), policy) : [];
  if (path && file && changes.length > 0 && !options.force && !committedAs(path))
    await requireUnedited(path, file, server);
  if (options.json) printJson(policy);
  if (!path) {
    if (!options.json) process.stdout.write(writePolicyFile(policy, project));
    return;
  }
  savePolicyFile(path, file?.text, policy, project);
  if (changes.length > 0) say(asList(changes));
  say(`${path} now holds version ${policy.version} of the policy of ${project}.`);
}
