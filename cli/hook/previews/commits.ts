import { itemsOf } from "@/cli/hook/tree/look";
import type { Shadow } from "@/cli/hook/tree/shadow";
import { maskTokens } from "@/lib/text/mask";
import { oneLine } from "@/lib/text/plain";

export const MAX_LISTED = 200;

type Range = { tips: string[]; except: string[] };

export const revisionsOf = ({ tips, except }: Range) =>
  [...tips, ...except.map((id) => `^${id}`)].map((line) => `${line}\n`).join("");

/** The commits that `tips` reach and `except` do not, newest first. */
export async function listCommits(shadow: Shadow, range: Range) {
  if (range.tips.length === 0) return { commits: [], count: 0 };
  const input = revisionsOf(range);
  const [listed, count] = await Promise.all([
    shadow.git(["log", "-z", "--format=%H %s", `--max-count=${MAX_LISTED}`, "--stdin"], { input }),
    shadow.git(["rev-list", "--count", "--stdin"], { input }),
  ]);
  const commits = itemsOf(listed).map((item) => {
    const [id = "", ...words] = item.split(" ");
    return { id, subject: oneLine(maskTokens(words.join(" ").slice(0, 2_000)), 300) };
  });
  return { commits, count: Number(count) };
}

export async function listDropped(shadow: Shadow, range: Range) {
  const { commits, count } = await listCommits(shadow, range);
  if (count > commits.length)
    shadow.missing.add(`${count} commits would be dropped, of which the newest ${MAX_LISTED} are listed.`);
  return commits;
}
