import clsx from "clsx";
import { GitCommitHorizontal, Trash2 } from "lucide-react";
import { FileDiffs } from "@/components/diff/file-diffs";
import { Fact, Facts } from "@/components/evidence/fact";
import { Missing } from "@/components/evidence/missing";
import { Marked } from "@/components/text/marked";
import { Labelled } from "@/components/ui/page";
import type { Preview } from "@/lib/contract/evidence";
import type { Card } from "@/lib/contract/timeline";
import { plural } from "@/lib/text/plain";
import { isPullRequest } from "./preview-question";
import { unrecoverableCount, worryingFile } from "./worries";

const LABELS: Record<Preview["kind"], string> = {
  push: "Would push",
  loss: "Would lose",
  overwrite: "Would overwrite",
};

/** What a held call would do, as its harness saw it when the card opened. */
export function Consequence({ card, edited }: { card: Card; edited: boolean }) {
  const preview = card.evidence?.preview;
  if (!preview) return null;
  const worrying = worryingFile(card);
  return (
    <>
      {preview.dropped_commits.length > 0 && (
        <Labelled label="Would drop">
          <Commits label="Dropped commits" commits={preview.dropped_commits} dropped />
        </Labelled>
      )}
      <Labelled label={isPullRequest(preview) ? "Would propose" : LABELS[preview.kind]}>
        <div data-files="preview" className="grid grid-cols-1 gap-1.5">
          {edited && <p className="text-amber text-sm">This is what the call would do without the edit.</p>}
          {preview.kind === "push" && <Push preview={preview} />}
          {preview.kind === "loss" && <Loss preview={preview} />}
          {preview.kind === "overwrite" && preview.files.length === 0 && <NothingSeen preview={preview} />}
          <FileDiffs
            files={preview.files}
            openPath={worrying?.list === "preview" ? worrying.path : undefined}
            folded={worrying !== undefined}
            hideSource
          />
          <Missing missing={preview.missing} />
        </div>
      </Labelled>
    </>
  );
}

/** Where something could not be looked at, an empty preview does not mean that nothing would happen. */
function NothingSeen({ preview }: { preview: Preview }) {
  return preview.missing.length === 0 && <p className="text-soft">No file would change.</p>;
}

function Push({ preview }: { preview: Preview }) {
  const { commits, commit_count: count, target, default_branch: isDefault, missing } = preview;
  const amount = count > 0 ? plural(count, "commit") : missing.length > 0 ? "Unknown commits" : "No new commits";
  return (
    <div>
      <p className="overflow-hidden text-sm leading-5.5 wrap-anywhere">
        {amount}
        {target && (
          <>
            {isPullRequest(preview) ? " in " : " to "}
            <Marked text={target} code />
          </>
        )}
        {isDefault !== null && (
          <span className={isDefault ? "font-medium text-amber" : "text-muted"}>
            , {isDefault ? "the" : "not the"} default branch
          </span>
        )}
      </p>
      <Commits label="Commits" commits={commits} />
      <Unlisted count={count - commits.length} noun="older commit" />
    </div>
  );
}

function Loss({ preview }: { preview: Preview }) {
  const { lost_count: count, unrecoverable } = preview;
  const forGood = unrecoverableCount(preview);
  if (!count && forGood === 0) return preview.files.length === 0 && <NothingSeen preview={preview} />;
  const isKnown = preview.unrecoverable_count !== null && preview.missing.length === 0;
  return (
    <div>
      <p className="text-sm leading-5.5">
        {plural(count ?? forGood, "file")}.{" "}
        {forGood > 0 ? (
          <span className="font-medium text-red">Git cannot bring back {forGood.toLocaleString("en")}:</span>
        ) : (
          isKnown && <span className="text-muted">Git can bring {count === 1 ? "it" : "all of them"} back.</span>
        )}
      </p>
      <Facts label="Files that git cannot bring back">
        {unrecoverable.map((path, index) => (
          <Fact key={index} tone="red" icon={Trash2}>
            <span className="font-mono text-xs">
              <Marked text={path} code />
            </span>
          </Fact>
        ))}
      </Facts>
      <Unlisted count={forGood - unrecoverable.length} noun="more file" />
    </div>
  );
}

function Commits({ label, commits, dropped }: { label: string; commits: Preview["commits"]; dropped?: boolean }) {
  return (
    <Facts label={label}>
      {commits.map(({ id, subject }, index) => (
        <Fact key={index} tone={dropped ? "red" : "grey"} icon={GitCommitHorizontal}>
          <span className={clsx("mr-1 text-muted text-xs", id && "font-mono")}>
            <Marked text={id.slice(0, 7) || "To be committed"} code />
          </span>{" "}
          <Marked text={subject} />
        </Fact>
      ))}
    </Facts>
  );
}

function Unlisted({ count, noun }: { count: number; noun: string }) {
  return count > 0 && <p className="py-1 text-muted text-xs">And {plural(count, noun)}, not listed.</p>;
}
