import { compareTrees } from "@/cli/hook/tree/compare";
import { linesOf } from "@/cli/hook/tree/look";
import { Repository } from "@/cli/hook/tree/repository";
import { Shadow } from "@/cli/hook/tree/shadow";
import { oneLine } from "@/lib/text/plain";
import { type Command, type Found, folderOf, type HeldCall, type Viewing } from "./commands";
import { listCommits, listDropped, revisionsOf } from "./commits";
import { type Destination, destinationOfPush, destinationOfRequest } from "./destination";
import { Rehearsal } from "./rehearsal";

const isPush = ({ name, parts }: Command) => name === "git push" && parts.some((part) => part.class === "risky");
const opensRequest = ({ name, args }: Command) =>
  /^(gh pr|glab mr) (create|new)$/.test([name, ...args.slice(0, 2)].join(" "));

export const pushIn = ({ commands }: HeldCall) => commands.find(isPush) ?? commands.find(opensRequest);

/** Where a push would go and with which commits, which is all that an approval of it rests on. */
export async function locatePush(call: HeldCall, push: Command, { look }: Viewing) {
  const repository = await Repository.around(folderOf(push, call), look);
  const [shadow, branch] = await Promise.all([Shadow.of(repository), repository.branch()]);
  const rehearsal = new Rehearsal(shadow, branch);
  const position = call.commands.indexOf(push);
  for (const command of call.commands.slice(0, position)) await rehearsal.play(command);
  for (const later of call.commands.slice(position + 1).filter(isPush))
    shadow.missing.add(`${later.shown} also pushes, and is not shown.`);
  const destination = await (isPush(push) ? destinationOfPush : destinationOfRequest)(rehearsal, push);
  // A fetch changes what a force would drop, but nothing about an ordinary push.
  const pinned = destination.updates.map(({ name, source, current, forced }) => [name, source, forced && current]);
  return { rehearsal, destination, fingerprint: JSON.stringify([destination.address, pinned]) };
}

type Located = Awaited<ReturnType<typeof locatePush>>;
type Update = Destination["updates"][number];

/** What the remote has already: a branch's own commits, or for a new branch those of all branches. */
const alreadyThere = ({ current }: Update, { known }: Destination) => (current ? [current] : [...known.values()]);

/** The commit against which the diff is taken. */
async function baseOf(shadow: Shadow, update: Update & { source: string }, destination: Destination): Promise<string> {
  if (update.forced && update.current) return update.current;
  const input = revisionsOf({ tips: [update.source], except: alreadyThere(update, destination) });
  const walked = linesOf(await shadow.git(["rev-list", "--boundary", "--stdin"], { input }));
  if (walked.length === 0) return update.source;
  const edges = walked.filter((line) => line.startsWith("-")).map((line) => line.slice(1));
  if (edges.length === 0) return shadow.emptyTree();
  return (await shadow.git(["merge-base", update.source, ...edges.slice(0, 100)])).trim();
}

export async function describePush({ rehearsal, destination }: Located, { audience }: Viewing): Promise<Found> {
  const { shadow, made } = rehearsal;
  const { updates, known } = destination;
  const sending = updates.flatMap(({ source, ...update }) => (source ? [{ ...update, source }] : []));
  const lists = await Promise.all(
    sending.map((update) => listCommits(shadow, { tips: [update.source], except: alreadyThere(update, destination) })),
  );
  const commits = [...new Map(lists.flatMap((list) => list.commits).map((commit) => [commit.id, commit])).values()];

  const overwritten = updates.filter(({ forced, current }) => forced && current);
  const dropped = await Promise.all(
    overwritten.map(({ name, source, current = "" }) => {
      const others = [...known].flatMap(([branch, id]) => (branch === name ? [] : [id]));
      return listDropped(shadow, { tips: [current], except: source ? [source] : others });
    }),
  );
  if (updates.some(({ forced }) => forced))
    shadow.missing.add(
      "The remote was not asked, so commits that reached it after the last fetch would be dropped unseen.",
    );

  const moving = sending.filter((update, index) => lists[index]?.count || (update.forced && update.current));
  const [first] = moving;
  if (first && moving.length > 1) shadow.missing.add(`The diff is that of ${oneLine(first.name)} alone.`);
  const files = first
    ? await compareTrees(shadow, { from: await baseOf(shadow, first, destination), to: first.source }, audience)
    : [];
  return {
    commits: commits.map(({ id, subject }) => ({ id: made.has(id) ? "" : id, subject })),
    commit_count: Math.max(commits.length, ...lists.map(({ count }) => count)),
    dropped_commits: dropped.flat(),
    target: oneLine(destination.target, 400),
    default_branch: destination.isDefaultBranch,
    files,
    missing: [...shadow.missing],
  };
}
