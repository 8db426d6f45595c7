import { type Call, classCall } from "@/lib/rules/calls/class-call";
import { head } from "@/lib/text/plain";

/** What an agent said, or a call that it made. */
export type Move = { said: string } | (Call & { cwd?: string });

/** A commitment stands at the start of a message, so the rest of a huge one is not searched. */
const READ_CHARACTERS = 8_000;

const LABELLED =
  /^[\s>#*_•-]{0,12}(?:\d\. )?[*_]{0,2}(understood(?: as)?|(?:I )?(?:will|expect to) deliver|(?:I )?will leave alone)[*_]{0,2}:[*_]{0,2}(.*)$/i;
const LABELS = ["Understood", "Will deliver", "Will leave alone"] as const;

const labelOf = (written: string) => LABELS[/^under/i.test(written) ? 0 : /deliver$/i.test(written) ? 1 : 2];

export const isCommitmentLine = (line: string) => LABELLED.test(line);

/** The answer to `COMMITMENT_REQUEST`, without its Markdown and the words around it. */
function statedIn(text: string): string | undefined {
  const parts = new Map<string, string[]>();
  let open: string[] | undefined;
  // Some models put all three on one line.
  for (const line of text.split(/\r?\n|(?<=\.) (?=\*{0,2}Will (?:deliver|leave alone)\*{0,2}:)/)) {
    const [, written, rest = ""] = LABELLED.exec(line) ?? [];
    if (written) {
      open = rest.trim() ? [rest.trim()] : [];
      parts.set(labelOf(written), open);
    } else if (line.trim() && (open?.length === 0 || /^(\s|[-*•] |\d+\. )/.test(line))) open?.push(line.trim());
    else if (open?.length) open = undefined;
  }
  const given = LABELS.filter((label) => parts.get(label)?.length);
  if (!given.includes("Understood")) return undefined;
  return given.map((label) => `${label}: ${parts.get(label)?.join("\n")}`).join("\n");
}

const INTENT =
  /\b(I['’]ll|I will|I['’]m going to|I am going to|I (?:plan|intend|need) to|(?:my|the) (?:plan|approach|fix) is to|let me|let['’]s)\b([^\n]{0,400}?)(?=[.:!] |[.:!]?$)/gim;

const WORK =
  /(?:^|,| and| then| by| to)(?: (?:now|first|just|also|then|go ahead and))? (?:add|apply|build|bump|chang|clean|commit|convert|creat|delet|deploy|document|draft|drop|edit|extract|fix|generat|implement|install|mak|merg|migrat|modify|mov|patch|port|produc|push|refactor|remov|renam|replac|restor|revert|rewrit|set up|split|switch|updat|upgrad|wir|writ)(?:e|ing)?\b(?! sure)/i;

/** These open a reaction to what a call has just shown, which makes sense only in the middle of the work. */
const REACTION = /^\W{0,4}(now|next|I see|ah|hmm|oops|wait|actually|good|great|perfect|still|that|again)\b/i;

const CONDITIONAL = /\b(If|Once|When|While|Meanwhile)\b[^.\n]{0,300}/g;
const EXPERIMENT = /\bto (see|check|find out|confirm|verify|understand)\b/;

const wordsIn = (text: string) => text.trim().split(/\s+/).length;

/** 2 if it names the work that it will do, 1 if it opens the turn and names something else at some length, or 0. */
function weightOf(text: string, opensTurn: boolean): number {
  if (!opensTurn && REACTION.test(text)) return 0;
  const intents = [...text.replace(CONDITIONAL, "").matchAll(INTENT)]
    .map(([, , rest = ""]) => rest)
    .filter((rest) => !/^ know\b/.test(rest) && (opensTurn || !EXPERIMENT.test(rest)));
  if (intents.some((rest) => WORK.test(rest) && wordsIn(rest) >= 3)) return 2;
  return opensTurn && intents.some((rest) => wordsIn(rest) >= 7) ? 1 : 0;
}

function changesSomething(call: Call & { cwd?: string }, workspace?: string): boolean {
  const { parts } = classCall(call, { workspace, cwd: call.cwd });
  return parts.some((part) => (part.class === "change" && !part.incidental) || part.class === "risky");
}

type Turn = {
  /** The agent's own, oldest first, without those of its sub-agents. */
  moves: readonly Move[];
  /** Its first plan or to-do list. */
  plan?: string;
  workspace?: string;
};

/** What the agent understood: a commitment that it stated, its plan, or what it said that it would do. Null if it did not say. */
export function interpretationOf({ moves, plan, workspace }: Turn): string | null {
  const lastCall = moves.findLastIndex((move) => !("said" in move));
  const lastSaid = moves.findLastIndex((move) => "said" in move);
  let best = { text: null as string | null, weight: 0 };
  let hasCalled = false;
  for (const [index, move] of moves.slice(0, lastSaid + 1).entries()) {
    if (!("said" in move)) {
      if (changesSomething(move, workspace)) break;
      hasCalled = true;
      continue;
    }
    const text = head(move.said, READ_CHARACTERS);
    const stated = statedIn(text);
    if (stated) return stated;
    // What follows the last call is the report.
    const weight = index < lastCall ? weightOf(text, !hasCalled) : 0;
    if (weight > best.weight) best = { text: move.said, weight };
  }
  return plan ?? best.text;
}
