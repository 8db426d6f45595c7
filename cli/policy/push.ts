import type { Page } from "@/lib/contract/fields";
import type { Policy, PolicyPreview } from "@/lib/contract/policy";
import type { PolicyVersion } from "@/lib/contract/policy-versions";
import { plural } from "@/lib/text/plain";
import { describeChanges } from "@/lib/wording/policy-changes";
import type { ClientOptions } from "../connection";
import { messageOf, print, printJson, say, UsageError } from "../output";
import { asList, connectToPolicy, loadPolicyFile, policyIn, savePolicyFile } from "./file";
import { hasSeen, sourceOf } from "./source";
import { failuresIn, warningLines } from "./test";

type Options = ClientOptions & { dryRun?: boolean; force?: boolean };

function unseenChanges(path: string, basedOn: number, versions: PolicyVersion[]): Error {
  const unseen = versions.filter(({ version }, index) => index === 0 || version > basedOn);
  return new Error(
    [
      `Nothing was pushed, because the policy has changes that ${path} has not seen.`,
      ...unseen.map(({ version, made_by, made_at, changes }) =>
        `Version ${version}, by ${made_by ?? "Holdpoint"} at ${made_at}\n${asList(changes)}`.trim(),
      ),
      `Commit your edits, run "holdpoint policy pull ${path}", and apply them again. Or overwrite those changes with --force.`,
    ].join("\n"),
  );
}

/** A file that cannot be written is no failure, since the next push of it continues from this one. */
function noteVersion(path: string, text: string, policy: Policy, project: string): void {
  try {
    savePolicyFile(path, text, policy, project);
  } catch (error) {
    say(`The new version could not be noted in ${path}: ${messageOf(error)}`);
  }
}

export async function push(path: string, options: Options): Promise<void> {
  if (path === "-") throw new UsageError("Name a file. A push cannot come from stdin.");
  const report = options.json ? say : print;
  const file = await loadPolicyFile(path);
  const failures = failuresIn(file);
  if (failures.length > 0)
    throw new Error(
      [`Nothing was pushed, because ${plural(failures.length, "example")} failed.`, ...failures].join("\n"),
    );

  const { project, api, route } = connectToPolicy(options, file);
  const isOwnProject = (file.project ?? project) === project;
  const wanted = policyIn(file);
  const current = await api<Policy>("GET", route);

  function finish(policy: Policy, outcome: string): void {
    warningLines(file, policy.warnings).forEach(say);
    if (options.json) printJson(policy);
    report(outcome);
    if (isOwnProject && !options.dryRun && file.policy.version !== policy.version)
      noteVersion(path, file.text, policy, project);
  }

  const changes = describeChanges(current, wanted);
  if (changes.length === 0) return finish(current, `Version ${current.version} of ${project} already matches ${path}.`);

  // Another project's version says nothing of this one's.
  const source = sourceOf(path, isOwnProject ? wanted.version : 0);
  const { items: versions } = await api<Page<PolicyVersion>>("GET", `${route}/versions`).catch((error) => {
    throw error.details?.status === 404
      ? new Error("This server keeps no versions of a policy. Upgrade it to push.")
      : error;
  });
  if (!options.force && !(versions[0] && hasSeen(path, source, versions[0])))
    throw unseenChanges(path, source.based_on, versions);

  report(asList(changes));
  const { calls, changed, warnings } = await api<PolicyPreview>("POST", `${route}/preview`, wanted);
  if (calls > 0) report(`Of the last ${plural(calls, "tool call")}, ${changed || "none"} would have gone another way.`);
  if (options.dryRun) return finish({ ...wanted, warnings }, "This was a dry run, so nothing was pushed.");
  const saved = await api<Policy>("POST", `${route}/versions`, { policy: wanted, replaces: current.version, source });
  finish(saved, `Pushed ${path} as version ${saved.version} of ${project}.`);
}
