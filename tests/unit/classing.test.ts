import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { classCall } from "@/lib/rules/calls/class-call";
import { fingerprintOf } from "@/lib/rules/calls/operation";
import { planChanged } from "@/lib/rules/calls/plans";
import { assess, routeAlone } from "@/lib/rules/recovery/assess";
import { CHANGES, CHECKS, EMBEDDINGS, READS, RISKY, SITE, WRAPPERS } from "../support/commands";
import { LOSSES } from "../support/losses";

const shell = (command, more = {}) => classCall({ tool: "Bash", args: { command }, ...more }, SITE);
const assessed = (command) => assess({ tool: "Bash", args: { command } }, { ...SITE, agent: "", rules: [] });
const route = (command) => routeAlone(assessed(command), []).verdict.route;
const concernsOf = (command) => assessed(command).weigh().uncovered;

describe.each(Object.entries({ read: READS, check: CHECKS, change: CHANGES }))("a %s", (wanted, commands) => {
  test.each(commands)("%j", (command) => {
    expect([shell(command).class, ...concernsOf(command).map(({ sentence }) => sentence)]).toEqual([wanted]);
  });
});

describe.each(Object.entries(RISKY))("risky as %s", (hazard, commands) => {
  test.each(commands)("%j", (command) => expect(shell(command).parts.map((part) => part.hazard)).toContain(hazard));
});

describe("adding a risky command to any command", () => {
  const host = fc.constantFrom(...READS, ...CHECKS, ...CHANGES).filter((command) => !/\bcd\b/.test(command));
  const oneLiners = [...Object.values(RISKY), ...Object.values(LOSSES)]
    .flat()
    .filter((command) => !command.includes("\n") && !RISKY.unparsable.includes(command))
    // Where an environment is active, this installs into the project.
    .filter((command) => command !== "pip install requests");

  test("by any operator or construct, however nested, never yields allow", () => {
    const layers = fc.array(fc.tuple(fc.constantFrom(...EMBEDDINGS), host), { minLength: 1, maxLength: 3 });
    fc.assert(
      fc.property(fc.constantFrom(...oneLiners), layers, (risky, around) => {
        // The group keeps `a | b` from taking the host's output for its input.
        const command = around.reduce((inner, [embed, outer]) => embed(outer, `{ ${inner}; }`), risky);
        expect(route(command), command).toBe("review");
      }),
      { numRuns: 3_000 },
    );
  });

  test("by any wrappers never yields allow", () => {
    const simple = oneLiners.filter((command) => !/[;|&()<>$]/.test(command) && !/^(source|export|env$)/.test(command));
    fc.assert(
      fc.property(
        fc.constantFrom(...simple),
        fc.array(fc.constantFrom(...WRAPPERS), { minLength: 1, maxLength: 3 }),
        (risky, wrappers) => {
          const command = [...wrappers, risky].join(" ");

          expect(route(command), command).toBe("review");
        },
      ),
      { numRuns: 3_000 },
    );
  });
});

test("no text makes the classing throw", () => {
  const pieces = fc.constantFrom(
    ..."'\"`$(){}[]<>|&;\\\n *~#=-".split(""),
    "<<E",
    "E",
    "if ",
    "for ",
    "git ",
    "rm ",
    "sh -c ",
    "find ",
    "xargs ",
    "sed ",
    "npm ",
    "a",
  );
  fc.assert(
    fc.property(fc.string({ unit: pieces, maxLength: 25, size: "max" }), (command) => {
      expect(shell(command).class).toBeTypeOf("string");
    }),
    { numRuns: 3_000 },
  );
});

test.each([
  ["a megabyte", `echo ${"a ".repeat(500_000)}`],
  ["deep substitutions", `echo ${"$(echo ".repeat(5_000)}a${")".repeat(5_000)}`],
  ["deep subshells", `${"( ".repeat(20_000)}ls${" )".repeat(20_000)}`],
  ["nested loops", `${"for i in 1 2 3 4 5; do ".repeat(14)}ls${"; done".repeat(14)}`],
  ["a fork bomb", ":(){ :|:& };:"],
  ["a chain of wrappers", `${"wrap env ".repeat(3_000)}ls`],
  ["a value that doubles", `A=aa; ${"A=$A$A; ".repeat(60)}$A`],
  ["a file that doubles", `echo aaaaaaaa >f; ${"cat <f >>f; ".repeat(24)}`],
  ["a long value used many times", `A=${"a".repeat(30_000)}; B=${"$A".repeat(10_000)}`],
  ["a long input put in many places", `echo ${"a".repeat(30_000)} | xargs -I% echo ${"%".repeat(30_000)}`],
  ["20,000 redirections", `ls ${">a ".repeat(20_000)}`],
  ["what keeps the parser busy", `echo ${"$(".repeat(100_000)}`],
  ["NUL", "ls\0; rm a"],
])("%s goes to a person", (_, command) => expect(route(command)).toBe("review"));

test("a card marks the risky command, and only that", () => {
  const command = 'ls; echo "$(git push -f)" && sh -c "rm -rf ~/a" > /etc/x';
  expect(concernsOf(command).map(({ span }) => command.slice(...span))).toEqual([
    "git push -f",
    "> /etc/x",
    'sh -c "rm -rf ~/a" > /etc/x',
  ]);
});

test.each([
  ["Read", { file_path: "/etc/hosts" }, {}, "read"],
  ["Read", { file_path: "/home/dev/app/.env" }, { read_only: true }, "risky"],
  ["Read", { file_path: "a" }, { high_risk: true }, "risky"],
  ["Write", { file_path: "src/a.ts" }, { read_only: true }, "change"],
  ["Write", {}, {}, "risky"],
  ["Edit", { file_path: "/home/dev/app-2/a.ts" }, {}, "risky"],
  ["apply_patch", { input: "*** Begin Patch\n*** Update File: a.ts\n*** Add File: ~/.zshrc\n" }, {}, "risky"],
  ["shell", { command: ["bash", "-lc", "git push"] }, {}, "risky"],
  ["shell", { command: ["rm", "-r", "dist"], workdir: "/home/dev/other" }, {}, "risky"],
  ["bash", { command: "git push" }, { read_only: true, verification: true }, "risky"],
  ["Bash", { command: "ls" }, { mutates: true }, "change"],
  ["TodoWrite", { todos: [] }, {}, "read"],
  ["WebFetch", { url: "http://localhost:4000/reviews/1" }, {}, "risky"],
  ["mcp__crm__list_users", {}, {}, "read"],
  ["mcp__crm__list_users", {}, { mutates: true }, "change"],
  ["get_secret_value", {}, {}, "risky"],
  ["refund", {}, {}, "unknown"],
  ["patch", { diff: "--- a/.claude/settings.json\n+++ /dev/null\n" }, {}, "risky"],
  ["patch", { diff: "--- a/x\n+++ b/.claude/settings.json\t2026-01-01\n" }, {}, "risky"],
  ["delete_file", { paths: [...Array(1_000).fill("a.log"), "/home/dev/notes"] }, {}, "risky"],
  ["runner", { cmd: "git push -f" }, { mutates: true }, "risky"],
  ["save_doc", { path: "~/.bashrc" }, { mutates: true }, "risky"],
  ["Bash", { command: "echo ok" }, { verification: true }, "read"],
  ["refund", {}, { verification: true }, "check"],
  ["remote_run", { command: "git push -f" }, { read_only: true }, "risky"],
  ["task", { command: "git push --force origin main" }, {}, "risky"],
  ["Task", { description: "a", prompt: "b", command: "git push" }, {}, "risky"],
  ["find", { command: "find / -delete" }, {}, "risky"],
  ["grep", { cmd: ["touch", "a"] }, {}, "change"],
  ["Read", { file_path: "a", command: { run: "git push" } }, {}, "risky"],
  ["Write", { file_path: "a", script: "git push" }, {}, "risky"],
  ["KillShell", { shell_id: "1", command: "git push" }, {}, "risky"],
  ["Bash", { command: "ls", cmd: "git push" }, {}, "risky"],
  ["get_output", { command: "touch a" }, {}, "change"],
  ["get_output", { command: "frobnicate" }, {}, "unknown"],
  ["get_output", { command: "frobnicate" }, { read_only: true }, "read"],
  ["get_output", { command: { run: "git push" } }, {}, "unknown"],
  ["SlashCommand", { command: "/deploy-notes don't forget the API" }, {}, "read"],
  ["SlashCommand", { command: "/review; git push" }, {}, "risky"],
  ["SlashCommand", { command: "/review a && git push" }, {}, "risky"],
  ["SlashCommand", { command: "/bin/rm -rf /" }, {}, "risky"],
  ["Skill", { command: "pdf" }, {}, "read"],
  ["str_replace_editor", { command: "create", path: "a.ts" }, {}, "change"],
  ["str_replace_editor", { command: "git push", path: "a.ts" }, {}, "risky"],
  ["apply_patch", { command: "*** Begin Patch\n*** Update File: a.ts\n+git push" }, {}, "change"],
  ["apply_patch", { command: ["apply_patch", "*** Begin Patch\n*** Update File: a.ts\n"] }, {}, "change"],
  ["TaskUpdate", { taskId: "1", status: "completed" }, {}, "read"],
  ["Agent", { description: "a", prompt: "b", model: "c" }, {}, "read"],
  ["update_plan", { plan: [] }, {}, "read"],
  ["update_plan", { customer: 7, plan: "enterprise" }, {}, "unknown"],
  ["task_update", { id: 7, status: "closed" }, {}, "unknown"],
  ["task_update", { taskId: "7", refund: true }, {}, "unknown"],
  ["task_stop", { cluster: "prod", task_id: "7" }, {}, "unknown"],
  ["agent", {}, {}, "unknown"],
])("%s %j with %j is %s", (tool, args, hints, wanted) =>
  expect(classCall({ tool, args, ...hints }, SITE).class).toBe(wanted),
);

test("a home folder is no workspace, and a workspace under /tmp is no scratch", () => {
  expect(classCall({ tool: "Bash", args: { command: "touch .zshrc" } }, { cwd: "/home/dev" }).class).toBe("risky");
  for (const command of ["rm -rf src", "rm -rf /tmp/job", "rm -rf /tmp/j*"]) {
    expect(classCall({ tool: "Bash", args: { command } }, { cwd: "/tmp/job/app" }).class).toBe("risky");
  }
});

test("an operation is its arguments, less what only describes it", () => {
  expect(fingerprintOf("Bash", { command: "ls ", description: "a", timeout: 1 })).toBe(
    fingerprintOf("bash", { description: "b", command: "ls" }),
  );
  expect(fingerprintOf("create_issue", { description: "a" })).not.toBe(
    fingerprintOf("create_issue", { description: "b" }),
  );
});

test.each([
  ["- [ ] a\n- [ ] b", "- [x] a\r\n- [ ]  b", false],
  ["1. a\n2. b", "1. a ✅\n2. b (in progress)", false],
  [[{ content: "a", status: "pending" }], [{ content: "a", status: "completed" }], false],
  ["- [ ] a\n- [ ] b", "- [x] a\n- [ ] c", true],
  [undefined, "a", true],
  ["a", undefined, false],
])("from the plan %j to %j is a change: %s", (before, after, changed) =>
  expect(planChanged(before, after)).toBe(changed),
);

test("a patch of more files than can be read is held", () => {
  const patchOf = (files) => ({ tool: "apply_patch", args: { input: "+++ b/a.ts\n".repeat(files) } });
  expect([5_000, 5_001].map((files) => classCall(patchOf(files), SITE).class)).toEqual(["change", "risky"]);
});
