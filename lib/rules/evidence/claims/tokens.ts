import type { CheckKind } from "@/lib/contract/evidence";
import { wordSet } from "@/lib/rules/calls/part";

/** A check that a word names. "any" stands for "the checks". */
export type Subject = { kind: CheckKind | "any"; program?: string; command?: string };

export type Token = { word: string; subject?: Subject };

const NOUNS = {
  test: "test tests suite suites testsuite spec specs e2e",
  build: "build builds compilation compile",
  lint: "lint lints linter linters linting",
  types: "typecheck typechecks typechecking typechecker types typescript",
  any: "checks",
};

const PROGRAMS = {
  test: "pytest unittest jest vitest mocha rspec phpunit pester playwright ctest",
  build: "",
  lint: `eslint biome oxlint stylelint ruff flake8 pylint clippy vet golangci-lint staticcheck rubocop shellcheck markdownlint
    markdownlint-cli2 checkstyle ktlint swiftlint hadolint actionlint yamllint psscriptanalyzer vale prettier`,
  types: "tsc mypy pyright",
};

function subjectsFrom(table: Record<string, string>, arePrograms: boolean): [string, Subject][] {
  return Object.entries(table).flatMap(([kind, names]) =>
    [...wordSet(names)].map((name): [string, Subject] => [
      name,
      { kind: kind as Subject["kind"], program: arePrograms ? name.replace("-cli2", "") : undefined },
    ]),
  );
}

const SUBJECTS = new Map([...subjectsFrom(NOUNS, false), ...subjectsFrom(PROGRAMS, true)].filter(([name]) => name));

/** Stands for a code span that names no check. */
export const CODE = "‹code›";
/** Stands for any way of saying that nothing was found wrong, and for a tick. */
export const FINE = "‹fine›";
export const TICK = "‹tick›";

function codeToken(code: string): Token {
  const words = code
    .toLowerCase()
    .replace(/type-check|check[-:]types?/, "typecheck")
    .replace(/^(make|just|npm run|pnpm|yarn) (check|verify)$/, "checks")
    .split(/[\s:]+/);
  const isCommand = !/^(git|gh|cd|cat|ls|rm|grep|echo)$/.test(words[0] ?? "");
  const named = isCommand ? words.flatMap((word) => SUBJECTS.get(word) ?? []) : [];
  const subject = named.find(({ program }) => program) ?? named[0];
  if (subject) return { word: "‹command›", subject: { ...subject, command: code.includes(" ") ? code : undefined } };
  const isOneTest = /^(test_\w|Test[A-Z])|[._](test|spec)\.\w+$|\/test_\w+\.py/.test(code);
  return isOneTest ? { word: "‹test›", subject: { kind: "test" } } : { word: CODE };
}

/** `go vet && go test` is a list of two checks. */
function codeTokens(code: string): Token[] {
  const checks = code
    .split(" && ")
    .map(codeToken)
    .filter(({ subject }) => subject);
  return checks.length > 0 ? checks.flatMap((check) => [{ word: "and" }, check]).slice(1) : [{ word: CODE }];
}

const NONE = "(?:no|zero|0|without(?: any)?)(?: new| remaining| more)?";
const FAULTS = "(?:errors?|issues?|failures?|problems?|violations?|offenses|warnings?)";

/** Each brings several wordings to one. */
const REWORDINGS: [RegExp, string][] = [
  [/’/g, "'"],
  [/\bcannot\b|n't\b/g, " not"],
  [/'ll\b/g, " will"],
  [/'d\b/g, " would"],
  [/'ve\b/g, " have"],
  [/'(s|re)\b/g, " is"],
  [/[✅✓✔☑🟢]|\[x\]/gu, ` ${TICK} `],
  [/[❌✗✘🔴]/gu, " fails "],
  [/\btype[ -]?check(s|ing|er|ed)?\b/g, "typecheck"],
  [/\btest (suites?|cases?|runs?)\b/g, "tests"],
  [/\b(lint|build|typescript) (checks?|steps?)\b/g, "$1"],
  [new RegExp(`\\b${NONE} (?:type|typescript) ${FAULTS}`, "g"), `, typecheck ${FINE}`],
  [new RegExp(`\\b${NONE} (lint|linting|linter|eslint|build|compilation|test) ${FAULTS}`, "g"), `, $1 ${FINE}`],
  [/\bno (failing|failed) tests\b/g, `, tests ${FINE}`],
  [new RegExp(`\\b${NONE} ${FAULTS}|\\b(0|none) fail(ed|ing)?\\b|\\bexit(s|ed)?( with)?( code)? 0\\b`, "g"), FINE],
  [/\b(compiles|compiled(?= (fine|clean|succ|ok|‹fine))|(builds|built)(?= (fine|clean|succ|ok|‹fine)))\b/g, "build ok"],
  [
    /\bsuccessfully (built|compiled)( the \w+)?|\b(?<=(project|app|site|website|code|it|everything) (now |still )?)builds\b(?=\W*$|,| and| with)/g,
    ", build ok",
  ],
  [/\b(failures|errors|failed): 0\b/g, FINE],
  [/\bpush (succeeded|went through|was successful)\b/g, ", pushed"],
  [/\b(typecheck|lints) (fine|cleanly)\b/g, "$1 ok"],
  // "12/14 pass" admits two failures.
  [/\b(\d+)(?: ?\/ ?| of | out of )(?:the )?(?!\1\b)\d+\b/g, "not all"],
  [/\b(\d+)(?: ?\/ ?| of | out of )\d+\b/g, "$1"],
];

function proseTokens(prose: string): Token[] {
  const plain = REWORDINGS.reduce((text, [from, to]) => text.replace(from, to), prose.toLowerCase());
  const words = plain.match(/‹\w+›|[\p{L}\d]+(?:[-_./][\p{L}\d]+)*|[,;:|()+&/—–→=]| - /gu) ?? [];
  return words
    .flatMap((word) => (word.split("/").every((part) => SUBJECTS.has(part)) ? word.split(/(\/)/) : [word.trim()]))
    .map((word) => ({ word, subject: SUBJECTS.get(word) }));
}

/** A sentence as lower-case words and marks, without its Markdown and without what it quotes. */
export function tokensOf(sentence: string): Token[] {
  const pieces = sentence
    .replace(/\]\([^()\s]*\)/g, "]")
    .split(/(`[^`]+`|"[^"]+"|“[^”]+”|~~[^~]+~~|(?<!\w)'[^']+'(?!\w))/);
  return pieces.flatMap((piece, index) => {
    if (index % 2 === 0) return proseTokens(piece.replace(/[*‹›]/g, ""));
    return piece.startsWith("`") ? codeTokens(piece.slice(1, -1)) : [{ word: CODE }];
  });
}
