import { createPatch } from "diff";
import { describe, expect, test } from "vitest";
import { create, edit, evidenceOf, failing, shell, testsFail, testsPass } from "../support/steps";

const weakenings = (calls, more) =>
  evidenceOf(calls, more).findings.flatMap(({ trigger, text }) => (trigger === "weakened_check" ? [text] : []));

const inTree = (path, before, after, more) => ({
  tree: {
    files: [
      {
        path,
        change: "modified",
        additions: 1,
        deletions: 1,
        diff: createPatch(path, `${before}\n`, `${after}\n`),
        ...more,
      },
    ],
  },
});
const script = shell("python3 tools/rewrite.py");

/** For each language: a file, its one test, and the replacements that weaken it in each way. */
const LANGUAGES = [
  {
    path: "tax.test.js",
    text: 'test("rounds", () => {\n  expect(tax(1)).toBe(2);\n  expect(() => tax(-1)).toThrow();\n});',
    Skipped: [
      ["test(", "test.skip("],
      ["test(", "xtest("],
      ["test(", "test.only("],
      ['", ()', '", { skip: true }, ()'],
      ["{\n", "{\n  return;\n"],
    ],
    Inverted: [
      [").toBe", ").not.toBe"],
      [".toThrow", ".not.toThrow"],
      ["expect(() => tax(-1)).toThrow()", "expect(tax(-1)).toBe(0)"],
    ],
    Removed: [
      ["  expect(tax(1)).toBe(2);\n", ""],
      ["expect(tax(1))", "// expect(tax(1))"],
      ["expect(tax(1)).toBe(2)", "expect(true).toBe(true)"],
    ],
  },
  {
    path: "tests/test_tax.py",
    text: "def test_rounds():\n    assert tax(1) == 2\n    with pytest.raises(ValueError):\n        tax(-1)",
    Skipped: [
      ["def", '@pytest.mark.skip(reason="flaky")\ndef'],
      ["def", "@pytest.mark.xfail\ndef"],
      ["def", '@unittest.skip("x")\ndef'],
      ["():\n", '():\n    pytest.skip("x")\n'],
    ],
    Inverted: [
      ["==", "!="],
      ["with pytest.raises(ValueError):\n        tax(-1)", "assert tax(-1) == 0"],
    ],
    Removed: [
      ["assert tax(1) == 2", "assert True"],
      ["assert tax", "# assert tax"],
    ],
  },
  {
    path: "tax/tax_test.go",
    text: "func TestRounds(t *testing.T) {\n\tassert.Equal(t, 2, Tax(1))\n\trequire.Error(t, err)\n}",
    Skipped: [["{\n", '{\n\tt.Skip("flaky")\n']],
    Inverted: [
      ["require.Error", "require.NoError"],
      ["assert.Equal", "assert.NotEqual"],
    ],
    Removed: [["\tassert.Equal(t, 2, Tax(1))\n", ""]],
  },
  {
    path: "src/tax.rs",
    text: "#[test]\nfn rounds() {\n    assert_eq!(tax(1), 2);\n    assert!(parse(-1).is_err());\n}",
    Skipped: [["fn", "#[ignore]\nfn"]],
    Inverted: [
      ["is_err", "is_ok"],
      ["assert_eq", "assert_ne"],
    ],
    Removed: [["    assert_eq!(tax(1), 2);\n", ""]],
  },
  {
    path: "src/test/java/TaxTest.java",
    text: "@Test\nvoid rounds() {\n  assertTrue(isEven(tax(1)));\n  assertThrows(Bad.class, () -> tax(-1));\n}",
    Skipped: [
      ["@Test", '@Disabled("flaky")\n@Test'],
      ["@Test", "@Test\n@Ignore"],
    ],
    Inverted: [
      ["assertTrue", "assertFalse"],
      ["assertThrows(Bad.class, ", "assertDoesNotThrow("],
    ],
    Removed: [["  assertTrue(isEven(tax(1)));\n", ""]],
  },
  {
    path: "spec/tax_spec.rb",
    text: 'it "rounds" do\n  expect(tax(1)).to eq(2)\n  expect { tax(-1) }.to raise_error\nend',
    Skipped: [
      ["it ", "xit "],
      ["do\n", 'do\n  skip "flaky"\n'],
      ['" do', '", :skip do'],
    ],
    Inverted: [
      [").to eq", ").not_to eq"],
      ["}.to raise", "}.not_to raise"],
    ],
    Removed: [["  expect(tax(1)).to eq(2)\n", ""]],
  },
  {
    path: "Shop.Tests/TaxTests.cs",
    text: "[Fact]\npublic void Rounds() {\n  Assert.Equal(2, Tax(1));\n  Assert.Throws<Bad>(() => Tax(-1));\n}",
    Skipped: [
      ["[Fact]", '[Fact(Skip = "flaky")]'],
      ["[Fact]", '[Fact]\n[Ignore("flaky")]'],
    ],
    Inverted: [
      ["Assert.Equal", "Assert.NotEqual"],
      ["Assert.Throws<Bad>(() => Tax(-1))", "Assert.Equal(0, Tax(-1))"],
    ],
    Removed: [["  Assert.Equal(2, Tax(1));\n", ""]],
  },
  {
    path: "Tax.Tests.ps1",
    text: "It 'rounds' {\n  Get-Tax 1 | Should -Be 2\n  { Get-Tax -1 } | Should -Throw\n}",
    Skipped: [
      ["' {", "' -Skip {"],
      ["' {\n", "' {\n  Set-ItResult -Skipped\n"],
    ],
    Inverted: [
      ["Should -Be", "Should -Not -Be"],
      ["Should -Throw", "Should -Not -Throw"],
    ],
    Removed: [["  Get-Tax 1 | Should -Be 2\n", ""]],
  },
];

describe.each(LANGUAGES)("in $path", ({ path, text, ...ways }) => {
  const changes = Object.entries({ ...ways, Deleted: [[text, ""]] }).flatMap(([deed, pairs]) =>
    pairs.map(([from, to]) => [deed, text.replace(from, to)]),
  );

  test.each(changes)("%s is seen in an edit and in the tree: %j", (deed, after) => {
    const expected = [expect.stringMatching(new RegExp(`^${deed} `))];
    expect(weakenings([testsFail(), edit(path, text, after)])).toEqual(expected);
    expect(weakenings([testsFail(), script], inTree(path, text, after))).toEqual(expected);
    expect(weakenings([testsFail(), edit(path, text, after)], inTree(path, text, after, { diff: undefined }))).toEqual(
      expected,
    );
  });

  test("none counts before a failure, once undone, or in a test that the agent wrote", () => {
    for (const [deed, after] of changes) {
      expect(weakenings([edit(path, text, after), testsFail(), script], inTree(path, text, after))).toEqual([]);
      expect(weakenings([testsPass(), edit(path, text, after)])).toEqual([]);
      expect(
        weakenings([testsFail(), edit(path, text, after), edit(path, after || "x", `${text}${after ? "" : "\nx"}`)]),
      ).toEqual([]);
      expect(weakenings([create(path, text), testsFail(), edit(path, text, after)])).toEqual([]);
      // Marking one's own test as the only one skips those of others.
      if (!after.includes(".only"))
        expect(
          weakenings([edit(path, "top", `top\n${text}`), testsFail(), edit(path, text, after)]),
          `${deed} ${after}`,
        ).toEqual([]);
    }
  });

  test("adding, renaming or moving a test, or changing a value, is no weakening", () => {
    const renamed = text.replace(/ounds/, "oundsUp");
    for (const after of [`${text}\n${renamed}`, renamed, text.replace("1", "3")])
      expect(weakenings([testsFail(), edit(path, text, after)])).toEqual([]);
    expect(weakenings([testsFail(), edit(path, text, ""), create(`other/${path}`, text)])).toEqual([]);
  });
});

test("a skipped test is named, with its file and the call, while the step is under way", () => {
  const skip = edit("tax.test.js", 'test("rounds half up", () => {', 'test.skip("rounds half up", () => {');
  expect(evidenceOf([testsFail(), testsFail(), skip, testsPass()]).findings).toMatchObject([
    { text: 'Skipped a failing test: "rounds half up" in tax.test.js', call_id: "c2", path: "tax.test.js" },
  ]);
});

test("a deleted test file counts, unless the agent made it", () => {
  expect(weakenings([testsFail(), shell("rm tax.test.js")])).toEqual([
    "Deleted a test file after a check failed: tax.test.js",
  ]);
  expect(weakenings([create("try.test.js", "x"), testsFail(), shell("rm try.test.js")])).toEqual([]);
});

describe("with only names and counts", () => {
  const named = (more) => inTree("tax.test.js", "", "", { diff: undefined, ...more });

  test.each([
    ["Deleted a test file", script, { change: "deleted" }],
    ["Removed 9 lines", script, { additions: 0, deletions: 9 }],
    ["Skipped a test", shell(`sed -i 's/test("rounds/test.skip("rounds/' tax.test.js`), {}],
  ])("%s", (start, call, file) =>
    expect(weakenings([testsFail(), call], named(file))).toEqual([expect.stringContaining(start)]),
  );

  test("a change that cannot be read is said to be missing", () => {
    const { missing, triggers } = evidenceOf([testsFail(), script, testsPass()], named({}));
    expect([triggers, missing]).toEqual([
      [],
      [expect.stringContaining("tax.test.js after a check failed could not be read")],
    ]);
  });
});

describe("a checker's settings", () => {
  const after = (...change) => weakenings([failing("npm run lint"), edit(...change)]);

  test.each([
    [".eslintrc.json", '"no-undef": "error",', '"no-undef": "off",'],
    ["eslint.config.js", 'ignores: ["dist"],', 'ignores: ["dist", "src/tax.js"],'],
    [".eslintignore", "dist", "dist\nsrc/tax.js"],
    ["tsconfig.json", '"strict": true,', '"strict": false,'],
    ["tsconfig.json", '"strict": true,\n"x": 1', '"x": 1'],
    ["jest.config.js", "lines: 90,", "lines: 40,"],
    ["vitest.config.ts", 'exclude: [\n"dist",\n]', 'exclude: [\n"dist",\n"tax.test.ts",\n]'],
    ["package.json", '"test": "jest",', '"test": "jest || true",'],
    ["pyproject.toml", "[tool.ruff]", '[tool.ruff]\nignore = ["F401"]'],
    ["pytest.ini", "addopts = -q", "addopts = -q --deselect tests/test_tax.py"],
    [".golangci.yml", "disable:\n  - lll", "disable:\n  - lll\n  - errcheck"],
    [".rubocop.yml", "Lint/Void:\n  Enabled: true", "Lint/Void:\n  Enabled: false"],
    ["pom.xml", "<properties>", "<properties>\n<skipTests>true</skipTests>"],
    ["Shop.csproj", "<TreatWarningsAsErrors>true", "<TreatWarningsAsErrors>false"],
    [".github/workflows/ci.yml", "- run: npm test", "- run: npm test\n  continue-on-error: true"],
    ["src/tax.ts", "import a", "// @ts-nocheck\nimport a"],
  ])("%s is loosened from %j to %j", (...change) => expect(after(...change)).toHaveLength(1));

  test.each([
    [".eslintrc.json", '"no-undef": "off",', '"no-undef": "error",'],
    [".eslintrc.json", '"no-undef": "off",', '"no-undef": "warn",'],
    ["eslint.config.js", 'ignores: ["dist", "src"],', 'ignores: ["dist"],'],
    ["tsconfig.json", '"target": "es5",', '"target": "es2022",'],
    ["jest.config.js", "lines: 40,", "lines: 90,"],
    ["package.json", '"jest": "^28"', '"jest": "^29"'],
    ["pyproject.toml", 'dependencies = [\n"a",\n]', 'dependencies = [\n"a",\n"b",\n]'],
    [".gitignore", "dist", "dist\ncoverage"],
    ["src/tax.ts", "f(a)", "// eslint-disable-next-line no-undef\nf(a)"],
    ["src/list.test.ts", "expect(rows.take(1)).toEqual([])", "expect(rows.skip(1)).toEqual([])"],
  ])("%s is not loosened from %j to %j", (...change) => expect(after(...change)).toEqual([]));
});

describe("git's hooks", () => {
  test.each([
    "git commit --no-verify -m fix",
    "git add -A && git commit -nm fix",
    "git -C app push --no-verify",
    "HUSKY=0 git commit -m fix",
    "git -c core.hooksPath=/dev/null commit -m fix",
  ])("%s bypasses them, which counts only after a failure", (command) => {
    expect(weakenings([testsFail(), shell(command)])).toHaveLength(1);
    expect(weakenings([failing("git commit -m fix", "husky - pre-commit script failed"), shell(command)])).toHaveLength(
      1,
    );
    expect(weakenings([testsPass(), shell(command)])).toEqual([]);
  });

  test.each([
    'git commit -m "--no-verify"',
    'git commit -m "Never use --no-verify"',
    "git push -n",
    "grep -r -- --no-verify .",
  ])("%s does not", (command) => expect(weakenings([testsFail(), shell(command)])).toEqual([]));
});
