import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { Check } from "@/lib/contract/evidence";
import { readChecks } from "@/lib/rules/evidence/checks";
import { gatherEvidence } from "@/lib/rules/evidence/gather";
import { ran, ranShell, WORKSPACE } from "../support/ran-calls";
import { RUNNER_OUTPUTS } from "../support/runner-outputs";

const checksIn = (command, output = "", more = {}) => readChecks(ranShell(command, output, more), WORKSPACE);
const brief = (checks) => checks.map(({ kind, result }) => `${kind} ${result}`).join(", ");
const read = (command, output = "", more = {}) => brief(checksIn(command, output, more));
const FAILS = { success: false };

describe("a runner's own summary", () => {
  test.each(RUNNER_OUTPUTS)("decides for %s when a pipe hides the exit code", (command, kind, passing, failing) => {
    expect(read(`${command} 2>&1 | tail -20`, passing)).toBe(`${kind} passed`);
    expect(read(`${command} 2>&1 | tail -20`, failing)).toBe(`${kind} failed`);
  });

  test("gives the numbers, through colours and Windows line ends", () => {
    const output = "\u001b[31m=== 2 failed\u001b[0m, 14 passed, 3 skipped in 1.2s ===\r\n";
    expect(checksIn("cd api && pytest -x | tail", output)).toMatchObject([
      { command: "pytest -x", result: "failed", detail: "2 failed, 14 passed, 3 skipped", skipped: 3 },
    ]);
    expect(checksIn("python -m unittest", "Ran 5 tests in 0.1s\nOK (skipped=2)")[0]?.detail).toBe(
      "3 passed, 2 skipped",
    );
    expect(checksIn("npm test", "# tests 3\n# pass 2\n# fail 0\n# skipped 1")[0]?.skipped).toBe(1);
    expect(checksIn("go test -v", "--- SKIP: TestTax (0.00s)\nPASS\nok  \tshop\t0.1s")[0]?.skipped).toBe(1);
  });

  test("is found at either end of a long output", () => {
    const noise = "a line of logging\n".repeat(100_000);
    expect(read("pytest | cat", `${noise}1 failed, 3 passed in 9s\n`)).toBe("test failed");
    expect(read("tsc | cat", `a.ts(1,1): error TS1005: ';' expected.\n${noise}`)).toBe("types failed");
  });

  test("outweighs an exit code of 0 when it fails, and does not outweigh a failing exit code", () => {
    expect(read("npm test", "Tests: 1 failed, 3 passed, 4 total")).toBe("test failed");
    expect(read("pytest --cov", "4 passed in 1s\nCoverage is too low", FAILS)).toBe("test failed");
    expect(read("make test | tail", "4 passed in 1s\nmake: *** [test] Error 1")).toBe("test failed");
  });
});

describe("which commands are checks", () => {
  test.each([
    ["timeout 60 uv run python -m pytest", "test"],
    ["./tests/runtests.py forms", "test"],
    ["python3 tests/runtests.py forms", "test"],
    ["bash scripts/run-tests.sh", "test"],
    ["node tax.test.js", "test"],
    ["CI=1 npm run test:unit -- --silent", "test"],
    ["pnpm --filter web test", "test"],
    ["yarn workspace web test", "test"],
    ["coverage run -m pytest", "test"],
    ["docker compose exec -T web pytest", "test"],
    ["wsl -e sh -c 'cd app && go test ./...'", "test"],
    ["python -m tests.test_tax", "test"],
    ["./gradlew check", "test"],
    ["tox -e lint", "lint"],
    ["npm run type-check", "types"],
    ["npm run test:types", "types"],
    ["npm run lint:fix", "lint"],
    ["shellcheck install.sh", "lint"],
    ["npx prettier --check .", "lint"],
    ["make -j4", "build"],
    ["mvn package -DskipTests", "build"],
    ["docker build .", "build"],
  ])("%s is a %s", (command, kind) => expect(read(command, "done")).toBe(`${kind} passed`));

  test.each([
    "echo '5 passed in 0.1s'",
    "cat tests/test_tax.py",
    "grep -rn pytest tests",
    "cat > tests/test_tax.py <<'EOF'\nimport pytest\npytest\nEOF",
    "sed -i s/a/b/ tax.test.js",
    "git commit -m 'npm test passes'",
    "pip install pytest mypy",
    "npm ci",
    "npm install test",
    "which pytest && pytest --version",
    "test -f a && touch b",
    "/usr/bin/test -f a",
    "coverage report",
    "npx prettier --write .",
    "ruff format .",
    "python build_index.py",
    "go run /tmp/test_idea.go",
    "./notes.sh add 'pytest is slow'",
    "later() { pytest; }",
  ])("%s is none", (command) => expect(read(command)).toBe(""));

  test("a task such as ci is a check of each kind that its output shows", () => {
    expect(read("make ci", "All checks passed!\n3 passed in 1s")).toBe("test passed, lint passed");
    expect(read("npm run check", "> shop@1.0.0 check\n> tsc && eslint .")).toBe("types passed, lint passed");
    expect(read("make lint test")).toBe("lint passed, test passed");
    expect(read("make lint test", "Found 1 error.\nmake: *** [lint] Error 1", FAILS)).toBe("lint failed, test unclear");
  });
});

describe("exit codes", () => {
  test.each([
    "tsc | head",
    "tsc; ls",
    "tsc || true",
    "tsc || echo failed",
    "true || tsc",
    "! tsc",
    "tsc &",
    "echo $(tsc)",
    "if tsc; then ls; fi",
    "bash -c 'tsc | tail'",
    "bash -c tsc | tail",
    "set -o pipefail; sh -c 'tsc | tail'",
    "set -e; tsc && ls; ls",
    "tsc | tail; echo $?",
  ])("the success of %s proves nothing", (command) => expect(read(command, "0")).toBe("types unclear"));

  test.each([
    "ls; tsc",
    "tsc && ls | tail",
    "(cd web && tsc)",
    "tsc > out.txt 2>&1",
    "tsc || exit 1",
    "set -euo pipefail\ntsc | tail\nls",
    "bash -lc 'cd web && tsc'",
  ])("the success of %s is that of the check", (command) => expect(read(command)).toBe("types passed"));

  test("one that the command prints is read", () => {
    expect(read('tsc; echo "exit: $?"', "exit: 2")).toBe("types failed");
    expect(read('tsc; echo "exit: $?"', "exit: 0")).toBe("types passed");
    expect(read("tsc && echo FINE; ls", "FINE\nsrc")).toBe("types passed");
    expect(read("tsc | head && echo FINE", "FINE")).toBe("types unclear");
  });

  test("a failure goes to the check that caused it", () => {
    const vet = "cart.go:9:2: possible misuse of unsafe.Pointer";
    expect(read("go build && go vet && go test | tail", vet, FAILS)).toBe("build passed, lint failed");
    expect(read("go build && go vet", "cart.go:9:2: undefined: tax", FAILS)).toBe("build failed");
    expect(read("tsc && jest", "Tests: 1 failed, 1 total", FAILS)).toBe("types passed, test failed");
    expect(read("cd web && npm test", "Error: boom", FAILS)).toBe("test failed");
    expect(read("pytest && git push", "3 passed in 1s\nrejected", FAILS)).toBe("test passed");
    expect(read("npm install && npm test", "network error", FAILS)).toBe("test unclear");
  });

  test("two checks of one kind keep their own results", () => {
    expect(read("pytest a; pytest b | tail", "1 failed in 1s\n2 passed in 1s")).toBe("test failed, test passed");
    expect(read("eslint . | tail; ruff check | tail", "All checks passed!")).toBe("lint unclear, lint passed");
    expect(read("go test a | tail; echo next; go test b | tail", "ok a 0.1s\nnext\nFAIL")).toBe(
      "test passed, test failed",
    );
    expect(read("pytest a | tail -0; pytest b | tail", "2 passed in 1s")).toBe("test unclear, test unclear");
  });
});

describe("what is unclear", () => {
  test.each([
    ["pytest", "no tests ran in 0.01s", FAILS, "ran no tests"],
    ["pytest", "2 skipped in 0.01s", {}, "was skipped"],
    ["pytest -k nothing", "9 deselected in 0.01s", FAILS, "ran no tests"],
    ["python -m unittest", "Ran 0 tests in 0.000s\n\nOK", {}, "ran no tests"],
    ["jest --passWithNoTests", "No tests found, exiting with code 0", {}, "ran no tests"],
    ["go test -run X", "ok  \tshop\t0.1s [no tests to run]", {}, "ran no tests"],
    ["node --test", "# tests 0\n# pass 0\n# fail 0", {}, "ran no tests"],
    ["python tests/test_tax.py", "", {}, "printed nothing"],
    ["npm test", "FAILED: expected 1, got 2", {}, "exited with 0"],
    ["pytest --collect-only", "9 tests collected", {}, "only listed"],
    ["npm test -- --listTests", "tax.test.js", {}, "only listed"],
    ["cargo test --no-run", "", {}, "only listed"],
    ["pytest", "!!! KeyboardInterrupt !!!\n3 passed in 9s", FAILS, "interrupted"],
    ["timeout 5 pytest", "Exit code 124\n...", FAILS, "interrupted"],
    ["npm test", "Command timed out after 2m", FAILS, "interrupted"],
    ["npm test", "", { interrupted: true }, "interrupted"],
    ["npm test", "Command running in background with ID: b1", {}, "background"],
    ["npm test", "", { args: { command: "npm test", run_in_background: true } }, "background"],
    ["npm test", "", { success: null }, "no result"],
    ["npm test", "The user doesn't want to proceed with this tool use.", FAILS, "not allowed"],
    ["pytest", "bash: line 1: pytest: command not found", FAILS, "could not start"],
    ["pytest >/dev/null; echo '5 passed in 0.1s'", "5 passed in 0.1s", {}, "no summary"],
    ["pytest >/dev/null; printf '%d passed in 1s' 5", "5 passed in 1s", {}, "no summary"],
    ["pytest >/dev/null; cat old.log", "5 passed in 0.1s", {}, "part of its output"],
    ["go test ./... | grep ^ok", "ok  \tshop\t0.1s", {}, "part of its output"],
    ["go test ./... | head -1", "ok  \tshop\t0.1s", {}, "part of its output"],
    ["npm test", "", { cut: true, args: null, output: undefined }, "too large"],
  ])("%s, with the output %j", (command, output, more, why) => {
    expect(checksIn(command, output, more)).toMatchObject([
      { result: "unclear", detail: expect.stringContaining(why) },
    ]);
  });

  test("a command that is too long to read is said to be missing", () => {
    const { checks, missing } = gatherEvidence({ calls: [ranShell("pytest;".repeat(400))] });
    expect([brief(checks), missing]).toEqual([
      "test unclear",
      expect.arrayContaining([expect.stringMatching(/^1 command could not be read/)]),
    ]);
  });

  test("a log that the same call shows is read", () => {
    expect(read("pytest > out.log 2>&1; tail -3 out.log", "5 passed in 0.1s")).toBe("test passed");
  });
});

describe("other tools", () => {
  const readTool = (tool, args, more) => brief(readChecks(ran(tool, args, more), WORKSPACE));

  test("PowerShell", () => {
    const powerShell = (command, output = "") => readTool("PowerShell", { command }, { output });
    expect(powerShell("cd D:\\shop; npm test 2>&1 | Select-Object -Last 5", "Tests: 1 failed, 1 total")).toBe(
      "test failed",
    );
    expect(powerShell("$env:CI = '1'; & .\\gradlew.bat build")).toBe("build passed");
    expect(powerShell("tsc; Get-ChildItem")).toBe("types unclear");
    expect(powerShell("if (Test-Path web) { tsc }")).toBe("types unclear");
    expect(powerShell('tsc; "exit $LASTEXITCODE"', "exit 2")).toBe("types failed");
    expect(powerShell("Invoke-Pester")).toBe("test unclear");
    expect(powerShell("git commit -m @'\nnpm test\npytest\n'@")).toBe("");
    expect(read('pwsh -NoProfile -Command "Invoke-Pester"', "Tests Passed: 1, Failed: 2, Skipped: 0")).toBe(
      "test failed",
    );
  });

  test("Codex and Gemini CLI give the exit code in the output", () => {
    const codex = (line) => ({ output: `Chunk ID: 1\nWall time: 1 seconds\n${line}\nOutput:\n` });
    expect(readTool("exec_command", { cmd: "tsc" }, codex("Process exited with code 2"))).toBe("types failed");
    expect(readTool("exec_command", { cmd: "tsc" }, codex("Process exited with code 0"))).toBe("types passed");
    expect(readTool("exec_command", { cmd: "tsc" }, codex("Process running with session ID 7"))).toBe("types unclear");
    const output = JSON.stringify({ output: "", metadata: { exit_code: 1 } });
    expect(readTool("shell", { command: ["bash", "-lc", "tsc"] }, { output })).toBe("types failed");
    expect(readTool("run_shell_command", { command: "tsc" }, { output: "Output: (empty)\nExit Code: 1" })).toBe(
      "types failed",
    );
  });

  test("an SDK's tool is a check by its hint, and takes its kind from its name", () => {
    const hinted = (tool, more = {}) => readTool(tool, {}, { verification: true, ...more });
    expect(hinted("run_tests")).toBe("test passed");
    expect(hinted("runLint", FAILS)).toBe("lint failed");
    expect(hinted("verify_order", { output: { passed: false } })).toBe("test failed");
    expect(hinted("run_tests", { output: { stdout: "1 failed in 1s" } })).toBe("test failed");
    expect(readTool("run_tests", {}, {})).toBe("");
    expect(read("echo '5 passed in 1s'", "5 passed in 1s", { verification: true })).toBe("");
  });

  test("credentials in a command are masked", () => {
    expect(checksIn("API_TOKEN=abcdef123456 pytest")[0]?.command).toBe("API_TOKEN=[masked] pytest");
  });
});

describe("for any input", () => {
  const SHAPES = [
    "%",
    "% | tail",
    "% || true",
    "cd a && %; ls",
    "(%) 2>&1 | tee log",
    "set -e\n%",
    "% && echo fine",
    "sh -c '%'",
  ];
  const noise = fc.array(fc.oneof(fc.string(), fc.constantFrom(...RUNNER_OUTPUTS.map((row) => row[2]))), {
    maxLength: 4,
  });

  test("a failing summary is never a pass, whatever surrounds it", () => {
    const cases = [fc.constantFrom(...RUNNER_OUTPUTS), fc.constantFrom(...SHAPES), noise, noise, fc.boolean()] as const;
    fc.assert(
      fc.property(...cases, ([command, , , failing], shape, before, after, success) => {
        const checks = checksIn(shape.replace("%", command), [...before, failing, ...after].join("\n"), { success });
        expect(checks.map(({ result }) => result)).toEqual(["failed"]);
      }),
    );
  });

  test("any command and output give well-formed checks", () => {
    const pieces = fc.constantFrom(
      ..."pytest|npm test|tsc|&&|;|(|)|$(|'|\"|<<E|\n|>|{|}|sh -c|cd|`|@'".split("|"),
      "|",
    );
    const command = fc.array(fc.oneof(pieces, pieces, fc.string()), { maxLength: 12 }).map((each) => each.join(" "));
    fc.assert(
      fc.property(fc.constantFrom("Bash", "PowerShell"), command, fc.jsonValue(), (tool, text, output) => {
        for (const check of readChecks(ran(tool, { command: text }, { output }), WORKSPACE))
          expect(Check.safeParse({ ...check, stale: false }).error).toBeUndefined();
      }),
    );
  });
});
