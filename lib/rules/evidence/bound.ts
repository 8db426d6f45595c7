import { type ChangedFile, EVIDENCE_LIMITS, type Evidence } from "@/lib/contract/evidence";
import { head, plural } from "@/lib/text/plain";

const CUT = "The rest of this diff is in the download.";
const LEFT_OUT = "This diff is in the download.";

/** The files that a finding names keep their place and their diff, whatever else must go. */
export function boundFiles(
  files: ChangedFile[],
  concerning: (string | null)[] = [],
): { files: ChangedFile[]; missing: string[] } {
  const byConcern = files.toSorted((a, b) => Number(concerning.includes(b.path)) - Number(concerning.includes(a.path)));
  let room = EVIDENCE_LIMITS.allDiffCharacters;
  const kept = new Map(
    byConcern.slice(0, EVIDENCE_LIMITS.files).map((file): [ChangedFile, ChangedFile] => {
      const start = head(file.diff ?? "", Math.min(room, EVIDENCE_LIMITS.diffCharacters));
      room -= start.length;
      if (start.length === (file.diff ?? "").length) return [file, file];
      const wholeLines = start.slice(0, start.lastIndexOf("\n") + 1);
      return [file, { ...file, diff: wholeLines || null, diff_note: wholeLines ? CUT : LEFT_OUT }];
    }),
  );
  const hidden = files.length - kept.size;
  const wasCut = [...kept].some(([whole, shown]) => whole !== shown);
  return {
    files: files.flatMap((file) => kept.get(file) ?? []),
    missing: [
      ...(hidden > 0 ? [`The download lists ${plural(hidden, "more file")}.`] : []),
      ...(wasCut ? ["Some diffs are too long to show whole. The download has them."] : []),
    ],
  };
}

/** Evidence of a size that a page can draw. Of a long list it keeps the end, which says how things stand. */
export function boundEvidence<Whole extends Evidence>(whole: Whole): Whole {
  const { files, missing } = boundFiles(
    whole.files,
    whole.findings.map(({ path }) => path),
  );
  const latest = <Item>(items: Item[], name: string): Item[] => {
    const hidden = items.length - EVIDENCE_LIMITS.items;
    if (hidden > 0) missing.push(`The download lists ${plural(hidden, `earlier ${name}`)}.`);
    return items.slice(-EVIDENCE_LIMITS.items);
  };
  return {
    ...whole,
    files,
    checks: latest(whole.checks, "check"),
    effects: latest(whole.effects, "effect"),
    claims: latest(whole.claims, "claim"),
    plan: latest(whole.plan, "plan item"),
    findings: whole.findings.slice(0, EVIDENCE_LIMITS.items),
    missing: [...whole.missing, ...missing],
  };
}
