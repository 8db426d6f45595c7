import { toolScope } from "@/lib/rules/calls/class-call";
import { type Scope, wordSet } from "@/lib/rules/calls/part";
import { isDeed, namesSecrets, wordsOf } from "@/lib/rules/calls/verbs";
import { withoutBounds } from "@/lib/rules/policy/bounded-scope";
import type { Consent } from "@/lib/rules/policy/consent";
import { reasonOfUncovered, type Verdict } from "@/lib/rules/recovery/route";

const SHARED_BRANCHES = wordSet(
  "main master trunk dev develop staging stable release releases prod production live pages",
);

const LOOKING =
  wordSet(`get list read find search lookup view show describe inspect status check analyze analyse explain
  calculate think thinking resolve docs snapshot screenshot navigate wait`);

const soundsHarmless = (words: string[]) => !words.some((word) => isDeed(word) || namesSecrets(word));

const partsOf = (key: string) => JSON.parse(withoutBounds(key)) as string[];

/** A tool that only looks pays nobody, so its rule need not keep to the customer that one call looked up. */
function asRule({ key, words }: Scope): Scope {
  const [kind, tool = ""] = partsOf(key);
  return kind === "tool" ? toolScope(tool) : { key, words };
}

function isSafeAsRule({ key }: Scope): boolean {
  const [kind, ...named] = partsOf(key);
  const words = named.flatMap(wordsOf);
  if (kind === "push") return !wordsOf(named.at(-1) ?? "").some((word) => SHARED_BRANCHES.has(word));
  if (kind === "program") return soundsHarmless(words);
  // No list holds every word for moving money, so a tool's name must say that it only looks.
  if (kind === "tool")
    return soundsHarmless(words) && wordsOf(named[0]?.split("__").at(-1) ?? "").some((word) => LOOKING.has(word));
  return kind === "comment";
}

/**
 * The standing rules that a pilot may suggest in place of a card. Nobody has looked at the call, so this is less than
 * the card would have offered to grant.
 */
export function safeOffer({ reason }: Verdict, consent: Consent): Scope[] {
  return reason === reasonOfUncovered(consent) && !consent.asksByDefault && consent.offer.every(isSafeAsRule)
    ? consent.offer.map(asRule)
    : [];
}
