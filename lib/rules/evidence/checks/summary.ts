import type { CheckKind } from "@/lib/contract/evidence";
import { FORMATS, type Format } from "./formats";

const ROLES = ["counts", "passed", "failed", "empty", "problem", "skip"] as const;
type Role = (typeof ROLES)[number];

/** A line of output that a format knows, and what it is to that format. */
export type Sign = { line: string; at: number; format: Format; roles: Role[] };

const MATCHERS = Object.values(FORMATS).map((format) => ({
  format,
  patterns: ROLES.flatMap((role) =>
    format[role] ? [{ role, pattern: new RegExp(`^(?:${format[role].source})`) }] : [],
  ),
}));

/** Most lines mean nothing to any format, and one test says so. */
const ANY_SIGN = new RegExp(
  `^(?:${MATCHERS.flatMap(({ patterns }) => patterns.map(({ pattern }) => pattern.source.slice(1))).join("|")})`,
);

/** What Maven, mise, Turborepo, pnpm and Compose put before each line. */
const PREFIX =
  /^(\[[\w:@/.-]+\]|[\w@/.-]+:[a-z][\w:-]*:|[\w@/.-]+ (test|build|lint|typecheck)[\w:-]*:|[\w.-]+-\d+ +\||Output:) +/;

export const withoutPrefix = (line: string) => line.replace(PREFIX, "");

export function signsIn(lines: string[]): Sign[] {
  return lines.flatMap((line, at) => {
    if (!ANY_SIGN.test(line)) return [];
    const signs = MATCHERS.map(({ format, patterns }) => ({
      line,
      at,
      format,
      roles: patterns.filter(({ pattern }) => pattern.test(line)).map(({ role }) => role),
    })).filter(({ roles }) => roles.length > 0);
    // A line belongs to the first format that knows it, unless a later one takes it for more than a single failure.
    return signs.find(({ roles }) => roles.some((role) => role !== "problem")) ?? signs.slice(0, 1);
  });
}

type Counts = { failed?: number; passed?: number; skipped?: number; total?: number };

const COUNTED: [keyof Counts, RegExp][] = [
  ["failed", /^(fail(ed|ing|ures?)?|errors?|exceptions?|issues?|offenses?|cancelled|interrupted)$/],
  ["passed", /^(pass(ed|ing)?|succeeded)$/],
  ["skipped", /^(skip(s|ped)?|pending|ignored|todo|incomplete)$/],
  ["total", /^(total|tests?|examples?|runs?|specs?)$/],
];

function countsIn(line: string): Counts {
  const text = line.toLowerCase().replace(/expected failures=\d+/, "");
  const pairs = (pattern: RegExp) =>
    [...text.matchAll(pattern)].flatMap(({ groups: { word = "", count } = {} }) => {
      const name = COUNTED.find(([, words]) => words.test(word))?.[0];
      return name ? [{ name, count: Number(count) }] : [];
    });
  const numberFirst = pairs(
    /\b(?<count>\d{1,9}) (?:tests? (?=pass|fail|skip))?(?<word>[a-z]+)\b(?!: +\d+(,| [a-z]+:|$))/g,
  );
  const counts: Counts = {};
  for (const { name, count } of numberFirst.length > 0
    ? numberFirst
    : pairs(/\b(?<word>[a-z]+)[:= ] *(?<count>\d{1,9})\b/g))
    counts[name] = (counts[name] ?? 0) + count;
  return counts;
}

export type Summary = {
  says: "passed" | "failed" | "empty" | "problem";
  detail: string;
  skipped?: number;
  inPieces?: boolean;
};

function inWords(kind: CheckKind, { failed, passed, skipped }: Counts): string {
  if (kind !== "test") return failed ? `${failed} ${failed === 1 ? "problem" : "problems"}` : "";
  return Object.entries({ failed, passed, skipped })
    .flatMap(([word, count]) => (count ? `${count} ${word}` : []))
    .join(", ");
}

function summariseFormat(format: Format, signs: Sign[]): Summary | undefined {
  const having = (role: Role) => signs.filter(({ roles }) => roles.includes(role));
  const counts: Counts = {};
  for (const { line } of having("counts")) {
    for (const [name, count] of Object.entries(countsIn(line)) as [keyof Counts, number][])
      counts[name] = (counts[name] ?? 0) + count;
  }
  const { failed, skipped = 0, total } = counts;
  if (total !== undefined) counts.passed ??= Math.max(0, total - (failed ?? 0) - skipped);
  const [failure, pass, empty, problem] = [
    having("failed")[0],
    having("passed").at(-1),
    having("empty")[0],
    having("problem")[0],
  ];
  const shared = { skipped: skipped || having("skip").length, inPieces: format.inPieces };
  const words = inWords(format.kind, counts);

  if (failed || failure) return { ...shared, says: "failed", detail: failed ? words : (failure?.line ?? "") };
  const isTest = format.kind === "test";
  const counted = having("counts").at(-1);
  if (isTest ? (counted ? !counts.passed : empty && !pass) : empty) {
    const detail = skipped ? "Every test was skipped." : isTest ? "It ran no tests." : "It found nothing to check.";
    return { ...shared, says: "empty", detail };
  }
  // "Ran 5 tests" alone does not say how they went.
  const countsPass = failed === 0 || having("counts").some(({ line }) => countsIn(line).passed);
  // A test may print "OK" for reasons of its own.
  const bareOk = pass?.line === "OK" && !counted;
  if ((pass && !bareOk) || countsPass)
    return { ...shared, says: "passed", detail: words || ((pass ?? counted)?.line ?? "") };
  return problem && { says: "problem", detail: problem.line };
}

const WEIGHT: Summary["says"][] = ["failed", "passed", "problem", "empty"];

/** What these lines say together. A failure in any format outweighs a pass in another. */
export function summarise(signs: Sign[]): Summary | undefined {
  const formats = [...new Set(signs.map(({ format }) => format))];
  const summaries = formats.flatMap(
    (format) =>
      summariseFormat(
        format,
        signs.filter((sign) => sign.format === format),
      ) ?? [],
  );
  return WEIGHT.flatMap((says) => summaries.filter((summary) => summary.says === says))[0];
}
