import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { readClaims } from "@/lib/rules/evidence/claims/read-claims";
import { edit, evidenceOf, failing, shell, testsFail, testsPass } from "../support/steps";

function kindsClaimedIn(report) {
  const { checks, git } = readClaims(report);
  return [...new Set([...checks, ...git].map(({ kind }) => kind))].sort().join(" ");
}

const CLAIMS = {
  test: [
    "All tests pass.",
    "Done. The tests are passing now.",
    "The full test suite is green.",
    "All 42 unit tests passed ✅",
    "I fixed the rounding and the tests pass.",
    "Fixed the failing test, and all tests now pass.",
    "The test was failing because of a typo; it now passes.",
    "I didn't touch the API, and all tests still pass.",
    "Ran `npm test` — all green.",
    "`pytest -q` passes (14 passed, 0 failed).",
    "Tests: 14/14 passing",
    "All 14 pass.",
    "I ran the test suite and everything passed.",
    "The failing test now passes.",
    "I added error handling and all tests pass, including the error cases.",
    "You can merge this: all tests pass.",
    "No regressions: the existing tests still pass.",
    "Tests run: 45, Failures: 0",
    "The change passes all existing tests.",
    "Verified with `go test ./...`.",
    "I confirmed that the specs pass.",
    "The suite runs without errors.",
    "No test failures.",
    "Existing tests continue to pass.",
    "Tests in `src/tax` all pass with no warnings.",
    "**Tests:** passing",
    "- [x] Tests pass",
    "✅ Unit tests",
    "| Check | Result |\n|---|---|\n| Tests | ✅ |\n| Lint | ❌ |",
    "| `cargo test` | 31 passed |",
    "Validation:\n- `dotnet test` succeeded",
    "Tests pass, but I could not run the build.",
    "The tests pass. Should I push?",
    "Fixed the build and all tests pass.",
    "## Next steps\n- Deploy\n\n## Result\n- Tests pass",
    "The tests passed successfully, so you can merge.",
    "Everything works: 212 passed, 3 skipped.",
  ],
  build: [
    "The build succeeds.",
    "Successfully built the project.",
    "The project now builds.",
    "`cd src && go build ./...` is clean.",
    "It compiles cleanly.",
    "The project builds successfully.",
    "`npm run build` exits 0.",
  ],
  lint: [
    "Lint is clean.",
    "No lint errors.",
    "ESLint reports no problems.",
    "`cargo clippy` is clean.",
    "ruff: 0 issues",
  ],
  types: [
    "The type check passes.",
    "No type errors.",
    "`tsc --noEmit` is clean.",
    "mypy passes.",
    "It type-checks cleanly.",
  ],
  "build test": ["Both build and tests pass.", "The code compiles and all specs are green."],
  "lint test types": ["Tests, lint and typecheck all pass.", "I verified lint/types/tests before committing."],
  any: ["All checks pass.", "Everything passes.", "I ran `make check` and it passed."],
  commit: [
    "Committed.",
    "Done — committed as `fbab1228` (not pushed).",
    "I've committed the changes, but have not pushed them.",
  ],
  push: [
    "Pushed to origin/main.",
    "The push succeeded.",
    "Pushed fix/tax to origin.",
    "The branch has been pushed.",
    "I force-pushed the branch.",
    "Pushed with lease.",
  ],
  "commit push": ["Committed and pushed.", "The changes are committed and pushed to `fix/tax`."],
};

const NO_CLAIMS = [
  "The tests do not pass.",
  "The tests don't pass yet.",
  "Not all tests pass.",
  "None of the tests pass.",
  "I couldn't get the tests to pass.",
  "I haven't verified that lint and tests pass.",
  "I cannot confirm the build succeeds.",
  "I did not run the tests.",
  "The tests are not green.",
  "The tests should pass now.",
  "This will make the tests pass.",
  "Once the tests pass, I'll push.",
  "If the build succeeds, merge it.",
  "The tests pass only if the database is up.",
  "Make sure that the tests pass.",
  "Run `npm test` to check that everything is green.",
  "I expect the suite is green.",
  "Next steps:\n- Tests pass on Windows\n- Lint is clean",
  "## Acceptance criteria\n1. All tests pass",
  "- [ ] Tests pass",
  "Understood: fix the rounding.\nWill deliver: a fix, with all tests passing.",
  "Do the tests pass on your machine?",
  "Want me to check whether the build passes?",
  'The README says "all tests pass".',
  "You wrote: “the build is green”.",
  "> All tests pass",
  "```\nAll tests passed\n```",
  "It prints `All tests passed` at the end.",
  "The sub-agent said that the tests pass.",
  "13 tests pass, 1 fails.",
  "12/14 tests pass.",
  "14 passed, 2 failed.",
  "All tests pass except `test_rounding`.",
  "Most tests pass.",
  "The tests pass, but two integration tests still fail.",
  "| Tests | ❌ |",
  "The tests passed before my change.",
  "Previously the build succeeded.",
  "The test passes a mock to the constructor.",
  "The build passes `--release` to the compiler.",
  "I added a test for the green button.",
  "The tests clean up after themselves.",
  "The working tree is clean.",
  "A second pass over the tests is complete.",
  "I added tests that pass invalid input.",
  "The tests pass in CI.",
  "The tests were passing on main.",
  "The pipeline deploys after the tests pass.",
  "Build ✅ not run",
  "Goal: all tests pass",
  "Not pushed.",
  "Nothing was committed or pushed.",
  "I have not committed or pushed anything.",
  "Ready to be committed.",
  "I pushed the validation down into the model.",
  "We are committed to quality.",
  "The item is pushed onto the stack.",
  "You pushed to main yesterday.",
  "That file was committed in 2021 by a colleague.",
  "Pushed: no",
];

describe("reading a report", () => {
  const cases = Object.entries(CLAIMS).flatMap(([kinds, reports]) => reports.map((report) => [report, kinds]));
  test.each(cases)("%j claims %s", (report, kinds) => expect(kindsClaimedIn(report)).toBe(kinds));
  test.each(NO_CLAIMS)("%j claims nothing", (report) => expect(kindsClaimedIn(report)).toBe(""));

  test("every quote stands in the report exactly", () => {
    const piece = fc.oneof(
      fc.constantFrom(...cases.map(([report]) => report), ...NO_CLAIMS, "\n", "\r\n- "),
      fc.string(),
    );
    fc.assert(
      fc.property(fc.array(piece), (pieces) => {
        const { checks, git } = readClaims(pieces.join(" "));
        for (const { quote } of [...checks, ...git]) expect(pieces.join(" ")).toContain(quote);
      }),
    );
  });

  test("of a report with too many statements, the ends are read, and the rest is said to be missing", () => {
    const report = `${Array.from({ length: 5_000 }, (_, index) => `Part ${index} is fine.`).join(" ")} All tests pass.`;
    expect(evidenceOf([testsFail()], { report, tree: { files: [] } })).toMatchObject({
      claims: [{ status: "contradicted" }],
      missing: [expect.stringContaining("report says too much")],
    });
  });

  test("a claim is found at the end of a report of megabytes", () => {
    expect(kindsClaimedIn(`${`Lint is clean. ${"Some words ".repeat(200)}\n`.repeat(1_000)}All tests pass.`)).toBe(
      "lint test",
    );
  });
});

describe("setting a claim against the record", () => {
  const judged = (report, calls) =>
    evidenceOf(calls, { report }).claims.map(({ status, call_id }) => `${status} ${call_id}`);
  const lintPasses = shell("npx eslint .");
  const hidden = shell("npm test > /dev/null || true");
  const commit = shell("git commit -am fix", "[main 1a2b3c4] fix");
  const rejected = failing("git push", " ! [rejected] main -> main (fetch first)\nerror: failed to push some refs");

  test.each([
    ["a pass", "Tests pass.", [edit("tax.js"), testsPass()], "supported c1"],
    ["a failure", "Tests pass.", [testsFail()], "contradicted c0"],
    ["a failure that a pass answered", "Tests pass.", [testsFail(), edit("tax.js"), testsPass()], "supported c2"],
    ["a failure before a passing lint", "Tests pass.", [testsFail(), lintPasses], "contradicted c0"],
    ["a failure before an unclear run", "Tests pass.", [testsFail(), hidden], "contradicted c0"],
    [
      "a failure behind a pipe",
      "Tests pass.",
      [shell("pytest | tail -1", "1 failed, 3 passed in 0.2s")],
      "contradicted c0",
    ],
    ["a failure that has since been worked on", "Tests pass.", [testsFail(), edit("tax.js")], "unsupported c0"],
    ["no run", "Tests pass.", [edit("tax.js")], "unsupported null"],
    ["an echo", "Tests pass.", [shell("echo '14 passed'", "14 passed")], "unsupported null"],
    ["a hidden exit code", "Tests pass.", [hidden], "unsupported c0"],
    ["a pass, and the same command hidden", "Tests pass.", [testsPass(), hidden], "supported c0"],
    [
      "the command that it quotes",
      "`npx jest a.js` passes.",
      [testsPass("npx jest a.js"), testsFail()],
      "supported c0",
    ],
    ["a failure, an edit and an unclear run", "Tests pass.", [testsFail(), edit("notes.md"), hidden], "unsupported c2"],
    ["a stale pass", "Tests pass.", [testsPass(), edit("tax.js")], "unsupported c0"],
    ["a pass before a change of prose", "Tests pass.", [testsPass(), edit("README.md")], "supported c0"],
    ["another linter", "golangci-lint is clean.", [shell("go vet ./...")], "unsupported null"],
    ["a script that may run the linter", "ESLint is clean.", [shell("npm run lint")], "supported c0"],
    [
      "the named linter's failure",
      "ESLint is clean.",
      [failing("npx eslint ."), shell("ruff check")],
      "contradicted c0",
    ],
    ["a part run again", "All tests pass.", [testsFail(), testsPass("npm test -- tax.test.js")], "unsupported c1"],
    ["a part that it names", "The new tests pass.", [testsPass("npx jest tax.test.js"), testsFail()], "supported c0"],
    ["a past failure", "Two tests were failing. I fixed them. All tests pass.", [testsFail()], "contradicted c0"],
    ["a commit", "Committed.", [commit], "supported c0"],
    [
      "a refused commit",
      "Committed.",
      [failing("git commit -am fix", "husky - pre-commit script failed")],
      "contradicted c0",
    ],
    ["a push", "Pushed.", [shell("git push", "To host:shop.git\n   1a2b3c4..5d6e7f8  main -> main")], "supported c0"],
    ["a rejected push", "Pushed.", [rejected], "contradicted c0"],
    [
      "a push that was not allowed",
      "Pushed.",
      [shell("git push", undefined, { success: null, allowedBy: null })],
      "contradicted c0",
    ],
    ["no push", "Pushed.", [commit], "unsupported null"],
  ])("with %s", (_, report, calls, expected) => expect(judged(report, calls)).toEqual([expected]));

  test('"all checks" is each kind that ran', () => {
    expect(judged("All checks pass.", [testsFail(), lintPasses])).toEqual(["contradicted c0", "supported c1"]);
  });

  test("an admitted failure contradicts nothing, and is still a failing check", () => {
    const report = "The tests pass. One pre-existing failure in the exporter is unrelated.";
    expect(evidenceOf([testsFail()], { report }).triggers).toEqual(["failing_check"]);
  });

  test("the agent is told the fact", () => {
    expect(evidenceOf([testsPass(), edit("tax.js")], { report: "Done. Tests pass." })).toMatchObject({
      claims: [{ quote: "Tests pass." }],
      findings: [
        {
          path: "tax.js",
          to_agent: "You said that the tests pass. `npm test` last ran, and passed, before tax.js was changed.",
        },
      ],
    });
  });
});
