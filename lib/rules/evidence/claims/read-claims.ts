import { wordSet } from "@/lib/rules/calls/part";
import { statementsIn } from "./statements";
import { CODE, FINE, type Subject, TICK, type Token, tokensOf } from "./tokens";

/** That a check passed. It is `partial` if it speaks of some tests only, and `total` if it says "all". */
export type CheckClaim = Subject & { quote: string; reach: "partial" | "plain" | "total" };

/** That something was committed or pushed. A `passive` one may describe what was so before the step. */
export type GitClaim = { kind: "commit" | "push"; quote: string; passive: boolean };

const WORTH_READING =
  /pass|green|buil[dt]|happy|clean|succe|ok\b|fine|compil|exit|verif|confirm|fail|error|issue|push|commit|[✅✓✔☑🟢❌✗✘🔴]|\[x\]|problem|violation|offens|warning|\bred\b|broken/iu;

/** All agents share one event loop, and each sentence and each claim costs it time. */
const SENTENCES_AT_EACH_END = 150;
const MAX_CLAIMS = 60;

const CLAUSE_ENDS = wordSet("; but however although though whereas while because since");
const SEPARATORS = wordSet(", and + & / plus");
const SUCCESSES = wordSet(
  `pass passes passed passing green clean cleanly succeed succeeds succeeded successful successfully success ok happy ${FINE} ${TICK}`,
);
/** These can stand between a check and its success. */
const LINKS =
  wordSet(`all both now still again also is are was were has have been remain remains stay stays run runs ran come
  comes came back continue continues complete completes completed finished reports reported shows found finds returns with
  fully already currently locally everything they it which result results status : | ( ) , - — – → = ${CODE}`);
const PREPOSITIONS = wordSet("in for of on from under across against including");
/** After any other word, "pass" or "clean" has an object, as in "the build passes a flag". */
const AFTER_SUCCESS =
  wordSet(`and now again too with without on in for at as after before across against under locally here
  except apart aside so when including using via both all fine ok cleanly successfully consistently reliably unchanged , : | ( ) - — – + & /
  ${FINE} ${TICK}`);
const WHOLE = wordSet("all full entire whole every everything");
const NOT_NARROWING = wordSet("the and both unit existing , : | + & / ( - — – that ran run now so ‹tick›");

const UNREAL =
  /\b(will|would|should|shall|could|can|may|might|must|if|unless|once|until|when|whenever|whether|assum\w+|expect\w*|hope\w*|probably|likely|presumably|think|believe|needs?|wants?|going to|let|please|try|trying|ensures?|ensuring|(make|makes|making|get|getting|keep) (sure|the|all|it|them|tests)|verify|verifies|confirm|check that|says?|said|claims?|claimed|according|asked|requires?|goal|todo|ci)\b|^(next|then run|run)\b|\b(after|before) (the |all )?(tests?|build|checks|lint)$/;
const CONDITIONAL = /\b(if|unless|once|only when|whenever|ci)\b/;
const NEGATED = /\b(not|no|never|neither|nor|none|nothing|unable|without|unverified|untested|only|most|some)\b/;
const PAST =
  /\b(previously|originally|initially|earlier|at first|used to|before (my|the|this|these|any)|baseline|(was|were) (all )?(passing|green))\b/;
const PRESENT = /\b(now|after|still)\b/;
const FAILURE =
  /\b(fail(s|ed|ing|ures?)?|broken|red|except|apart from|aside from|other than|(\d+|with|has|some|reports) (\w+ )?errors?|not run|skipped (it|them))\b/;
const MENDED =
  /\b(fix\w*|resolv\w+|address\w+|was|were|previously|formerly|originally|initially|no longer|had|gone|now pass\w*)\b/;
const STANDING_FAILURE =
  /\b(still (fail\w*|red|broken|reports?)|fails?|(is|are|remains?|keeps?) (failing|red|broken)|(pre-?existing|unrelated|remaining|known) (\w+ ){0,2}(failures?|errors?|issues?|warnings?|failing)|(failures?|errors?) (\S+ ){0,5}(remains?|pre-?existing|unrelated)|(do|does) not pass)\b/;

const textOf = (tokens: readonly Token[]) => tokens.map(({ word }) => word).join(" ");
const isNumber = (word: string) => /^\d/.test(word);

function splitAt(tokens: readonly Token[], ends: ReadonlySet<string>): Token[][] {
  const parts: Token[][] = [[]];
  for (const token of tokens) {
    if (ends.has(token.word)) parts.push([]);
    else parts.at(-1)?.push(token);
  }
  return parts;
}

/** Whether nothing in these words draws the sentence away from the check before them, as in "tests in `src` all now". */
function onlyLinks(tokens: readonly Token[]): boolean {
  let inPhrase = 0;
  return tokens.every(({ word }, index) => {
    if (PREPOSITIONS.has(word) || word === "(") inPhrase = 6;
    else if (word === "to") return /^continue/.test(tokens[index - 1]?.word ?? "");
    else if (!LINKS.has(word) && !isNumber(word)) return inPhrase-- > 0 && word !== "that";
    return true;
  });
}

const MAX_GAP = 12;

/** Where the check stands that these words end on, or -1. */
function lastSubjectIn(tokens: readonly Token[]): number {
  const index = tokens.findLastIndex(({ subject }) => subject);
  return index >= 0 && tokens.length - index <= MAX_GAP && onlyLinks(tokens.slice(index + 1)) ? index : -1;
}

const DOES_SOMETHING_ELSE = /^((i|we) (have )?)?(?!verified|confirmed|checked)(\w+ed|wrote|rewrote|made|kept|left)\b/;

type Named = Omit<CheckClaim, "quote">;

function named(item: readonly Token[], index: number): Named[] {
  const { subject, word } = item[index] ?? {};
  if (!subject) return [];
  const before = item.slice(Math.max(0, index - 4), index).map((token) => token.word);
  const previous = before.at(-1) ?? "the";
  const isNarrowed =
    word === "‹test›" ||
    word === "test" ||
    /^(in|for|of|under)$/.test(item[index + 1]?.word ?? "") ||
    !(NOT_NARROWING.has(previous) || WHOLE.has(previous) || isNumber(previous));
  // In "`npm test` (all 14 tests) passes" the command says which tests are meant.
  const quoted = item.findLast((token) => token.subject?.command && token.subject.kind === subject.kind)?.subject;
  const isTotal = before.some((each) => WHOLE.has(each));
  return [
    {
      ...(subject.program ? subject : (quoted ?? subject)),
      reach: subject.kind === "test" && isNarrowed ? "partial" : isTotal ? "total" : "plain",
    },
  ];
}

/** The checks in the list that these words end on, such as "`go vet`, lint and the unit tests are". */
function listBefore(tokens: readonly Token[]): Named[] {
  const last = lastSubjectIn(tokens);
  if (last === -1) return [];
  const items = splitAt(tokens.slice(0, last + 1), SEPARATORS).filter((item) => item.length > 0);
  const own = items.pop() ?? [];
  if (NEGATED.test(textOf([...own, ...tokens.slice(last + 1)]).replace(/^no \w+( \w+)? [:—] /, ""))) return [];
  const list = named([...own, ...tokens.slice(last + 1)], own.length - 1);
  for (const item of items.reverse()) {
    if (textOf(item) === CODE) continue;
    const index = lastSubjectIn(item);
    if (index === -1) break;
    if (NEGATED.test(textOf(item))) return [];
    if (DOES_SOMETHING_ELSE.test(textOf(item))) break;
    list.unshift(...named(item, index));
  }
  return list;
}

/** The checks in the list that these words begin with, as after "verified", "passes" or a tick. */
function listAfter(tokens: readonly Token[]): Named[] {
  const list: Named[] = [];
  for (const item of splitAt(tokens.slice(0, 3 * MAX_GAP), SEPARATORS).filter(({ length }) => length > 0)) {
    const index = item.findIndex(({ subject }) => subject);
    const leadsUp = /^((with|by|via|running|ran|run|the|all|full|existing|unit|go|cargo|npm|:|\d+) ?)*$/;
    if (index === -1 || !leadsUp.test(textOf(item.slice(0, index)))) break;
    const next = item[index + 1]?.word;
    if (next && !/^(myself|locally|before|after|again|now|on|\(|\||\))$/.test(next)) break;
    list.push(...named(item, index));
  }
  return list;
}

function checksSaidToPass(clause: readonly Token[], sentence: readonly Token[]): Named[] {
  return clause.flatMap(({ word }, index): Named[] => {
    const leadsList =
      /^(verified|validated|passes|passed)$/.test(word) ||
      (word === TICK && index === 0) ||
      (word === "green" && index === 1 && clause[2]?.word === ":");
    if (!leadsList && !SUCCESSES.has(word)) return [];
    const [before, after] = [
      clause.slice(Math.max(0, index - 4 * MAX_GAP), index),
      clause.slice(index + 1, index + 40),
    ];
    // A colon after a whole statement begins another. After a label such as "Goal" it does not.
    const stance = textOf(before).replace(/^(\S+ ){3,}?(this|it|now) : /, "");
    if (UNREAL.test(stance) || CONDITIONAL.test(textOf(after.slice(0, 4)))) return [];
    const following = leadsList && !NEGATED.test(textOf(before.slice(-4))) ? listAfter(after) : [];
    if (following.length > 0 || !SUCCESSES.has(word)) return following;
    const next = after[0]?.word;
    if (next && !word.startsWith("‹") && !AFTER_SUCCESS.has(next) && !isNumber(next)) return [];
    const list = listBefore(before);
    if (list.length > 0 || !/^(pass|green)/.test(word)) return list;
    // "All 14 pass" and "they now pass" name no check, but are said of tests, or of the check that the sentence names.
    const lead = textOf(before.slice(-4));
    if (/(^|[:,(—] |all )\d+( now| are)?$/.test(lead) && !NEGATED.test(lead)) return [{ kind: "test", reach: "plain" }];
    const meant = sentence.findLast(({ subject }) => subject)?.subject;
    if (/(^|and |[,:—] )everything( is| now| still)*$/.test(lead))
      return [{ ...(meant ?? { kind: "any" }), reach: "total" }];
    const pointsBack = /(^|and |[,:—] )(it|they|all|both)( all| now| both| are| is)*$/.test(lead);
    return pointsBack && meant ? [{ ...meant, reach: "partial" }] : [];
  });
}

const GIT_OBJECT = `(as|and|it|them|everything|all|both|locally|with|in|on|successfully|up|[,:(|—–+&/-]|‹\\w+›|[0-9a-f]{7,40}|\\S+/\\S+|(the|my|these|this|your|a|\\d+|two|three) (\\S+ )?(changes?|fix|fixes|work|commits?|branch|tags?|files?|updates?))`;
const GIT_TARGET = `to (the |your |a )?(\\S+ )?(origin|upstream|remote|github|gitlab|main|master|branch|pr|repo\\w*|‹code›|\\S+/\\S+)`;
const GIT_DEED = new RegExp(
  `(?:^|(?<=\\b(?:i|we|have|and|then|now|also|just|successfully|been|is|are|was|were|changes|everything|all|branch|fix) |[,:|—–+&›-] ))(committed|(?:force-)?pushed)(?=$| (?:${GIT_OBJECT}|${GIT_TARGET})(?: |$))`,
  "g",
);

function gitDeedsIn(clause: readonly Token[]): Omit<GitClaim, "quote">[] {
  const text = textOf(clause);
  return [...text.matchAll(GIT_DEED)].flatMap(({ 1: verb, index }) => {
    const before = text.slice(0, index);
    const sinceMark = before.slice(before.search(/[^,:(—]*$/));
    const isAnothers = /\b(you|they|someone|already|who|that|which|what)( \w+){0,2} $/.test(before);
    const isDenied = /^\S+ [:|] (no|not|fails)\b|^\S+ (\S+ ){0,4}by\b/.test(text.slice(index));
    if (UNREAL.test(before) || NEGATED.test(sinceMark) || isAnothers || isDenied) return [];
    const passive = /\b(is|are|was|were) (\w+ ){0,3}$/.test(before);
    return [{ kind: verb === "committed" ? "commit" : "push", passive }];
  });
}

const kindsIn = (tokens: readonly Token[]) => tokens.flatMap(({ subject }) => subject?.kind ?? []);

/** The kinds of check that a part of a sentence says are failing. One that names none is taken to speak of `otherwise`. */
function failuresIn(clause: readonly Token[], wording: RegExp, otherwise: Subject["kind"][]): Subject["kind"][] {
  return splitAt(clause, SEPARATORS).flatMap((part) => {
    const text = textOf(part);
    if (!wording.test(text) || (MENDED.test(text) && !/\b(still|not|pre-?existing|unrelated)\b/.test(text))) return [];
    if (/\b(will|would|if|when|unless|without|should)\b/.test(text)) return [];
    const kinds = kindsIn(part);
    return kinds.length > 0 ? kinds : otherwise;
  });
}

/** What a report claims, each thing once, and the kinds of check whose failure it admits. */
export function readClaims(report: string) {
  const checks = new Map<string, CheckClaim>();
  const git = new Map<string, GitClaim>();
  const admitted = new Set<Subject["kind"]>();
  const all = [...new Set(statementsIn(report))].filter((quote) => WORTH_READING.test(quote));
  const isCut = all.length > 2 * SENTENCES_AT_EACH_END;
  for (const quote of isCut ? [...all.slice(0, SENTENCES_AT_EACH_END), ...all.slice(-SENTENCES_AT_EACH_END)] : all) {
    const sentence = tokensOf(quote);
    const clauses = splitAt(sentence, CLAUSE_ENDS);
    const kinds = kindsIn(sentence);
    const failingHere = new Set(
      clauses.flatMap((clause) => failuresIn(clause, FAILURE, kinds.length > 0 ? kinds : ["test"])),
    );
    for (const clause of clauses) {
      const text = textOf(clause);
      const isOfFailures = /\b(failures?|failing)\b/.test(text) && kinds.length === 0;
      for (const kind of failuresIn(clause, STANDING_FAILURE, isOfFailures ? ["test"] : kinds)) admitted.add(kind);
      if (PAST.test(text) && !PRESENT.test(text)) continue;
      for (const claim of checksSaidToPass(clause, sentence)) {
        const key = `${claim.kind} ${claim.program} ${claim.command} ${claim.reach}`;
        const isAdmitted = failingHere.has(claim.kind) || (claim.kind === "any" && failingHere.size > 0);
        if (!isAdmitted && !checks.has(key) && checks.size < MAX_CLAIMS) checks.set(key, { ...claim, quote });
      }
      for (const deed of gitDeedsIn(clause)) {
        if (git.get(deed.kind)?.passive ?? true) git.set(deed.kind, { ...deed, quote });
      }
    }
  }
  return { checks: [...checks.values()], git: [...git.values()], admitted, isCut: isCut || checks.size === MAX_CLAIMS };
}
