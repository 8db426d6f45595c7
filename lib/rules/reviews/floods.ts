import { type ReviewGroup, RISKS } from "@/lib/contract/reviews";

/** A run with more waiting reviews than this is a flood. */
export const MOST_OF_RUN = 30;
/** So is an agent or a key that, apart from the floods inside it, has more than this, or has too many such floods. */
const MOST_LOOSE = 50;
const MOST_GROUPS = 3;

/** What waits in one flooding run, or, without `run`, in all the other runs of one agent under one key. */
export type Waiting = ReviewGroup & { agent: string };

type Folded = { groups: ReviewGroup[]; loose: number };

const totalOf = (parts: ReviewGroup[]) => parts.reduce((sum, { count }) => sum + count, 0);

const joined = (parts: Folded[]): Folded => ({
  groups: parts.flatMap(({ groups }) => groups),
  loose: parts.reduce((sum, { loose }) => sum + loose, 0),
});

function splitBy(parts: Waiting[], field: "key" | "agent"): [string, Waiting[]][] {
  const split = new Map<string, Waiting[]>();
  for (const part of parts) {
    if (!split.has(part[field])) split.set(part[field], []);
    split.get(part[field])?.push(part);
  }
  return [...split];
}

/**
 * The floods among a list's reviews, each as narrow as it can be, so that other work under the same key stays in view.
 * What fills the whole list buries nothing and is no group. That is also why opening a group shows what is inside it.
 */
export function findFloods(all: Waiting[]): ReviewGroup[] {
  const total = totalOf(all);
  const foldRun = (part: Waiting): Folded =>
    part.run !== null && part.count < total ? { groups: [part], loose: 0 } : { groups: [], loose: part.count };

  function fold(name: Pick<ReviewGroup, "key" | "agent">, parts: Waiting[], inside: Folded): Folded {
    const count = totalOf(parts);
    if (count === total || (inside.loose <= MOST_LOOSE && inside.groups.length <= MOST_GROUPS)) return inside;
    const risk = RISKS.find((risk) => parts.some((part) => part.risk === risk)) ?? "high";
    return { groups: [{ ...name, run: null, count, risk }], loose: 0 };
  }

  const keys = splitBy(all, "key").map(([key, ofKey]) => {
    const agents = splitBy(ofKey, "agent").map(([agent, parts]) =>
      fold({ key, agent }, parts, joined(parts.map(foldRun))),
    );
    return fold({ key, agent: null }, ofKey, joined(agents));
  });
  return joined(keys).groups;
}
