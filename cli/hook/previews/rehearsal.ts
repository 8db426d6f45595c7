import { isInside } from "@/cli/hook/tree/inside";
import { itemsOf, linesOf } from "@/cli/hook/tree/look";
import { isUntracked, type Shadow } from "@/cli/hook/tree/shadow";
import { HOLE } from "@/lib/rules/calls/part";
import { Options } from "@/lib/rules/shell/options";
import { type Command, known } from "./commands";

const COMMIT_VALUES = "-m --message -F --file -C -c --author --date --fixup --squash --trailer -t --cleanup";

/** Plays, in the shadow, the `git add`, `commit` and new branch that a command line has before its push. */
export class Rehearsal {
  /** The ids of the commits that exist only here. */
  readonly made = new Set<string>();
  /** The branches that have moved. */
  readonly branches = new Map<string, string>();
  head: string | undefined;

  constructor(
    readonly shadow: Shadow,
    public branch: string | undefined,
  ) {
    this.head = shadow.head;
  }

  async play(command: Command): Promise<void> {
    const isHere = command.folder !== undefined && isInside(command.folder, this.shadow.repository.root);
    const followed = isHere && (await this.#follow(command));
    const changesThings = command.parts.some((part) => part.class !== "read" && part.class !== "check");
    if (!followed && changesThings)
      this.shadow.missing.add(`${command.shown} runs first, and what it changes is not shown.`);
  }

  async #follow(command: Command): Promise<boolean> {
    if (command.name === "git add") return this.#add(command);
    if (command.name === "git commit") return this.#commit(command);
    if (command.name !== "git checkout" && command.name !== "git switch") return false;
    const options = new Options(known(command.args, command), "-b -B -c -C --create");
    const created = options.value("-b -B -c -C --create");
    if (!created || options.operands.length > 0)
      throw new Error(`${command.shown} runs first, and changes what would be pushed.`);
    this.branch = created;
    this.#moveTo(this.head);
    return true;
  }

  #moveTo(commit: string | undefined): void {
    this.head = commit;
    if (this.branch && commit) this.branches.set(this.branch, commit);
  }

  async #stage(within: { cwd?: string; pathspecs: string[] }, { untracked }: { untracked: boolean }): Promise<void> {
    const differing = (await this.shadow.status(within)).filter((file) => file.unstaged !== " ");
    await this.shadow.stage(differing.filter((file) => untracked || !isUntracked(file)).map(({ path }) => path));
  }

  async #add(command: Command): Promise<boolean> {
    const options = new Options(known(command.args, command));
    if (!options.hasOnly("-A --all -u --update -f --force -v --verbose")) return false;
    const { operands: pathspecs } = options;
    if (pathspecs.length === 0 && !options.has("-A --all -u --update")) return true;
    const untracked = !options.has("-u --update");
    await this.#stage({ cwd: command.folder, pathspecs }, { untracked });
    if (untracked && options.has("-f --force")) {
      const listing = [
        "ls-files",
        "-z",
        "--others",
        "--full-name",
        "--",
        ...(pathspecs.length > 0 ? pathspecs : [":/"]),
      ];
      await this.shadow.stage(itemsOf(await this.shadow.git(listing, { cwd: command.folder })));
    }
    return true;
  }

  async #commit(command: Command): Promise<boolean> {
    const { shadow, head } = this;
    const options = new Options(command.args, COMMIT_VALUES);
    if (options.has("--dry-run -p --patch --interactive")) return false;
    const pathspecs = known(options.operands, command);
    const isPartial = pathspecs.length > 0 && !options.has("-i --include");
    const staged = isPartial ? await shadow.writeTree() : undefined;
    // A commit of named files leaves out whatever else is staged.
    if (isPartial) await shadow.git(["read-tree", head ?? "--empty"]);
    if (pathspecs.length > 0 || options.has("-a --all"))
      await this.#stage({ cwd: command.folder, pathspecs }, { untracked: isPartial });
    const tree = await shadow.writeTree();
    if (staged) {
      await shadow.git(["read-tree", staged]);
      await this.#stage({ cwd: command.folder, pathspecs }, { untracked: true });
    }

    const described = head ? await shadow.git(["log", "-1", "--format=%T%n%P.%n%s", head]) : "";
    const [lastTree, lastParents = "", lastSubject = ""] = linesOf(described);
    const amends = options.has("--amend");
    if (tree === lastTree && !amends && !options.has("--allow-empty")) return true;
    const parents = amends ? (lastParents.match(/[\da-f]+/g) ?? []) : head ? [head] : [];
    const message =
      options.values("-m --message")[0]?.replaceAll(HOLE, "") || (amends && lastSubject) || "A new commit";
    const input = `${message.trim().split("\n")[0]}\n`;
    const id = (
      await shadow.git(["commit-tree", tree, ...parents.flatMap((parent) => ["-p", parent])], { input })
    ).trim();
    this.made.add(id);
    this.#moveTo(id);
    return true;
  }

  /** The commit that a name will stand for by then. */
  async commit(name: string): Promise<string | undefined> {
    if (name === "HEAD" || name === "@") return this.head;
    return this.branches.get(name.replace(/^refs\/heads\//, "")) ?? this.shadow.repository.commit(name);
  }
}
