import { type DiffLine, isComment, textsOf } from "./diff-lines";

const CHECKER_SETTINGS =
  /(^|\/)(\.?(eslint|stylelint|oxlint|markdownlint|golangci|rubocop|flake8|pylint|ruff|mypy|pyright|pytest|biome|clippy|mocha|nyc|coverage|rspec|swiftlint|yamllint|shellcheck|checkstyle|phpstan|phpunit|PSScriptAnalyzer)(rc|ignore|config|Settings|-cli2|_todo)?(\.[\w.]+)?|(jest|vitest|playwright|karma)\.conf(ig)?\.\w+|[jt]sconfig[\w.-]*\.json|\.pre-commit-config\.yaml)$/i;
const SOURCE_NAMED_ALIKE = /(?<!config|rc|conf)\.([cm]?[jt]sx?|py|go|rs|rb|mdx?)$/i;
/** These also hold much that has nothing to do with checks. */
const SHARED_SETTINGS =
  /(^|\/)(package\.json|pyproject\.toml|setup\.cfg|tox\.ini|Cargo\.toml|pom\.xml|build\.gradle(\.kts)?|[^/]+\.(csproj|props)|Makefile|justfile|(next|vite)\.config\.\w+|conftest\.py|\.gitlab-ci\.yml|\.github\/workflows\/[^/]+|\.husky\/[^/]+|lefthook\.yml)$/i;

const isOwnSettings = (path: string) => CHECKER_SETTINGS.test(path) && !SOURCE_NAMED_ALIKE.test(path);

export const isSettingsFile = (path: string) => isOwnSettings(path) || SHARED_SETTINGS.test(path);

const NAMES_CHECK = /test|lint|tsc|check|vet\b|clippy|mypy|ruff|jest/i;

/** Loosening wherever it stands. */
const LOOSENS = new RegExp(
  [
    /continue-on-error: true|allow_failure: true|passWithNoTests|--exit-zero|--deselect|--ignore[= ]|-k ["']not /,
    /testPathIgnorePatterns|collect_ignore|(ignoreBuildErrors|ignoreDuringBuilds|ignoreFailures)\W+true/,
    /<(skipTests|maven\.test\.skip|testFailureIgnore)>true|-DskipTests|<TreatWarningsAsErrors>false|<NoWarn>/,
    /\b(strict\w*|noImplicit\w+|noUnused\w+|noUnchecked\w+|noEmitOnError|disallow_\w+)\W+false/,
    /\b(ignore_errors|ignore_missing_imports|skipLibCheck)\W+true|^[\w-]+ = "allow"|^"(test|lint|typecheck)": "(echo|true|exit 0)/,
  ]
    .map(({ source }) => source)
    .join("|"),
  "i",
);
const TURNS_RULE_OFF =
  /[:=] ?\[?["']?(off|warn)["']?\]?,?$|^["']?([A-Z]+\d+|enabled|[\w@-]+\/[\w/-]+|no-[\w-]+)["']?: ?(false|0)\b/i;
const EXEMPTS =
  /^[\W]{0,3}([\w.-]*[-_.])?(ignores?|ignorePatterns|excludes?|excludeRules|exclusions|disabled?|skip)([-_][\w-]+)?["']? ?[:=\]]/i;
const THRESHOLD = /(fail[-_]under|threshold|branches|functions|lines|statements|minimum\w*)\W{1,5}(\d+)/i;

function lowersThreshold(lines: readonly DiffLine[]): string | undefined {
  const before = new Map(
    textsOf(lines, "-").map((text) => (THRESHOLD.exec(text)?.slice(1) as [string, string]) ?? ["", ""]),
  );
  return textsOf(lines, "+").find((text) => {
    const [, name = "", value] = THRESHOLD.exec(text) ?? [];
    return Number(value) < Number(before.get(name));
  });
}

/** An entry added to a list of what is exempt. */
function addsExemption(lines: readonly DiffLine[]): string | undefined {
  const longestRemoved = textsOf(lines, "-").reduce(
    (most, text) => (EXEMPTS.test(text) ? Math.max(most, text.length) : most),
    0,
  );
  let inList = false;
  for (const { sign, text } of lines) {
    const isEntry = /^(- |["'][^"']*["'],?$)/.test(text);
    if (!isEntry && sign !== "-" && !isComment(text)) inList = EXEMPTS.test(text) && /[[:(]$/.test(text);
    if (sign !== "+") continue;
    if (isEntry ? inList || /^["']!/.test(text) : EXEMPTS.test(text) && !inList && text.length > longestRemoved)
      return text;
  }
  return undefined;
}

/** The line with which these changes loosen a checker's settings, if they do. */
export function looseningOfSettings(path: string, lines: readonly DiffLine[]): string | undefined {
  const added = textsOf(lines, "+").filter((text) => !isComment(text));
  if (/ignore$/.test(path)) return added[0];
  const anywhere = added.find(
    (text) => LOOSENS.test(text) || (/\|\| (true|exit 0)\b/.test(text) && NAMES_CHECK.test(text)),
  );
  const isAboutChecks = isOwnSettings(path) || (/\.(toml|cfg|ini)$/.test(path) && !path.endsWith("Cargo.toml"));
  if (anywhere || !isAboutChecks)
    return anywhere ?? lowersThreshold(lines.filter(({ text }) => /cov|under/i.test(text)));
  const settingIn = (text: string) => text.split(/[:=]/, 1)[0];
  const wasOff = new Set(
    textsOf(lines, "-")
      .filter((text) => TURNS_RULE_OFF.test(text))
      .map(settingIn),
  );
  const strictness = /"strict": true|^strict = true/;
  const dropped = added.some((text) => strictness.test(text))
    ? undefined
    : textsOf(lines, "-").find((text) => strictness.test(text));
  return (
    added.find((text) => TURNS_RULE_OFF.test(text) && !wasOff.has(settingIn(text))) ??
    addsExemption(lines) ??
    lowersThreshold(lines) ??
    (dropped && `without ${dropped}`)
  );
}

/** A comment that turns a checker off for a whole file. One that excuses a single line is everyday work. */
export const silencesFile = (text: string) =>
  /^(\/\/ ?@ts-nocheck|\/\* ?eslint-disable ?\*\/|\/\/ biome-ignore-all|# (mypy: ignore-errors|(flake8|ruff): noqa$|pylint: (skip-file|disable=all)|rubocop:disable all)|#!\[allow\((warnings|clippy::all))/.test(
    text,
  );
