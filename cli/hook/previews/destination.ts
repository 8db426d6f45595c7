// Where a push or a pull request would go, by git's own rules and from what this clone last heard of the remote.
import { withoutCredentials } from "@/cli/hook/tree/repository";
import { Options } from "@/lib/rules/shell/options";
import { type Command, known } from "./commands";
import type { Rehearsal } from "./rehearsal";

/** One ref of the remote. Without `source` it is deleted; without `current` it is new. */
type Update = { name: string; source?: string; current?: string; forced: boolean };

export type Destination = {
  /** For the card. */
  target: string;
  address: string;
  updates: Update[];
  /** The remote's branches, by name. */
  known: Map<string, string>;
  isDefaultBranch?: boolean;
};

const MAX_UPDATES = 50;

async function remoteNamed({ shadow }: Rehearsal, name: string) {
  const { repository } = shadow;
  const address =
    (await repository.setting(`remote.${name}.pushurl`)) ?? (await repository.setting(`remote.${name}.url`));
  const refs = await repository.refs(`refs/remotes/${address ? name : "(none)"}/`);
  const branches = new Map([...refs].filter(([branch]) => branch !== "HEAD").map(([branch, { id }]) => [branch, id]));
  // Only a clone records the default branch. Elsewhere a lone `main` or `master` is taken for it.
  const usual = ["main", "master"].filter((branch) => branches.has(branch));
  const defaultBranch = refs.get("HEAD")?.pointsTo || (usual.length === 1 ? usual[0] : undefined);
  const label = address ? name : withoutCredentials(name);
  if (branches.size === 0)
    shadow.missing.add(`This clone has no record of what ${label} holds, so every commit counts as new.`);
  return { label, address: address ?? name, branches, defaultBranch };
}

const shortName = (ref: string) => ref.replace(/^refs\/heads\//, "");

async function refspecsOf(rehearsal: Rehearsal, remote: string, options: Options): Promise<string[]> {
  const { repository } = rehearsal.shadow;
  const named = options.operands.slice(1);
  if (options.mayHave("-d --delete")) return named.map((name) => `:${name}`);
  const configured = (await repository.settings()).get(`remote.${remote}.push`) ?? [];
  if (options.has("--all --branches --mirror"))
    return [...new Set([...(await repository.refs("refs/heads/")).keys(), ...rehearsal.branches.keys()])].map(
      (branch) => `refs/heads/${branch}:${branch}`,
    );
  if (options.has("--tags"))
    named.push(...[...(await repository.refs("refs/tags/")).keys()].map((tag) => `refs/tags/${tag}`));
  if (named.length > 0 || options.has("--tags")) {
    if (configured.length > 0) throw new Error(`The setting remote.${remote}.push may send it to other branches.`);
    return named;
  }
  if (configured.length > 0) return configured;
  return (await repository.setting("push.default")) === "matching" ? [":"] : ["HEAD"];
}

async function readRefspec(rehearsal: Rehearsal, refspec: string): Promise<Omit<Update, "current">> {
  const { repository } = rehearsal.shadow;
  if (/^\+?:$|\*/.test(refspec)) throw new Error("It pushes branches by a pattern.");
  const [from = "", to] = refspec.replace(/^\+/, "").split(":");
  const source = from ? await rehearsal.commit(from) : undefined;
  if (from && !source) throw new Error(`There is no commit named ${from} yet.`);
  const own = from === "HEAD" || from === "@" ? rehearsal.branch : shortName(from);
  const followsUpstream = /^(upstream|tracking)$/.test((await repository.setting("push.default")) ?? "");
  const name = to || (followsUpstream && (await repository.setting(`branch.${own}.merge`))) || own;
  if (!name) throw new Error("No branch is checked out.");
  return { name: shortName(name), source, forced: refspec.startsWith("+") };
}

export async function destinationOfPush(rehearsal: Rehearsal, command: Command): Promise<Destination> {
  const { shadow, branch } = rehearsal;
  const options = new Options(known(command.args, command), "-o --push-option --repo --receive-pack --exec");
  const settings = [`branch.${branch}.pushremote`, "remote.pushdefault", `branch.${branch}.remote`];
  const configured = await Promise.all(settings.map((key) => shadow.repository.setting(key)));
  const name = options.operands[0] ?? options.value("--repo") ?? configured.find(Boolean) ?? "origin";
  const { label, address, branches, defaultBranch } = await remoteNamed(rehearsal, name);
  const refspecs = await refspecsOf(rehearsal, name, options);
  if (refspecs.length > MAX_UPDATES) throw new Error(`It pushes more than ${MAX_UPDATES} branches or tags.`);
  if (options.has("--mirror --prune")) shadow.missing.add("The remote's branches that it would delete are not shown.");

  const forced = options.mayHave("-f --force --force-with-lease --mirror");
  const updates = (await Promise.all(refspecs.map((refspec) => readRefspec(rehearsal, refspec)))).map((update) => ({
    ...update,
    current: branches.get(update.name),
    forced: forced || update.forced || !update.source,
  }));
  return {
    target: updates.map((update) => `${label}/${update.name}`).join(", ") || label,
    address,
    updates,
    known: branches,
    isDefaultBranch: defaultBranch ? updates.some((update) => update.name === defaultBranch) : undefined,
  };
}

const REQUEST_VALUES =
  "-B --base -H --head -R --repo -t --title -b --body -F --body-file --target-branch --source-branch";

export async function destinationOfRequest(rehearsal: Rehearsal, command: Command): Promise<Destination> {
  const { repository } = rehearsal.shadow;
  const options = new Options(command.args, REQUEST_VALUES);
  const [baseFlags, headFlags] =
    command.name === "gh" ? ["-B --base", "-H --head"] : ["-b --target-branch", "--source-branch"];
  if (options.has("-R --repo"))
    rehearsal.shadow.missing.add("It names a repository, which may not be this clone's remote.");
  // In a fork, these tools open the request in the repository that it was forked from.
  const name = (await repository.setting("remote.upstream.url")) ? "upstream" : "origin";
  const { label, address, branches, defaultBranch } = await remoteNamed(rehearsal, name);
  const [base = "", head = ""] = known(
    [options.value(baseFlags) ?? defaultBranch ?? "", options.value(headFlags) ?? "HEAD"],
    command,
  );
  const [current, source] = [branches.get(base), await rehearsal.commit(head.replace(/^.*:/, ""))];
  if (!current || !source) throw new Error("This clone does not have both of the pull request's branches.");
  const updates = [{ name: base, source, current, forced: false }];
  return { target: `a pull request into ${label}/${base}`, address, updates, known: branches };
}
