import { classCall } from "@/lib/rules/calls/class-call";
import { summariseCall } from "@/lib/rules/calls/summary";
import { gatherEvidence } from "@/lib/rules/evidence/gather";

// Composed steps for the rules of evidence. No command here is ever run.

const workspace = "/home/dev/shop";

export const call = (tool, args, output = "", more = {}) => ({ tool, args, output, success: true, ...more });
export const shell = (command, output = "", more = {}) => call("Bash", { command }, output, more);
export const failing = (command, output = "") => shell(command, `Exit code 1\n${output}`, { success: false });
export const edit = (path, old_string = "a", new_string = "b") =>
  call("Edit", { file_path: `${workspace}/${path}`, old_string, new_string }, "The file has been updated.");
export const create = (path, content) =>
  call("Write", { file_path: `${workspace}/${path}`, content }, `File created successfully at: ${workspace}/${path}`);

export const testsPass = (command = "npm test") => shell(command, "Tests:       14 passed, 14 total");
export const testsFail = (name = "rounds half up", command = "npm test") =>
  failing(command, `  ● ${name}\nTests:       1 failed, 13 passed, 14 total`);

export function stepOf(calls, more = {}) {
  const recorded = calls.map((each, index) => ({
    id: `c${index}`,
    summary: summariseCall(each, workspace),
    class: each.class ?? classCall(each, { workspace }).class,
    interrupted: false,
    sameness: JSON.stringify([each.tool, each.args, each.output]),
    allowedBy: "A rule",
    unpermitted: false,
    ...each,
  }));
  return { workspace, calls: recorded, ...more };
}

export const evidenceOf = (calls, more) => gatherEvidence(stepOf(calls, more));
