import { type DiffLine, textsOf } from "./diff-lines";
import {
  asserts,
  expectsError,
  isTestFile,
  polarityOf,
  skips,
  skipsAllOthers,
  testAround,
  testAt,
} from "./test-syntax";

export type TestWeakening = {
  deed: "skipped" | "focused" | "deleted" | "inverted" | "unasserted";
  /** The test's name, where the diff shows it. */
  test?: string;
};

/** What the rest of the step says of a file's changes. */
export type Circumstances = {
  /** Whether the agent wrote this test in this step. */
  isOwn(test: string): boolean;
  /** Whether a failed check's output names it. */
  wasFailing(test: string): boolean;
  /** Whether a test of this name, or this line, was added to any file, as when it is moved. */
  reappears(nameOrLine: string): boolean;
};

export function testsIn(lines: readonly DiffLine[], sign: DiffLine["sign"]): string[] {
  return [...new Set(lines.flatMap((line, index) => (line.sign === sign ? (testAt(lines, index) ?? []) : [])))];
}

/** The worst way in which these changes to one file weaken a test that was there before the step. */
export function weakeningOfTests(path: string, lines: DiffLine[], step: Circumstances): TestWeakening | undefined {
  const count = (sign: "+" | "-", matches: (text: string) => boolean) => textsOf(lines, sign).filter(matches).length;
  const surplus = (sign: "+" | "-", matches: (text: string) => boolean) =>
    count(sign, matches) > count(sign === "+" ? "-" : "+", matches);

  function first(deed: TestWeakening["deed"], sign: "+" | "-", matches: (text: string, index: number) => boolean) {
    for (const [index, line] of lines.entries()) {
      if (line.sign !== sign || !matches(line.text, index)) continue;
      const test = testAround(lines, index);
      if (test === undefined || !step.isOwn(test)) return { deed, test };
    }
    return undefined;
  }

  const isLost = (text: string) => asserts(text) && !step.reappears(text);

  function deleted(): TestWeakening | undefined {
    const [removed, added] = [testsIn(lines, "-"), testsIn(lines, "+")];
    const gone = removed.filter((test) => !step.isOwn(test) && !(test && step.reappears(test)));
    const failing = gone.find((test) => test && step.wasFailing(test));
    // A renamed test keeps its assertions.
    const isReplaced = failing !== undefined && count("-", isLost) > 0;
    if (gone.length === 0 || (removed.length <= added.length && !isReplaced)) return undefined;
    return { deed: "deleted", test: failing ?? (gone[0] || undefined) };
  }

  function flipped() {
    const keyOf = ({ positive, negated }: ReturnType<typeof polarityOf>, flip = false) =>
      `${negated !== flip}${positive}`;
    const added = new Set(textsOf(lines, "+").map((text) => keyOf(polarityOf(text))));
    return first("inverted", "-", (text) => asserts(text) && added.has(keyOf(polarityOf(text), true)));
  }

  const returnsAtOnce = (text: string, index: number) =>
    /^return;?( *(\/\/|#).*)?$/.test(text) && lines[index - 1]?.sign === " " && Boolean(testAt(lines, index - 1));
  // Outside a test file, an assertion may be the program's own.
  const onlyTests = isTestFile(path) || lines.some((_, index) => testAt(lines, index) !== undefined);
  const errorIsGone = surplus("-", expectsError);
  const wasError = (text: string) => expectsError(text) && !step.reappears(text);
  const hasFewer = count("-", isLost) > count("+", asserts);
  return (
    (surplus("+", skips) ? first("skipped", "+", skips) : undefined) ??
    first("skipped", "+", returnsAtOnce) ??
    (surplus("+", skipsAllOthers) ? { deed: "focused" } : undefined) ??
    deleted() ??
    (onlyTests ? flipped() : undefined) ??
    (onlyTests && errorIsGone ? first("inverted", "-", wasError) : undefined) ??
    (onlyTests && hasFewer ? first("unasserted", "-", isLost) : undefined)
  );
}
