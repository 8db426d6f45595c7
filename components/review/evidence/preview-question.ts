import type { Preview } from "@/lib/contract/evidence";
import { oneLine, plural } from "@/lib/text/plain";
import { branchOf } from "./worries";

export const isPullRequest = ({ target }: Preview) => target?.startsWith("a pull request") === true;

function askAboutPush(preview: Preview): string | undefined {
  const { commit_count: count, target, dropped_commits: dropped } = preview;
  if (count === 0 || !target) return undefined;
  const commits = plural(count, "commit");
  if (isPullRequest(preview)) return `Open ${oneLine(target, 100)}, with ${commits}?`;
  return `${dropped.length > 0 ? "Force-push" : "Push"} ${commits} to ${branchOf(target)}?`;
}

function askAboutLoss({ lost_count: count, files, dropped_commits: dropped }: Preview): string | undefined {
  const commits = dropped.length > 0 && plural(dropped.length, "commit");
  if (!count) return commits ? `Drop ${commits}?` : undefined;
  const loss = `${files.length > 0 ? "Discard the changes to" : "Delete"} ${plural(count, "file")}`;
  return commits ? `${loss}, and drop ${commits}?` : `${loss}?`;
}

function askAboutOverwrite({ files }: Preview): string | undefined {
  const [first, ...others] = files.filter(({ change }) => change !== "added");
  if (!first) return undefined;
  return `Overwrite ${others.length > 0 ? plural(others.length + 1, "file") : oneLine(first.path, 100)}?`;
}

const ASK = { push: askAboutPush, loss: askAboutLoss, overwrite: askAboutOverwrite };

/** "Push 2 commits to fix/tax?", or nothing where the preview holds too little to say. */
export const askAboutPreview = (preview: Preview) => ASK[preview.kind](preview);
