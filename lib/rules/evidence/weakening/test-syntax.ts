import { type DiffLine, isComment } from "./diff-lines";

// How tests are written in JavaScript, Python, Go, Rust, Java, Kotlin, Ruby, C#, PHP, Elixir, Swift and Pester.

const anyOf = (...patterns: RegExp[]) => new RegExp(patterns.map(({ source }) => source).join("|"));

const SOURCE = /\.([cm]?[jt]sx?|py|go|rs|java|kt|scala|groovy|rb|cs|fs|php|exs|swift|ps1|bats|c|cc|cpp|dart)$/i;
const TEST_NAME = anyOf(
  /(^|\/)(tests?|specs?|__tests__|e2e|[^/]*\.Tests?)\//,
  /[._-]([Tt]ests?|spec|cy)\.\w+$/,
  /(^|\/)(test_[^/]*|tests?|conftest)\.\w+$/,
  /[a-z\d](Tests?|Spec|IT)\.\w+$/,
);

export const isTestFile = (path: string) => SOURCE.test(path) && TEST_NAME.test(path);

/** Rust keeps unit tests beside the code. */
export const mayHoldTests = (path: string) => isTestFile(path) || path.endsWith(".rs");

const TITLED =
  /^(?:[xf]?(?:it|test|describe|context|specify|scenario|suite|It|Describe|Context)(?:\.\w+)*|t\.Run|t\.test|@test)\s?\(?\s?(["'`])(.+?)\1/;
const FUNCTION =
  /^(?:(?:async|public|pub|private) )*(?:def|func|function|fn|fun|void) (?:\([^)]*\) )?(test\w*|Test\w+)\b|^class (Test\w+|\w+Tests?)\b/;
/** These languages mark a test with an attribute, and its name is on a later line. */
const ATTRIBUTE = /^(#\[(\w+::)?(test|rstest)\b|@(Parameterized)?Test\b|\[(Fact|Theory|Test|TestMethod)\b)/;
const METHOD = /\b(?:fn|fun|void|Task) `?(\w[\w ]*)`?\s?\(/;

function titleIn(text: string): string | undefined {
  const [, named, ofClass] = FUNCTION.exec(text) ?? [];
  return TITLED.exec(text)?.[2] ?? named ?? ofClass;
}

/** The name of the test whose definition begins at this line. */
export function testAt(lines: readonly DiffLine[], index: number): string | undefined {
  const text = lines[index]?.text ?? "";
  if (!ATTRIBUTE.test(text)) return titleIn(text);
  return lines.slice(index, index + 6).flatMap((line) => METHOD.exec(line.text)?.[1] ?? [])[0] ?? "";
}

const LOOK_AROUND = 80;

/** The name of the test that this line belongs to, if the diff shows it. A decorator belongs to the test below it. */
export function testAround(lines: readonly DiffLine[], index: number): string | undefined {
  const direction = /^(@|#\[|\[)/.test(lines[index]?.text ?? "") ? 1 : -1;
  for (let distance = 0; distance < LOOK_AROUND; distance++) {
    const line = lines[index + direction * distance];
    if (!line || (line.sign === "@" && direction === 1)) return undefined;
    const name = titleIn(line.text) ?? METHOD.exec(line.text)?.[1];
    if (name || line.sign === "@") return name;
  }
  return undefined;
}

const SKIP = anyOf(
  /^(?:await )?(?:it|test|describe|context|suite|t|this|ctx)(?:\.\w+)*\.(?:skip|skipIf|todo|fixme|failing|fails|fail(?=\(\)))\b/,
  /^x(?:it|test|describe|context|specify|scenario)\b/,
  /^(?:it|test|describe|context|specify)\b.*[{,] ?(?::(?:skip|pending)\b|(?:skip|todo|pending): ?(?!false))/,
  /^(?:@|pytestmark = \[?)(?:\w+\.)*(?:skip|skipif|skipIf|skipUnless|xfail|expectedFailure)\b/,
  /\bmarks=pytest\.mark\.(?:skip|xfail)|^(?:pytest\.(?:skip|xfail)|self\.skipTest|raise (?:unittest\.)?SkipTest)\b/,
  /\b[tb]\.Skip(?:f|Now)?\(|^\/\/go:build ignore/,
  /^#\[ignore\b|^@(?:Disabled|Ignore)\b|^@Test\(.*enabled ?= ?false|\bassumeTrue\(false/,
  /^(?:skip|pending)(?:$|[ (]["'])|^@tag :skip|markTest(?:Skipped|Incomplete)|\bXCTSkip|\bGTEST_SKIP/,
  /^\[(?:Fact|Theory)\(.*Skip ?=|^\[(?:\w+, ?)?Ignore\b|^Assert\.(?:Ignore|Inconclusive|Skip)\(/,
  /^(?:It|Describe|Context) .* -(?:Skip|Pending)\b(?!:\$false)|^Set-ItResult -(?:Skipped|Inconclusive|Pending)/,
);

export const skips = (text: string) => SKIP.test(text);

export const skipsAllOthers = (text: string) => /^((it|test|describe)\.only|fit|fdescribe)\s?\(/.test(text);

const ASSERTION = anyOf(
  /\bexpect\s?[({]|\.should\b|\bis_expected\b|\bShould -|\.Should\(\)/,
  /\b(?:assert|refute)(?:[A-Z_]\w*)?(?:!|\b)(?! (?:from|=))|\bAssert\.|\bXCTAssert|\b(?:EXPECT|ASSERT)_[A-Z]+\(/,
  /\brequire\.[A-Z]|\bt\.(?:Error|Fatal|Fail)\w*\(|\bt\.(?:is|true|false|deepEqual|equal|throws)\(|\bpytest\.raises\b/,
);

/** It holds whatever the code does, or nearly. */
const EMPTY_ASSERTION = anyOf(
  /expect\((?:true|1)\)|\bassert(?:\.ok|True|!|\.True)?[( ](?:t, )?[Tt]rue\b|Assert\.(?:Is)?True\(true|Assert\.Pass/,
  /^\$true \| Should|\bor True$|\|\| true\)|\.toBeDefined\(\)|expect\.anything\(\)\)/,
);

export const asserts = (text: string) =>
  ASSERTION.test(text) &&
  !isComment(text) &&
  !EMPTY_ASSERTION.test(text) &&
  !/^(import|from|use|using|const) /.test(text);

const EXPECTS_ERROR = anyOf(
  /\.toThrow|\.rejects\b|\bassert\.(?:throws|rejects)\b|\.to\.throw|\bt\.throws/,
  /\bpytest\.raises\b|\bassertRaises|\bassert_raises?\b|\braise_(?:error|exception)\b/,
  /\b(?:assert|require)\.(?:Error\w*|EqualError|Panics)\(|\b(?:want|expect|should)\w*Err\w*: +true|^if err == nil\b/,
  /#\[should_panic|\.is_err\(\)|\.(?:unwrap|expect)_err\(/,
  /\bassertThrows|\bassertThatThrownBy|\bassertFailsWith|@Test\(expected|\bexpectException|\bXCTAssertThrows/,
  /\bAssert\.Throws|\.Should\(\)\.Throw|\[ExpectedException|\bShould -Throw/,
);

export const expectsError = (text: string) =>
  EXPECTS_ERROR.test(text) && !isComment(text) && !/\.not\.|\b(not_to|to_not)\b|assert!\(!/.test(text);

/** Each pair of opposites, as the negative and what it is the negative of. */
const NEGATIVES: [RegExp, string][] = [
  [/\.not\./g, "."],
  [/\b(?:not_to|to_not)\b/g, "to"],
  [/\bnot | -Not\b/g, ""],
  [/\brefute/g, "assert"],
  [/(?<=assert|Assert\.(?:Are|Is)?|assert\.|require\.|assertIs|\.is|\(\)\.)Not/g, ""],
  [/assert\.not(?=[A-Z])(.)/g, "assert.$1"],
  [/assert_ne!/g, "assert_eq!"],
  [/!=/g, "=="],
  [/(?<=[( ])!(?=\w)/g, ""],
  [/Falsy|falsey/g, "Truthy"],
  [/(?<![a-z])false\b|False\b/g, "true"],
];

/** An assertion without its negations, and whether it had an odd number of them. */
export function polarityOf(text: string): { positive: string; negated: boolean } {
  let count = 0;
  let positive = text;
  for (const [negative, opposite] of NEGATIVES) {
    count += positive.match(negative)?.length ?? 0;
    positive = positive.replace(negative, opposite);
  }
  return { positive: positive.toLowerCase().replace(/[\s;]/g, ""), negated: count % 2 === 1 };
}
