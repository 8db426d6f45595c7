import type { Preview } from "@/lib/contract/evidence";
import type { Card } from "@/lib/contract/timeline";
import { oneLine, plural } from "@/lib/text/plain";

export type Worry = {
  text: string;
  /** It cannot be undone. */
  grave?: boolean;
  call_id: string | null;
  path: string | null;
};

const worry = (text: string, grave?: boolean): Worry => ({ text, grave, call_id: null, path: null });

/** Nearly every remote is called origin, so only another one is worth naming in a short sentence. */
export const branchOf = (target: string) => oneLine(target.replace(/^origin\//, ""), 80);

export const unrecoverableCount = ({ unrecoverable_count, unrecoverable }: Preview) =>
  Math.max(unrecoverable_count ?? 0, unrecoverable.length);

function lossesOf(preview: Preview): Worry[] {
  const { dropped_commits: dropped, target } = preview;
  const files = unrecoverableCount(preview);
  return [
    dropped.length > 0 && `Drops ${plural(dropped.length, "commit")}${target ? ` from ${branchOf(target)}` : ""}`,
    files > 0 && `Git cannot bring back ${plural(files, "file")}`,
  ].flatMap((text) => (text ? worry(text, true) : []));
}

/** The facts that speak against a yes, the most worrying first: what cannot be undone, then what the step has done. */
export function worriesOf({ evidence }: Card): Worry[] {
  if (!evidence) return [];
  const { preview, findings } = evidence;
  return [
    ...(preview ? lossesOf(preview) : []),
    ...findings,
    ...(preview?.default_branch ? [worry("Pushes to the default branch")] : []),
  ];
}

/** Which of a card's two lists of files opens the one that its first worry concerns, if either has a diff of it. */
export function worryingFile(card: Card): { path: string; list: "preview" | "step" } | undefined {
  const path = worriesOf(card)[0]?.path;
  const preview = card.evidence?.preview;
  const [pushed, changed] = [preview?.kind === "push" ? preview.files : [], card.evidence?.files].map((files) =>
    files?.find((file) => file.path === path && file.diff),
  );
  if (!path || !(pushed || changed)) return undefined;
  // A push can hold another change to the same file than the one that the step made.
  const isSame = pushed?.additions === changed?.additions && pushed?.deletions === changed?.deletions;
  return { path, list: !changed || isSame ? "preview" : "step" };
}
