import { join } from "node:path";
import { shownPath } from "@/cli/hook/tree/file-content";
import { itemsOf, type Look } from "@/cli/hook/tree/look";
import { Repository } from "@/cli/hook/tree/repository";
import { Shadow, statsOf } from "@/cli/hook/tree/shadow";
import { messageOf } from "@/cli/output";
import { isResolved, type Part } from "@/lib/rules/calls/part";
import { locate } from "@/lib/rules/calls/site";
import { Options } from "@/lib/rules/shell/options";
import { toPosix } from "@/lib/rules/workspace";
import { type Command, type Found, folderOf, type HeldCall, known, localPath, type Viewing } from "./commands";
import { type Deleted, describeDeleting, expand } from "./deleting";
import { DISCARDS, type Discarded } from "./discarding";

const deletes = ({ hazard, sentence, overwrites }: Part) =>
  (hazard === "delete" && !overwrites) || /^Deletes /.test(sentence ?? "");

function destroys({ name, parts }: Command): boolean {
  if (DISCARDS.has(name)) return parts.some(({ hazard }) => hazard === "history" || hazard === "delete");
  return parts.some((part) => deletes(part) && (part.hazard === "delete" || part.path !== undefined));
}

export const losesWork = ({ commands, parts }: HeldCall) =>
  commands.length > 0 ? commands.some(destroys) : parts.some(deletes);

const REMOVERS = ["rm", "unlink", "shred", "rimraf"];

/** For a file tool or a patch. What is routine to delete counts too, since the card allows the whole call. */
const deletedBy = (parts: Part[], look: Look) =>
  parts
    .filter((part) => deletes(part) || (part.patch && !part.patch.to))
    .flatMap(({ path }) => (path && isResolved(path) ? expand(localPath(path), look) : []));

async function lossOf(
  command: Command,
  call: HeldCall,
  { look, audience }: Viewing,
): Promise<Deleted & Partial<Discarded>> {
  if (command.parts.some(({ patch }) => patch)) return describeDeleting(deletedBy(command.parts, look), look);
  const [cwd, args] = [folderOf(command, call), known(command.args, command)];
  const options = new Options(args);
  if (REMOVERS.includes(command.name)) {
    // The rules stand a pattern in for the names that come through a pipe or from `find`.
    if (options.operands.some((operand) => operand.includes("**")))
      throw new Error("The names come from another command.");
    const targets = options.operands.flatMap((operand) =>
      expand(localPath(locate(operand, toPosix(cwd), call.site.home)), look),
    );
    const entersFolders = command.name === "rimraf" || options.mayHave("-r -R --recursive");
    return describeDeleting(
      targets.filter((target) => entersFolders || !statsOf(target)?.isDirectory()),
      look,
    );
  }
  const discard = DISCARDS.get(command.name);
  if (!discard && command.name !== "git rm") throw new Error("Only running it would tell.");
  const shadow = await Shadow.of(await Repository.around(cwd, look));
  if (!discard) {
    const tracked = itemsOf(await shadow.git(["ls-files", "-z", "--", ...options.operands], { cwd }));
    return describeDeleting(
      tracked.map((path) => join(cwd, path)),
      look,
    );
  }
  const discarded = await discard({ shadow, args, cwd, audience });
  return { ...discarded, lost: discarded.unrecoverable, missing: [...shadow.missing] };
}

/** What a call would delete or discard, and how much of that git could not bring back. */
export async function describeLoss(call: HeldCall, viewing: Viewing): Promise<Found> {
  const losses: (Deleted & Partial<Discarded>)[] = [];
  const unknown: string[] = [];
  if (call.commands.length === 0)
    losses.push(await describeDeleting(deletedBy(call.parts, viewing.look), viewing.look));
  // A removal that is routine by itself still counts, since the card allows the whole line.
  for (const command of call.commands.filter((each) => destroys(each) || REMOVERS.includes(each.name)))
    await lossOf(command, call, viewing).then(
      (loss) => losses.push(loss),
      (error) => unknown.push(`What ${command.shown} would lose is not shown. ${messageOf(error)}`),
    );
  const all = (part: "lost" | "unrecoverable") => [...new Set(losses.flatMap((loss) => loss[part]))];
  const unrecoverable = all("unrecoverable");
  // A count of nothing would read as "nothing is lost".
  const isCounted = unknown.length === 0 || all("lost").length > 0;
  return {
    files: losses.flatMap((loss) => loss.files ?? []),
    dropped_commits: losses.flatMap((loss) => loss.dropped_commits ?? []),
    lost_count: isCounted ? all("lost").length : undefined,
    unrecoverable: unrecoverable.slice(0, 1_000).map((file) => shownPath(file, viewing.audience)),
    unrecoverable_count: isCounted ? unrecoverable.length : undefined,
    missing: [...unknown, ...losses.flatMap((loss) => loss.missing)],
  };
}
