import { commandsOf } from "./commands";
import type { RecordedCall } from "./record";

/** `before` holds git's own options, and `after` those of its subcommand. */
export type GitCommand = { verb: string; before: string[]; after: string[]; text: string; proven: boolean };

/** The commands with which a call commits, merges or pushes. One is `proven` if the call's success shows its own. */
export function gitCommandsIn(call: RecordedCall, workspace: string | undefined): GitCommand[] {
  return commandsOf(call, workspace).flatMap(({ name, words, text, provenBySuccess }) => {
    if (name !== "git") return [];
    let at = 1;
    while (words[at]?.startsWith("-")) at += /^(-[cC]|--git-dir|--work-tree)$/.test(words[at] ?? "") ? 2 : 1;
    const [verb = "", ...after] = words.slice(at);
    const counts = /^(commit|push|merge)$/.test(verb) && !after.includes("--dry-run");
    return counts ? [{ verb, before: words.slice(1, at), after, text, proven: provenBySuccess }] : [];
  });
}
