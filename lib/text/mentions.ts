type Named = { id: string; name: string };

export type Mention = { start: number; end: number; ids: string[] };

const WORD = /[\p{L}\p{N}]/u;

/** Full names, longest first, and then the first names that only one person has. */
function spellingsOf(people: readonly Named[]): [spelling: string, ids: string[]][] {
  const [full, first] = [new Map<string, string[]>(), new Map<string, string[]>()];
  for (const { id, name } of people) {
    const lower = name.toLowerCase();
    const [firstName = lower] = lower.split(" ");
    full.set(lower, [...(full.get(lower) ?? []), id]);
    first.set(firstName, [...(first.get(firstName) ?? []), id]);
  }
  return [...[...full].sort(([a], [b]) => b.length - a.length), ...[...first].filter(([, ids]) => ids.length === 1)];
}

/** Finds "@" and a person's name, in any letter case. The "@" of an e-mail address is no mention. */
export function findMentions(text: string, people: readonly Named[]): Mention[] {
  const spellings = spellingsOf(people);
  const found: Mention[] = [];
  for (const { index: start } of text.matchAll(/(?<![\p{L}\p{N}])@(?=[^\s@])/gu)) {
    if (start < (found.at(-1)?.end ?? 0)) continue;
    const rest = text.slice(start + 1, start + 202).toLowerCase();
    const match = spellings.find(([name]) => name && rest.startsWith(name) && !WORD.test(rest.charAt(name.length)));
    if (match) found.push({ start, end: start + 1 + match[0].length, ids: match[1] });
  }
  return found;
}

/** The start of a name that is being typed at the end of `text`, after its "@". */
export const mentionBeingTyped = (text: string): string | undefined =>
  /(?<![\p{L}\p{N}])@([^@\n]{0,40})$/u.exec(text)?.[1];
