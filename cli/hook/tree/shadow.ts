import {
  copyFileSync,
  lstatSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  statSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { plural } from "@/lib/text/plain";
import { isSecretFile, MAX_FILE_BYTES } from "./file-content";
import { itemsOf } from "./look";
import type { Repository } from "./repository";

/** The settings that say how files are read. None of them names a program. */
const KEPT_SETTINGS =
  /^core\.(autocrlf|eol|filemode|symlinks|ignorecase|precomposeunicode|trustctime|checkstat|longpaths|sparsecheckout(cone)?)$/;

const MAX_CHANGED_FILES = 10_000;
const MAX_HASHED_BYTES = 32 * 1024 * 1024;

/** How a file differs from the last commit, in the two letters of `git status`: one for the index, one for the file. */
export type FileStatus = { path: string; staged: string; unstaged: string };

export const isUntracked = ({ unstaged }: FileStatus) => unstaged === "?";

/** A pipe or a device under the name of a file would never end. */
function copyIfFile(from: string, to: string): void {
  const stats = statSync(from, { throwIfNoEntry: false });
  if (!stats?.isFile()) return;
  copyFileSync(from, to);
  // Git reads every file that is as new as the index, since its time alone cannot show that it is unchanged.
  const seconds = Math.floor(stats.mtimeMs / 1_000);
  utimesSync(to, seconds, seconds);
}

/**
 * A git folder of our own over the agent's working tree. It borrows the repository's objects and starts from a copy of its
 * index, so nothing there is written. Git sees no settings but ours, so it runs no filter, monitor, hook or diff program.
 */
export class Shadow {
  /** What could not be looked at, each as a sentence. */
  readonly missing = new Set<string>();

  private constructor(
    readonly repository: Repository,
    readonly head: string | undefined,
    private readonly flags: string[],
    private readonly env: NodeJS.ProcessEnv,
  ) {}

  /** New objects go to `objectsFolder`, if they are to outlast the look. */
  static async of(repository: Repository, objectsFolder?: string): Promise<Shadow> {
    const { look, root, gitFolder, commonFolder } = repository;
    const [settings, head] = await Promise.all([repository.settings(), repository.commit("HEAD")]);
    const folder = mkdtempSync(join(look.scratch, "git-"));
    const objects = objectsFolder ?? join(folder, "objects");
    for (const each of [join(folder, "refs"), join(folder, "info"), join(objects, "info")])
      mkdirSync(each, { recursive: true });
    writeFileSync(join(objects, "info/alternates"), `${join(commonFolder, "objects")}\n`);
    writeFileSync(join(folder, "HEAD"), `${head ?? "ref: refs/heads/unborn"}\n`);
    const format =
      settings.get("extensions.objectformat")?.at(-1) === "sha256" ? "[extensions]\nobjectformat=sha256\n" : "";
    writeFileSync(join(folder, "config"), `[core]\nrepositoryformatversion=${format ? 1 : 0}\n${format}`);
    // Otherwise a line in .gitattributes could pass a text file off as binary, and so hide its diff.
    writeFileSync(join(folder, "info/attributes"), "* !diff\n");
    for (const name of ["info/exclude", "shallow"]) copyIfFile(join(commonFolder, name), join(folder, name));
    for (const name of readdirSync(gitFolder).filter((each) => /^(index|sharedindex\.\w+)$/.test(each)))
      copyIfFile(join(gitFolder, name), join(folder, name));

    const ignores =
      settings
        .get("core.excludesfile")
        ?.at(-1)
        ?.replace(/^~(?=\/)/, homedir()) ??
      join(process.env.XDG_CONFIG_HOME || join(homedir(), ".config"), "git/ignore");
    const kept = [...settings]
      .filter(([key]) => KEPT_SETTINGS.test(key))
      .map(([key, values]) => `${key}=${values.at(-1)}`);
    const ours = [`core.excludesfile=${ignores}`, "core.safecrlf=false", "core.fsync=none", "core.compression=1"];
    return new Shadow(
      repository,
      head,
      [...kept, ...ours].flatMap((setting) => ["-c", setting]),
      {
        ...process.env,
        ...Object.fromEntries(
          Object.keys(process.env).flatMap((name) => (/^GIT_/i.test(name) ? [[name, undefined]] : [])),
        ),
        ...{ HOME: folder, XDG_CONFIG_HOME: folder, GIT_CONFIG_NOSYSTEM: "1", GIT_ATTR_NOSYSTEM: "1" },
        ...{ GIT_DIR: folder, GIT_WORK_TREE: root, GIT_OBJECT_DIRECTORY: objects, GIT_OPTIONAL_LOCKS: "0" },
        // A commit that is made here has the same id each time, so that two looks can be compared.
        ...{ GIT_AUTHOR_NAME: "preview", GIT_AUTHOR_EMAIL: "preview", GIT_AUTHOR_DATE: "@4000000000 +0000" },
        ...{ GIT_COMMITTER_NAME: "preview", GIT_COMMITTER_EMAIL: "preview", GIT_COMMITTER_DATE: "@4000000000 +0000" },
      },
    );
  }

  /** Paths in `args` are read from `cwd`, the repository's root by default. */
  git(args: string[], { input, cwd, mayFindNothing }: { input?: string; cwd?: string; mayFindNothing?: boolean } = {}) {
    const { look, root } = this.repository;
    return look.git([...this.flags, "-C", cwd ?? root, ...args], { env: this.env, input, mayFindNothing });
  }

  async emptyTree(): Promise<string> {
    return (await this.git(["mktree"])).trim();
  }

  /** The files that differ from the last commit, with paths from the root. Ignored files are not among them. */
  async status(within: { cwd?: string; pathspecs?: string[] } = {}): Promise<FileStatus[]> {
    // To see whether a submodule is dirty, git would run itself in there, with that repository's settings.
    const flags = ["--porcelain", "-z", "--untracked-files=all", "--no-renames", "--ignore-submodules=dirty"];
    const output = await this.git(["status", ...flags, "--", ...(within.pathspecs ?? [])], { cwd: within.cwd });
    return itemsOf(output).map((item) => ({ staged: item.charAt(0), unstaged: item.charAt(1), path: item.slice(3) }));
  }

  /** As `git add` does, which is not used because it also runs git in submodules. */
  async stage(paths: string[]): Promise<void> {
    if (paths.length > MAX_CHANGED_FILES)
      throw new Error(`More than ${plural(MAX_CHANGED_FILES, "file")} are changed or untracked.`);
    const gone: string[] = [];
    const stored: string[] = [];
    const onlyHashed: string[] = [];
    for (const path of paths) {
      const file = join(this.repository.root, path);
      const stats = statsOf(file);
      if (path.endsWith("/")) this.missing.add("Folders that are git repositories of their own were not looked into.");
      else if (!stats) gone.push(path);
      else if (stats.size > MAX_HASHED_BYTES) this.missing.add("Changed files of more than 32 MiB were not looked at.");
      else (stats.size > MAX_FILE_BYTES || isSecretFile(file) ? onlyHashed : stored).push(path);
    }
    const batches = { "--force-remove": gone, "--add": stored, "--add --info-only": onlyHashed };
    for (const [flags, batch] of Object.entries(batches))
      if (batch.length > 0)
        await this.git(["update-index", ...flags.split(" "), "--remove", "--replace", "-z", "--stdin"], {
          input: `${batch.join("\0")}\0`,
        });
  }

  /** The id of the tree that the index holds. */
  async writeTree(): Promise<string> {
    return (await this.git(["write-tree", "--missing-ok"])).trim();
  }
}

/** Nothing if the path is gone, also where a file now stands in place of one of its folders. */
export function statsOf(path: string) {
  try {
    return lstatSync(path);
  } catch {
    return undefined;
  }
}
