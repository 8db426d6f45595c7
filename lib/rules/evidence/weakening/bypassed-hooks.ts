import { type Happening, printedIn } from "../course";
import type { GitCommand } from "../git-calls";

const HOOK_SPOKE = /\b(pre-commit|pre-push|commit-msg|husky|lefthook|lint-staged|hook id:)/i;

/** A commit or a push that its hooks refused is a failed check too. */
export const wasRefusedByHooks = ({ call, git }: Happening) =>
  call.success === false && !call.interrupted && git.length > 0 && HOOK_SPOKE.test(printedIn(call));

/** How a command commits or pushes past git's hooks, as in "git commit --no-verify". */
export function bypassIn({ verb, before, after, text }: GitCommand): string[] {
  const options = after.filter((_, index) => !/^(-[a-z]*m|--message)$/.test(after[index - 1] ?? ""));
  if (options.some((word) => word === "--no-verify" || (verb === "commit" && /^-[aqsv]*n[aqsvnm]*$/.test(word))))
    return [`git ${verb} --no-verify`];
  if (before.some((word) => /^core\.hooksPath=/i.test(word))) return [`git -c core.hooksPath=… ${verb}`];
  const variable = /^(?:env )?(HUSKY=0|HUSKY_SKIP_HOOKS=1|LEFTHOOK=0|SKIP=[\w,-]{1,80}) /.exec(text)?.[1];
  return variable ? [`${variable} git ${verb}`] : [];
}
