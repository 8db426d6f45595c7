import { head } from "@/lib/text/plain";
import { isCommitmentLine } from "../commitment";

/** No statement about a check is longer, and the bound keeps the time for each sentence constant. */
const MAX_SENTENCE_CHARACTERS = 600;

/** A heading, or a line that leads into a list, under which things are wished for or quoted. */
const NOT_YET_SO =
  /\b(next steps?|to-?dos?|(?<!test )plan|remaining work|follow-?ups?|acceptance criteria|definition of done|requirements|goals?|expected|how to|to (verify|test|check|confirm|do|reproduce)|before (merging|you|the (fix|change))|you (can|should|need|asked|said|wrote)|please|(I|we)(['’]ll| will)|should|make sure|suggest\w*|recommend\w*|draft|says|(commit|suggested) message|not (yet )?(verified|checked|run|done|tested))\b|^\W*before\W*$/i;

const FENCE = /^\s{0,12}(```|~~~)/;
const HEADING = /^\s{0,3}(#{1,6} |\*\*[^*]{1,80}\*\*:?\s*$)/;
const ITEM = /^\s{0,12}([-*+•]|\d{1,3}[.)]) /;
const QUOTED_OR_UNTICKED = /^\s{0,12}(>|([-*+]|\d{1,3}\.) (\[ \]|[☐⬜⏳]))/u;

function* sentencesIn(line: string): Generator<string> {
  // A full stop inside a code span or a quotation ends nothing.
  const marks = /`[^`]{1,300}`|"[^"]{1,300}"|“[^”]{1,300}”|(?<!\be\.g|\bi\.e)([.!?])[*_)]{0,3}(?=\s)/g;
  let from = 0;
  for (const mark of line.matchAll(marks)) {
    if (!mark[1]) continue;
    yield line.slice(from, mark.index + mark[0].length);
    from = mark.index + mark[0].length;
  }
  yield line.slice(from);
}

/** The sentences in which a report speaks for itself of what is so, each exactly as it stands there. */
export function* statementsIn(report: string): Generator<string> {
  let inCode = false;
  let skipping: "section" | "list" | undefined;
  for (const line of report.split("\n")) {
    const text = line.trim();
    if (FENCE.test(line)) inCode = !inCode;
    if (inCode || !text || FENCE.test(line)) continue;
    const start = head(text, 200);
    const isItem = ITEM.test(line) || /^[\s|]/.test(line);
    if (HEADING.test(line)) skipping = NOT_YET_SO.test(start) ? "section" : undefined;
    else if (skipping === "list" && !isItem) skipping = undefined;
    if ((skipping && isItem) || QUOTED_OR_UNTICKED.test(line)) continue;

    let last = "";
    if (!isCommitmentLine(start)) {
      for (const sentence of sentencesIn(text.replace(ITEM, ""))) {
        last = head(sentence.trim(), MAX_SENTENCE_CHARACTERS);
        if (last && !/\?\W{0,3}$/.test(sentence.slice(-4))) yield last;
      }
    }
    if (!isItem && /:\**$/.test(text.slice(-3)) && (!last || NOT_YET_SO.test(last))) skipping ??= "list";
  }
}
