import { statSync } from "node:fs";
import type { Policy } from "@/lib/contract/policy";
import { writePolicyFile } from "@/lib/formats/policy-file/write";
import { describeChanges } from "@/lib/wording/policy-changes";
import type { ClientOptions } from "../connection";
import { printJson, say } from "../output";
import { asList, connectToPolicy, loadPolicyFile, policyIn, savePolicyFile } from "./file";

export async function pull(given: string | undefined, options: ClientOptions): Promise<void> {
  const path = given === "-" ? undefined : given;
  const file = path && statSync(path, { throwIfNoEntry: false })?.size ? await loadPolicyFile(path) : undefined;
  const { project, api, route } = connectToPolicy(options, file);
  const policy = await api<Policy>("GET", route);
  if (options.json) printJson(policy);
  if (!path) {
    if (!options.json) process.stdout.write(writePolicyFile(policy, project));
    return;
  }
  savePolicyFile(path, file?.text, policy, project);
  const changes = file ? describeChanges(policyIn(file), policy) : [];
  if (changes.length > 0) say(asList(changes));
  say(`${path} now holds version ${policy.version} of the policy of ${project}.`);
}
