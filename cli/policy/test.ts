import type { Policy } from "@/lib/contract/policy";
import type { PolicyFile } from "@/lib/formats/policy-file/read";
import { checkExample } from "@/lib/rules/policy/examples";
import { warningsFor } from "@/lib/rules/policy/warnings";
import { plural } from "@/lib/text/plain";
import { print, printJson, say } from "../output";
import { loadPolicyFile, policyIn } from "./file";

/** A line for each example that fails. */
export function failuresIn(file: PolicyFile): string[] {
  const policy = policyIn(file);
  return file.examples.flatMap((example, index) => {
    const failure = checkExample(policy, example);
    if (!failure) return [];
    const place = file.placeOf(["examples", index, ...failure.path]);
    const rule = failure.rule === undefined ? "" : ` (rule at ${file.placeOf(["rules", failure.rule])})`;
    return `${place}: ${example.name ? `${example.name}: ` : ""}${failure.message}${rule}`;
  });
}

export const warningLines = (file: PolicyFile, warnings: Policy["warnings"] = []): string[] =>
  warnings.map(
    ({ rule, field, message }) =>
      `${file.placeOf(rule === null ? [field] : ["rules", rule, field])}: warning: ${message}`,
  );

export async function test(path: string, options: { json?: boolean }): Promise<void> {
  const file = await loadPolicyFile(path);
  const failures = failuresIn(file);
  const warnings = warningLines(file, warningsFor(file.policy.rules));
  const examples = file.examples.length;
  if (failures.length > 0) process.exitCode = 1;
  if (options.json) return printJson({ examples, failures, warnings });
  warnings.forEach(say);
  failures.forEach(print);
  if (examples === 0) print(`${path} is a valid policy, but it has no examples.`);
  else if (failures.length === 0) print(`${plural(examples, "example")} passed.`);
  else print(`${failures.length} of ${plural(examples, "example")} failed.`);
}
