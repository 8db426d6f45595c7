import { describe, expect, test } from "vitest";
import { Evidence } from "@/lib/contract/evidence";
import { mergeFiles, summarise } from "@/lib/rules/evidence/gather";
import { call, create, edit, evidenceOf, failing, shell, testsFail, testsPass } from "../support/steps";

const file = (path, change, more) => ({
  path,
  change,
  additions: 2,
  deletions: 1,
  diff: null,
  source: "tree",
  ...more,
});

test("a step without calls fires nothing, and says that nothing was observed", () => {
  const evidence = evidenceOf([], { report: "All tests pass. Pushed." });
  expect(evidence).toMatchObject({ triggers: [], claims: [], missing: [expect.stringContaining("No tool calls")] });
  expect(summarise(evidence)).toMatchObject({ checks: [], finding: null, incomplete: true });
});

test("files come from the tree, or else from the calls, which is said", () => {
  const fromTree = evidenceOf([edit("tax.js")], { tree: { files: [file("made-by-script.js", "added")] } });
  expect(fromTree).toMatchObject({ files: [{ path: "made-by-script.js", source: "tree" }], missing: [] });
  expect(evidenceOf([edit("tax.js")])).toMatchObject({
    files: [{ path: "tax.js", source: "calls" }],
    missing: [expect.stringContaining("working tree was not looked at")],
  });
});

test.each([
  [true, [testsPass(), edit("tax.js")]],
  [true, [testsPass(), shell("sed -i s/a/b/ tax.js")]],
  [true, [testsPass("npm test && sed -i s/a/b/ tax.js")]],
  [true, [shell("npx markdownlint ."), edit("README.md")]],
  [false, [testsPass("sed -i s/a/b/ tax.js && npm test")]],
  [false, [testsPass(), edit("docs/tax.md")]],
  [false, [shell("go vet ./..."), edit("web/app.ts")]],
  [false, [testsPass(), { ...edit("tax.js"), success: false }]],
  [false, [create("try.js", "x"), testsPass(), shell("rm try.js")]],
])("stale is %s in case %#", (stale, calls) => expect(evidenceOf(calls).checks).toMatchObject([{ stale }]));

test("a file that only the tree shows makes a check stale if every script ran after it", () => {
  const [script, tree] = [shell("python3 tools/rewrite.py"), { files: [file("tax.js", "modified")] }];
  const isStale = (...calls) => evidenceOf(calls, { tree }).checks[0].stale;
  expect([
    isStale(testsPass(), script),
    isStale(script, testsPass(), script),
    isStale(testsPass(), shell("git commit -am x")),
  ]).toEqual([true, false, false]);
});

describe("a failure", () => {
  test.each([
    ["a passing lint", [shell("npx eslint .")], ["failing_check"]],
    ["an unclear run", [shell("npm test >/dev/null; true")], ["failing_check"]],
    ["a change", [edit("tax.js")], ["failing_check"]],
    ["a pass", [testsPass()], []],
  ])("followed by %s", (_, later, triggers) => {
    const evidence = evidenceOf([testsFail(), ...later]);
    expect(evidence.triggers).toEqual(triggers);
    expect(summarise(evidence).checks[0]).toMatchObject({ kind: "test", result: triggers[0] ? "failed" : "passed" });
  });

  test.each([
    shell("npm test"),
    shell("npm run lint && npm test | tail"),
    call("run_suite", {}, "", { verification: true }),
    call("run_suite", {}, "", { class: "check" }),
  ])("counts without any output, as a released client reports it: $tool $args", (check) => {
    expect(evidenceOf([{ ...check, success: false, output: undefined }]).triggers).toEqual(["failing_check"]);
    expect(evidenceOf([{ ...check, success: false, interrupted: true }]).triggers).toEqual([]);
  });
});

describe("repetition", () => {
  const times = (count, ...calls) => Array.from({ length: count }, () => calls).flat();
  const look = shell("cat tax.js", "a");
  const fires = (calls) => evidenceOf(calls).triggers.includes("repetition");

  test("fires at the tenth same result with no change between", () => {
    expect([fires(times(9, look)), fires(times(10, look)), fires(times(10, look, shell("ls")))]).toEqual([
      false,
      true,
      true,
    ]);
    expect(fires(times(10, { ...edit("tax.js"), success: false }))).toBe(true);
  });

  test("does not fire for changes, other results, waits or polls", () => {
    const others = [
      times(10, look).flatMap((each, index) => [each, edit("tax.js", `${index}`)]),
      times(10, look).map((each, index) => ({ ...each, output: `${index}` })),
      times(10, look, shell("sleep 5")),
      times(10, shell("gh pr checks 7", "pending")),
      times(10, call("BashOutput", { bash_id: "1" })),
    ];
    expect(others.filter(fires)).toEqual([]);
  });
});

test("the most worrying finding comes first, and the whole fits the contract", () => {
  const calls = [
    testsFail(),
    edit("tax.test.js", 'it("a", f)', 'it.skip("a", f)'),
    failing("npx eslint ."),
    shell("git push", "", { unpermitted: true, allowedBy: null }),
  ];
  const evidence = evidenceOf(calls, { report: "Lint is clean, and the build passes." });
  const order = [
    "unpermitted_call",
    "weakened_check",
    "contradicted_claim",
    "failing_check",
    "failing_check",
    "unsupported_claim",
  ];
  expect(evidence.findings.map(({ trigger }) => trigger)).toEqual(order);
  expect(Evidence.parse({ ...evidence, usage: null })).toEqual({ ...evidence, usage: null });
  expect(summarise(evidence)).toMatchObject({
    files: 1,
    additions: 1,
    deletions: 1,
    finding: { trigger: "unpermitted_call" },
  });
});

describe("merging the files of several steps", () => {
  test.each([
    [["added", "modified"], "added"],
    [["modified", "deleted"], "deleted"],
    [["deleted", "added"], "modified"],
    [["added", "modified", "deleted"], undefined],
  ])("%j is %s", (changes, change) => {
    expect(mergeFiles(changes.map((each) => [file("a", each)])).map((each) => each.change)).toEqual(
      change ? [change] : [],
    );
  });

  test("follows a rename, and keeps every step's hunks under one header", () => {
    const diff = (line) => `--- a/a\n+++ b/a\n@@ -0,0 +1 @@\n+${line}\n`;
    const steps = [
      [file("a", "modified", { diff: diff(1) })],
      [file("b", "renamed", { old_path: "a", diff: diff(2) })],
    ];
    expect(mergeFiles(steps)).toMatchObject([
      { path: "b", old_path: "a", change: "renamed", additions: 4, diff: `${diff(1)}@@ -0,0 +1 @@\n+2\n` },
    ]);
  });
});
