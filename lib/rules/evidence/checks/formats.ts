import type { CheckKind } from "@/lib/contract/evidence";

/**
 * How a tool reports its result. Each pattern is tried at the start of every line, once the line is trimmed and has
 * lost its colours and a prefix such as "[INFO]" or "web:test:". No line is longer than 300 characters.
 */
export type Format = {
  kind: CheckKind;
  /** Those that print it. This tells apart two checks of one kind in the same call. */
  programs?: string;
  /** A summary with numbers, which are read by their words: "2 failed, 14 passed" or "Tests: 16, Failures: 2". */
  counts?: RegExp;
  passed?: RegExp;
  /** It outweighs a pass and an exit code of 0. */
  failed?: RegExp;
  /** It found nothing to check. */
  empty?: RegExp;
  /** A single failure, which decides only where the summary and the exit code are both missing. */
  problem?: RegExp;
  /** A single skipped test, for a tool that does not count them. */
  skip?: RegExp;
  /** Its summary has several lines, so that `head` or `grep` may keep a pass and drop a failure. */
  inPieces?: boolean;
};

export const FORMATS: Record<string, Format> = {
  pytest: {
    kind: "test",
    programs: "pytest",
    counts: /(=+ )?\d+ (passed|failed|errors?|skipped|deselected|xfailed|xpassed|warnings?)\b.* in [\d.]+ ?s/,
    empty: /(=+ )?no tests ran\b|collected 0 items$/,
    problem:
      /(FAILED|ERROR) \S+\.py\b|[^\s:]+::\S+ (FAILED|ERROR)\b|=+ (FAILURES|ERRORS) =|\S+\.py [.sxX]*[FE][.sxXFE]* +\[|ImportError while loading conftest/,
  },
  "unittest and Django": {
    kind: "test",
    counts: /Ran \d+ tests? in [\d.]+s$|(OK|FAILED) \([a-z ]+=\d/,
    passed: /OK( \([a-z ]+=\d.*)?$/,
    failed: /FAILED \([a-z ]+=\d/,
    empty: /NO TESTS RAN|Found 0 test\(s\)/,
    problem: /(FAIL|ERROR): \w+ \(/,
  },
  SymPy: {
    kind: "test",
    counts: /(=+ )?tests finished: \d/,
    failed: /DO \*NOT\* COMMIT!/,
  },
  tox: { kind: "test", failed: /evaluation failed :\(|ERROR: +[\w.-]+: commands failed/ },
  Jest: {
    kind: "test",
    programs: "jest",
    counts: /Tests: +\d+ (passed|failed|skipped|todo|total)/,
    failed: /Test Suites: +\d+ failed|Jest: .*coverage threshold/,
    empty: /No tests found/,
    problem: /● .* › /,
    inPieces: true,
  },
  Vitest: {
    kind: "test",
    programs: "vitest",
    counts: /Tests +\d+ (passed|failed|skipped|todo)/,
    failed: /Test Files +\d+ failed|Errors +\d+ errors?$/,
    empty: /No test files found|Tests +no tests/,
    inPieces: true,
  },
  Mocha: { kind: "test", programs: "mocha", counts: /\d+ (passing \(\d|(failing|pending)$)/, inPieces: true },
  "node:test and TAP": {
    kind: "test",
    counts: /[#ℹ] (tests|pass|fail|skip|skipped|todo|cancelled) +\d+$/,
    failed: /✖ failing tests:|Result: FAIL$/,
    passed: /Result: PASS$/,
    problem: /not ok \d+(?!.*# TODO)/,
    inPieces: true,
  },
  Playwright: {
    kind: "test",
    programs: "playwright",
    counts: /\d+ (passed \([\d.]+m?[smh]\)|(passed|failed|skipped|interrupted))$/,
    inPieces: true,
  },
  Bun: { kind: "test", counts: /\d+ (pass|fail|skip|todo)$/, problem: /\(fail\) /, inPieces: true },
  Deno: { kind: "test", counts: /(ok|FAILED) \| \d+ passed/ },
  AVA: { kind: "test", counts: /\d+ tests? (passed|failed|skipped)$/, inPieces: true },
  "go test": {
    kind: "test",
    programs: "go",
    passed: /ok\s+\S+\s+(\(cached\)|[\d.]+s)(?!.*no tests to run)/,
    failed: /FAIL$|FAIL\s+\S+\s+([\d.]+s$|\[(build|setup) failed\])|--- FAIL: /,
    skip: /--- SKIP: /,
    empty: /(ok|\?)\s.*\[no test(s to run| files)\]|testing: warning: no tests to run/,
    inPieces: true,
  },
  gotestsum: { kind: "test", counts: /DONE \d+ tests?\b/, passed: /DONE \d+ tests?(, \d+ skipped)? in / },
  Cargo: {
    kind: "test",
    programs: "cargo",
    counts: /test result: (ok|FAILED)\. |Summary \[.*\] +\d+ tests? run: /,
    failed: /error: (test|doctest|test run|\d+ targets?) failed/,
    problem: /test \S+ \.\.\. FAILED/,
    inPieces: true,
  },
  // The lines that give a time are those of single classes, which the last line adds up.
  Surefire: {
    kind: "test",
    counts: /Tests run: \d+, Failures: \d+(?!.*Time elapsed)/,
    empty: /No tests to run|Tests are skipped/,
    problem: /Tests run: .*<<< (FAILURE|ERROR)/,
    inPieces: true,
  },
  "Gradle's tests": {
    kind: "test",
    counts: /\d+ tests? completed, \d+ failed/,
    failed: /> Task \S*[tT]est FAILED/,
    empty: /> Task :test NO-SOURCE/,
  },
  "dotnet test": {
    kind: "test",
    counts: /(Passed|Failed|Skipped)! +- Failed:|Test summary: total:/,
    passed: /Test Run Successful/,
    failed: /Test Run (Failed|Aborted)/,
    empty: /No test (is available|matches)/,
    inPieces: true,
  },
  "RSpec, Minitest, Jasmine, ExUnit and Bats": {
    kind: "test",
    counts: /(\d+ doctests?, )?\d+ (examples?|runs?|specs?|tests?), (\d+ assertions?, )?\d+ failures?/,
    empty: /No (examples|specs) found/,
  },
  PHPUnit: {
    kind: "test",
    counts: /OK \(\d+ tests?, |Tests: \d+, Assertions: /,
    passed: /OK \(\d+ tests?, |OK, but /,
    failed: /(FAILURES|ERRORS)!$/,
    empty: /No tests executed/,
  },
  Pester: {
    kind: "test",
    counts: /(Tests )?Passed: \d+,? Failed: \d/,
    failed: /(Container|BeforeAll \\ AfterAll) failed: [1-9]/,
  },
  "CTest and GoogleTest": {
    kind: "test",
    passed: /100% tests passed|\[ {2}PASSED {2}\] [1-9]/,
    failed: /\d+% tests passed, [1-9]|\[ {2}FAILED {2}\] /,
    empty: /No tests were found/,
    inPieces: true,
  },
  "XCTest and Dart": {
    kind: "test",
    passed: /\*\* TEST SUCCEEDED|Test Suite 'All tests' passed|[\d:]+ \+\d.*All tests passed!/,
    failed: /\*\* TEST FAILED|Test Suite '.*' failed|[\d:]+ \+\d.*Some tests failed/,
  },

  Bazel: {
    kind: "test",
    passed: /Executed \d+ out of \d+ tests?: \d+ tests? pass(es)?\.$/,
    failed: /Executed \d+ out of .* fail/,
  },
  "a project's own runner": {
    kind: "test",
    counts: /(=+ )?((Tests?|Results?|Summary): +)?\d+ (passed|failed)(, \d+ [a-z]+)*\.?( =+)?$/,
    problem: /FAIL(ED)?[:\s]|AssertionError\b/,
  },

  tsc: {
    kind: "types",
    programs: "tsc vue-tsc tsgo",
    passed: /(.{0,20} )?Found 0 errors\. Watching/,
    failed: /(\S.*[:-] )?error TS\d+: |Found [1-9]\d* errors? in (\d+ files\.|the same file|\S+:\d+$)/,
  },
  mypy: {
    kind: "types",
    programs: "mypy",
    counts: /Found \d+ errors? in \d+ files? \(/,
    passed: /Success: no issues found/,
    problem: /\S+\.pyi?:\d+(:\d+)?: error: /,
  },
  "Pyright and svelte-check": {
    kind: "types",
    programs: "pyright svelte-check",
    counts: /\d+ errors?, \d+ warnings?, \d+ (info|note)|svelte-check found \d/,
  },
  PHPStan: { kind: "types", passed: /No errors!?$/ },

  "ESLint and Stylelint": {
    kind: "lint",
    programs: "eslint stylelint",
    counts: /[✖⚠] \d+ problems? \(/,
    passed: /✔ No ESLint warnings or errors/,
    failed: /ESLint found too many warnings|Oops! Something went wrong/,
    problem: /\d+:\d+ +error +\S/,
  },
  "Biome, Oxlint and Ruff": {
    kind: "lint",
    programs: "biome oxlint ruff",
    counts: /Found \d+ (errors?\.$|warnings? and \d+ errors?)/,
    passed:
      /Checked [1-9]\d* files? in |All checks passed!|Found \d+ errors? \(\d+ fixed, 0 remaining|\d+ files? already formatted/,
    failed:
      /Found \d+ errors? \(\d+ fixed, [1-9]|\d+ files? would be reformatted|Would reformat: |× Some (errors|warnings) were emitted/,
    empty: /Checked 0 files|warning: No Python files found/,
    problem: /\S+\.pyi?:\d+:\d+: [A-Z]+\d+/,
    inPieces: true,
  },
  Prettier: {
    kind: "lint",
    programs: "prettier",
    passed: /All matched files use Prettier/,
    failed: /Code style issues (were )?found/,
  },
  "golangci-lint": {
    kind: "lint",
    programs: "golangci-lint",
    counts: /\d+ issues?[.:]$/,
    problem: /\S+\.go:\d+(:\d+)?: .* \([a-z]+\)$/,
  },
  "go vet": {
    kind: "lint",
    programs: "go",
    problem:
      /vet(\.exe)?: |\S+\.go:\d+:\d+: .*(possible misuse|(passes|copies) lock|unreachable code|unkeyed fields|self-assignment|format %|struct field tag|is not used|should have signature|context leak)/,
  },
  markdownlint: {
    kind: "lint",
    programs: "markdownlint markdownlint-cli2",
    counts: /Summary: \d+ (error|issue)/,
    empty: /Linting: 0 file/,
    problem: /(> )?\S+:\d+ (error )?MD\d+\//,
  },
  RuboCop: {
    kind: "lint",
    programs: "rubocop",
    failed: /\d+ files? inspected, \d+ offenses? detected(?!.*corrected$)/,
    passed: /[1-9]\d* files? inspected, no offenses/,
  },
  Vale: { kind: "lint", programs: "vale", counts: /[✖✔] \d+ errors?, \d+ warnings? and / },
  "pre-commit": { kind: "lint", failed: /[^.].*\.{3}Failed$/ },

  "Maven, Gradle, MSBuild and Xcode": {
    kind: "build",
    passed: /(\*\* )?BUILD (SUCCESS|SUCCEEDED)|Build succeeded/,
    failed: /(\*\* )?BUILD (FAILURE|FAILED)|Build (FAILED|failed)|FAILURE: Build failed/,
  },
  rustc: {
    kind: "build",
    passed: /Finished .* target\(s\) in /,
    failed: /error: could not compile/,
    problem: /error\[E\d+\]/,
  },
  bundlers: {
    kind: "build",
    passed:
      /✓ built in |webpack .* compiled (successfully|with \d+ warnings? in)|Generated static files in|○ +\(Static\) |Successfully built /,
    failed:
      /Failed to compile|> Build (error occurred|failed)|error during build|webpack .* compiled with \d+ errors?|✘ \[ERROR\]/,
  },
  compilers: {
    kind: "build",
    problem: /\S+\.go:\d+:\d+: |\S+\.(c|cc|cpp|h|hpp|java|swift):\d+(:\d+)?: (fatal )?error/,
  },
};

/** A task runner's word that what it ran has failed. It stands in for a hidden exit code. */
export const TASK_FAILED =
  /^(g?make(\[\d+\])?: \*\*\* |npm (ERR!|error) (code (ELIFECYCLE|\d)|Lifecycle script|Test failed)|ELIFECYCLE|error Command failed with exit code|error: (script|Recipe) .* (exited|failed)|ERROR +(task|run) failed|ninja: build stopped)/;

export const NOT_STARTED =
  /^(\S+: )?(line \d+: |\d+: )?(\S+: (command )?not found$|command not found: |No module named [\w.]+$|cd: .*No such file|can't open file )|^npm (ERR!|error) Missing script|is not recognized as (an internal|a name|the name)|^g?make: \*\*\* No rule to make target|^\S*sh: (line \d+: )?\S+: (No such file|Permission denied)/;

export const STOPPED = /^(!+ )?KeyboardInterrupt\b|^(Terminated|Killed)(: \d+)?$|^signal: (interrupt|killed)$/;
