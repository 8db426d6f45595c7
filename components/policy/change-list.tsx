import { useState } from "react";
import { Marked } from "@/components/text/marked";
import { Button } from "@/components/ui/button";
import { plural } from "@/lib/text/plain";

/** Past the `first` few, changes are folded, so that a dialog's buttons stay within reach. */
export function ChangeList({ changes, first = 12 }: { changes: string[]; first?: number }) {
  const [showsAll, setShowsAll] = useState(false);
  if (changes.length === 0) return <p className="text-soft">This is the same as the saved policy.</p>;
  return (
    <>
      <ul aria-label="Changes" className="grid min-w-0 list-disc grid-cols-1 gap-1 pl-5 wrap-anywhere">
        {(showsAll ? changes : changes.slice(0, first)).map((change, index) => (
          <li key={index}>
            <Marked text={change} code />
          </li>
        ))}
      </ul>
      {changes.length > first && (
        <Button className="justify-self-start" onClick={() => setShowsAll(!showsAll)}>
          {showsAll ? "Show fewer" : `Show ${plural(changes.length - first, "more change")}`}
        </Button>
      )}
    </>
  );
}
