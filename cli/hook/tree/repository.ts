import { existsSync, realpathSync } from "node:fs";
import { resolve } from "node:path";
import { itemsOf, type Look, linesOf } from "./look";

export class NoRepository extends Error {}

/**
 * The agent's repository, of which only settings and refs are read directly. All that touches files or objects goes
 * through a `Shadow`, since there git would run programs that the settings name.
 */
export class Repository {
  #settings: Promise<Map<string, string[]>> | undefined;

  private constructor(
    readonly look: Look,
    readonly root: string,
    /** Holds the index. It differs from `commonFolder` in a linked worktree. */
    readonly gitFolder: string,
    readonly commonFolder: string,
  ) {}

  static async around(folder: string, look: Look): Promise<Repository> {
    if (!existsSync(folder)) throw new NoRepository("The folder does not exist.");
    const paths = await readIn(folder, look, [
      "rev-parse",
      "--show-toplevel",
      "--absolute-git-dir",
      "--git-common-dir",
    ]).catch((error) => {
      throw /not a git repository|in a work tree/.test(error.message)
        ? new NoRepository("The folder is not in a git repository.")
        : error;
    });
    const [root = "", gitFolder = "", commonFolder = ""] = linesOf(paths);
    return new Repository(look, resolve(root), resolve(gitFolder), resolve(realpathSync(folder), commonFolder));
  }

  #read(...args: string[]): Promise<string> {
    return readIn(this.root, this.look, args);
  }

  /** Every value of each key, with section and name in lower case. */
  settings(): Promise<Map<string, string[]>> {
    this.#settings ??= this.#read("config", "--list", "-z").then((output) => {
      const settings = new Map<string, string[]>();
      for (const [key = "", ...lines] of itemsOf(output).map((item) => item.split("\n")))
        settings.set(key, [...(settings.get(key) ?? []), lines.length > 0 ? lines.join("\n") : "true"]);
      return settings;
    });
    return this.#settings;
  }

  async setting(key: string): Promise<string | undefined> {
    return (await this.settings()).get(key)?.at(-1);
  }

  /** Nothing on a detached HEAD. */
  async branch(): Promise<string | undefined> {
    return /^refs\/heads\/(.+)/.exec(await this.#read("symbolic-ref", "-q", "HEAD"))?.[1];
  }

  /** The id of the commit that a name such as `HEAD~2` stands for, if there is one. */
  async commit(name: string): Promise<string | undefined> {
    if (name.startsWith("-")) return undefined;
    return /^[\da-f]+$/m.exec(await this.#read("rev-parse", "-q", "--verify", `${name}^{commit}`))?.[0];
  }

  /** The refs under a prefix such as `refs/heads/`, by the rest of their names. */
  async refs(prefix: string): Promise<Map<string, { id: string; pointsTo: string }>> {
    const lines = linesOf(
      await this.#read("for-each-ref", "--format=%(refname) %(objectname) %(symref)", "--", prefix),
    );
    return new Map(
      lines
        .map((line) => line.split(" "))
        .map(([name = "", id = "", target = ""]) => [
          name.slice(prefix.length),
          { id, pointsTo: target.slice(prefix.length) },
        ]),
    );
  }
}

function readIn(folder: string, look: Look, args: string[]): Promise<string> {
  // A partial clone fetches an object that it lacks, with a program of the settings' choosing.
  const offline = { GIT_NO_LAZY_FETCH: "1", GIT_ALLOW_PROTOCOL: "none" };
  // The monitor starts whenever the index is read, which a name such as `:file` does.
  return look.git(["--no-pager", "-c", "core.fsmonitor=", "-C", folder, ...args], {
    env: { ...process.env, ...offline, GIT_OPTIONAL_LOCKS: "0" },
    mayFindNothing: true,
  });
}

/** A remote's address without its user, password or query, any of which can be a credential. */
export function withoutCredentials(address: string): string {
  const url = /^(?:[\w+.-]+::)?[\w+.-]+:\/\/(?:.*@)?([^?#]*)/s.exec(address)?.[1];
  // What follows "helper::" is a command line or the like, which can hold anything.
  if (url === undefined && address.includes("::")) return address.slice(0, address.indexOf("::"));
  return (url ?? address.replace(/^.*@/s, "").replace(/^([^/:]{2,}):\/?/, "$1/")).replace(/(\.git)?\/*$/, "");
}
