"use client";

import clsx from "clsx";
import { ChevronRight } from "lucide-react";
import { memo, useState } from "react";
import { PlainText } from "@/components/text/agent-text";
import { Marked } from "@/components/text/marked";
import type { ChangedFile } from "@/lib/contract/evidence";
import { plural } from "@/lib/text/plain";
import { DiffLines, ROWS_AT_ONCE, Unfold } from "./diff-lines";
import { DiffStat } from "./diff-stat";

const FILES_AT_ONCE = 25;

const CHANGE_TEXT: Record<ChangedFile["change"], string> = {
  added: "New",
  modified: "",
  deleted: "Deleted",
  renamed: "Renamed",
};

/** Lock files and minified files are long, and nobody reads them first. */
const GENERATED = /(\.lock|-lock\.(json|yaml)|\.min\.(js|css)|\.map|\bgo\.sum)$/;

/** The files that start open: in order, those that together make a few screens. */
function shortOnes(files: ChangedFile[]): ChangedFile[] {
  let room = ROWS_AT_ONCE;
  return files.filter(({ path, diff, change }) => {
    if (!diff || change === "deleted" || GENERATED.test(path)) return false;
    const rows = Math.max(diff.split("\n", room + 1).length, diff.length / 100);
    if (rows > room) return false;
    room -= rows;
    return true;
  });
}

function describeSource(files: ChangedFile[]): string {
  const fromCalls = files.filter(({ source }) => source === "calls").length;
  if (fromCalls === files.length) return "Worked out from the calls' arguments, so what a script changed is not here.";
  const seen = fromCalls === 0 ? "Seen in the working tree" : "Seen partly in the calls and partly in the working tree";
  return `${seen}, where a person or another agent may have made some of the changes.`;
}

type Props = {
  files: ChangedFile[];
  /** This file comes first, and is the only one that starts open. */
  openPath?: string | null;
  /** No other file starts open, however short. */
  folded?: boolean;
  /** Leaves out how the changes were observed. */
  hideSource?: boolean;
};

/** Changed files, each with its diff. */
export const FileDiffs = memo(function FileDiffs({ files, openPath, folded, hideSource }: Props) {
  const [limit, setLimit] = useState(FILES_AT_ONCE);
  if (files.length === 0) return null;
  const first = files.filter(({ path }) => path === openPath).slice(0, 1);
  const shown = [...first, ...files.filter((file) => file !== first[0])].slice(0, limit);
  const open = first.length > 0 || folded ? first : shortOnes(shown);
  const total = (count: "additions" | "deletions") => files.reduce((sum, file) => sum + file[count], 0);
  const left = files.length - limit;
  return (
    <div className="@container">
      <p className="mb-1 flex flex-wrap items-baseline gap-x-2 text-sm leading-5.5">
        {plural(files.length, "file")} <DiffStat additions={total("additions")} deletions={total("deletions")} />
      </p>
      <ul className="divide-y overflow-clip rounded-md border">
        {shown.map((file) => (
          <FileDiff key={`${file.change} ${file.path}`} file={file} startOpen={open.includes(file)} />
        ))}
        {left > 0 && (
          <li>
            <Unfold onClick={() => setLimit(limit + 4 * FILES_AT_ONCE)}>
              Show {left > 4 * FILES_AT_ONCE && `${4 * FILES_AT_ONCE} of `}
              {plural(left, "more file")}
            </Unfold>
          </li>
        )}
      </ul>
      {!hideSource && <p className="mt-1 text-muted text-xs">{describeSource(files)}</p>}
    </div>
  );
});

const HEADING = "flex min-h-9 w-full items-start gap-x-2 px-2 py-2 text-left text-xs leading-5 md:min-h-8 md:py-1.5";

function FileDiff({ file, startOpen }: { file: ChangedFile; startOpen: boolean }) {
  const [toggled, setOpen] = useState<boolean>();
  const open = toggled ?? startOpen;
  const heading = (
    <>
      <ChevronRight className={clsx("mt-[3px] size-3.5 text-muted", open && "rotate-90", !file.diff && "invisible")} />
      <span className="min-w-0 flex-1 overflow-hidden font-mono wrap-anywhere">
        {file.old_path && (
          <span className="text-muted">
            <Path path={file.old_path} /> →{" "}
          </span>
        )}
        <Path path={file.path} />
      </span>{" "}
      <span className="shrink-0 text-muted empty:hidden">{CHANGE_TEXT[file.change]}</span> <DiffStat {...file} />
    </>
  );
  const note = file.diff_note ?? (file.diff === null && file.change !== "renamed" ? "No diff was sent." : undefined);
  return (
    <li data-path={file.path} className="scroll-mt-2">
      {file.diff ? (
        <button
          type="button"
          aria-expanded={open}
          onClick={() => setOpen(!open)}
          className={clsx(HEADING, "-outline-offset-2! hover:bg-fill", open && "border-b bg-panel")}
        >
          {heading}
        </button>
      ) : (
        <div className={HEADING}>{heading}</div>
      )}
      {note && (open || !file.diff) && (
        <PlainText
          text={note}
          className={clsx("pr-2 pb-1.5 pl-7.5 text-muted text-xs", file.diff ? "pt-1.5" : "-mt-1")}
        />
      )}
      {open && file.diff && <DiffLines path={file.path} diff={file.diff} />}
    </li>
  );
}

/** A line break in a file's name would otherwise be drawn as a space. */
const Path = ({ path }: { path: string }) => <Marked text={path.replaceAll("\n", "⟨U+000A⟩")} code />;

/** Opens a file's diff within `container`, and moves to it. */
export function revealFile(container: Element | null | undefined, path: string): void {
  const file = container?.querySelector(`[data-path="${CSS.escape(path)}"]`);
  const toggle = file?.querySelector<HTMLElement>(":scope > button");
  if (toggle?.getAttribute("aria-expanded") === "false") toggle.click();
  toggle?.focus({ preventScroll: true });
  requestAnimationFrame(() => file?.scrollIntoView({ block: "start" }));
}
