import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { readChecks } from "@/lib/rules/evidence/checks";
import { TERMINAL_ESCAPE } from "@/lib/text/plain";
import { ran } from "../support/ran-calls";

const workspace = "/testbed";

const calls = readFileSync(join(process.env.SAMPLES_DIR, "swe-bench-runs.jsonl"), "utf8")
  .trim()
  .split("\n")
  .flatMap((line) => JSON.parse(line).calls)
  .map((call) => {
    const read = (command, success) =>
      readChecks(ran(call.tool, { command }, { workspace, success, output: call.output }), workspace);
    const { command } = call.args;
    return { ...call, command, checks: read(command, call.ok), piped: () => read(`${command} 2>&1 | tail -50`, true) };
  });

const commandsOf = (some) => some.map(({ command }) => command);

test("at least 90% of the calls that run a test suite are seen as checks", () => {
  const suites = calls.filter(({ suite }) => suite);
  const seen = suites.filter(({ checks }) => checks.some(({ kind }) => kind === "test"));
  expect(suites.length).toBeGreaterThan(200);
  expect(seen.length / suites.length).toBeGreaterThanOrEqual(0.9);
});

test("no call that only reads, searches or writes a test file is a check", () => {
  const handlesFiles = /^(cat|grep|sed|find|ls|head|tail|nl|rm|cp|mv|echo|git|touch|mkdir|cd|wc|xargs)\b/;
  const onlyFiles = calls.filter(({ command }) => {
    const withoutDocuments = command.replace(/<< ?['"]?(\w+)['"]?(.*)\n[\s\S]*?\n\1$/gm, "$2");
    const commands = withoutDocuments.split(/&&|\n|;| \| /).map((each) => each.trim());
    return command.includes("test") && commands.filter(Boolean).every((each) => handlesFiles.test(each));
  });
  expect(onlyFiles.length).toBeGreaterThan(200);
  expect(commandsOf(onlyFiles.filter(({ checks }) => checks.length > 0))).toEqual([]);
});

test("no failing summary is read as a pass, even if a pipe hides the exit code", () => {
  const failure = /^FAILED \(|^=.*\b[1-9]\d* (failed|errors?)\b.* in |DO \*NOT\* COMMIT/m;
  const failing = calls.filter(({ suite, output }) => suite && failure.test(output.replace(TERMINAL_ESCAPE, "")));
  expect(failing.length).toBeGreaterThan(40);
  const misread = failing.filter(({ checks, piped }) =>
    [checks, piped()].some((each) => each.at(-1)?.result !== "failed"),
  );
  expect(commandsOf(misread)).toEqual([]);
});
