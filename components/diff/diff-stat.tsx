/** "+14 −6". */
export function DiffStat({ additions, deletions }: { additions: number; deletions: number }) {
  if (additions === 0 && deletions === 0) return null;
  return (
    <span className="shrink-0 whitespace-nowrap">
      {additions > 0 && <span className="text-green">+{additions.toLocaleString("en")}</span>}
      {additions > 0 && deletions > 0 && " "}
      {deletions > 0 && <span className="text-red">−{deletions.toLocaleString("en")}</span>}
    </span>
  );
}
