import { controlsSupervision, holdsHookSettings, isHarnessFolder } from "@/lib/rules/calls/hook-settings";
import { isResolved, scopeOf } from "@/lib/rules/calls/part";
import { describeFolder, innermost, isWithin, placeOf } from "@/lib/rules/calls/site";
import type { Invocation, Program } from "../invocation";
import { patchesFed } from "../patches";
import { runUnknown } from "../scripts";
import { addWorktree, moveWorktree } from "./git-worktrees";
import { change, type Family, localChange, read, risk, showsSecrets, subcommands, unlessDryRun } from "./table";

const discards = risk("history", "Discards uncommitted work");
const rewrites = risk("history", "Rewrites history");
const repoints = risk("remote", "Changes where a remote points");

const when =
  (names: string, then: Program, otherwise: Program, valued = ""): Program =>
  (cmd) =>
    (cmd.options(valued).mayHave(names) ? then : otherwise)(cmd);

/** Shows content, so a path that holds secrets counts, also as in `HEAD:.env`. */
function shows(cmd: Invocation): void {
  const options = cmd.options("--output -S -G --grep");
  cmd.read();
  cmd.writes(...options.values("--output"));
  if (options.has("--name-only")) cmd.output.paths = "./**/*";
  if (!options.has("--stat --name-only --name-status --oneline"))
    cmd.reads(...options.operands.map((operand) => operand.slice(operand.indexOf(":") + 1)));
}

function push(cmd: Invocation): void {
  const options = cmd.options("-o --push-option --repo --receive-pack --exec");
  const [remote, ...refs] = options.operands;
  const where =
    [refs.join(", ").replace(/^HEAD$/, "the current branch"), remote].filter(Boolean).join(" on ") ||
    "the branch's upstream";
  if (options.has("-n --dry-run") && options.hasOnly("-n --dry-run -u -v -q --tags")) return cmd.read();
  if (options.mayHave("-d --delete --prune") || refs.some((ref) => ref.startsWith(":")))
    return cmd.risky("remote", `Deletes ${where}`);
  if (options.mayHave("-f --force --force-with-lease --mirror") || refs.some((ref) => ref.startsWith("+"))) {
    return cmd.risky("history", `Force-pushes to ${where}, which can overwrite other people's work`);
  }

  const { folder } = cmd;
  const target = /^(?:[\w./~^-]+:)?(?:refs\/heads\/)?(\w[\w./-]*)$/.exec(refs.length === 1 ? (refs[0] ?? "") : "")?.[1];
  const plain =
    options.hasOnly("-u --set-upstream -q --quiet -v --verbose") &&
    cmd.typed === "git" &&
    /^\w[\w.-]*$/.test(remote ?? "");
  const scope =
    plain && remote && folder && target && target !== "HEAD"
      ? scopeOf(
          `Push to ${target} on ${remote}, without force, from ${describeFolder(folder)}`,
          "push",
          folder,
          remote,
          target,
        )
      : undefined;
  return cmd.risky("remote", `Pushes to ${where}`, scope);
}

/** Git replaces or removes the files that it is given, which matters by itself where they install a hook. */
function replacingOperands(program: Program, valued: string): Program {
  return (cmd) => {
    const paths = cmd.options(valued).operands.flatMap((operand) => cmd.paths(operand));
    cmd.alters(...paths.filter((path) => controlsSupervision(path) || isHarnessFolder(path)));
    program(cmd);
  };
}

const looksLikePath = (operand: string) => /^\.|[*]|\/$|\.[a-z]{1,5}$/i.test(operand) || !isResolved(operand);

function checkout(cmd: Invocation): void {
  const options = cmd.options("-b -B --orphan");
  if (options.has("-B")) return rewrites(cmd);
  const restoresFiles =
    options.literal.length > 0 ||
    options.operands.length > 1 ||
    (!options.has("-b") && options.operands.some((operand) => isResolved(operand) && looksLikePath(operand)));
  return (restoresFiles && !options.has("--ours --theirs")) || options.mayHave("-f --force -p --patch")
    ? discards(cmd)
    : cmd.change();
}

function reset(cmd: Invocation): void {
  const options = cmd.options();
  if (options.mayHave("--hard --merge --keep")) return discards(cmd);
  const [commit = "HEAD", path] = options.operands.map((operand) => (isResolved(operand) ? operand : undefined));
  if (options.operands.length === 1 && !isResolved(options.operands.join()) && options.literal.length === 0)
    return rewrites(cmd);
  const onlyUnstages = commit === "HEAD" || path !== undefined || options.literal.length > 0 || looksLikePath(commit);
  return onlyUnstages ? cmd.change() : rewrites(cmd);
}

/** Lists without an operand or with a listing option, and otherwise makes a branch or tag. */
const listsOrMakes: Program = (cmd) =>
  cmd.options().operands.length === 0 ||
  cmd.options().has("-l --list -a -r --contains --merged --no-merged --points-at --sort")
    ? cmd.read()
    : cmd.change();

const RUNS_CODE =
  /^(alias\.|core\.(sshcommand|fsmonitor|hookspath|askpass)|credential\.|filter\.|include|diff\.external|protocol\.|uploadpack\.)/i;
const MOVES_REMOTE = /^(remote\.|url\.|push\.|http\.|branch\..*\.(push)?remote$)/i;

function config(cmd: Invocation): void {
  const options = cmd.options("-f --file --type");
  const [key = "", value] = options.operands.filter((operand, index) => index > 0 || !/^(set|unset)$/.test(operand));
  const edits =
    options.has("--unset --unset-all --remove-section --rename-section -e --edit") || options.operands[0] === "unset";
  if (
    options.has("--get --get-all --get-regexp -l --list") ||
    /^(get|list)$/.test(key) ||
    (value === undefined && !edits)
  )
    return cmd.read();
  if (options.has("--global --system")) return cmd.risky("outside", "Changes Git's settings for every repository");
  if (MOVES_REMOTE.test(key)) return repoints(cmd);
  if (RUNS_CODE.test(key) || !isResolved(key)) return cmd.risky("code", `Changes ${key}, which decides what Git runs`);
  cmd.suspect(() => /pager|editor/i.test(key) && cmd.script(value ?? ""));
  cmd.writes(...options.values("-f --file"));
  return cmd.change();
}

const commands = subcommands(
  {
    [`status ls-tree ls-remote rev-list describe shortlog merge-base name-rev for-each-ref show-ref show-branch check-ignore check-attr
      count-objects fsck cherry var version verify-commit verify-tag verify-pack range-diff diff-tree diff-index diff-files merge-tree
      whatchanged check-ref-format grep patch-id stripspace check-mailmap show-index request-pull`]: (cmd) =>
      cmd.options().has("-O --open-files-in-pager --upload-pack") ? runUnknown(cmd) : cmd.read(),
    "log show diff blame annotate cat-file archive": shows,
    "ls-files": (cmd) => {
      cmd.read();
      cmd.output.paths = "./**/*";
    },
    "rev-parse": (cmd) => {
      cmd.read();
      if (cmd.args[0] === "--show-toplevel" && cmd.folder && placeOf(cmd.folder, cmd.site) === "workspace")
        cmd.output.text = innermost(cmd.folder, cmd.site.checkouts) ?? cmd.site.workspace;
    },
    [`add stage merge cherry-pick revert am init notes format-patch sparse-checkout update-index write-tree commit-tree
      hash-object mktree repack pack-refs maintenance rerere bundle merge-file interpret-trailers`]: change,
    mv: (cmd) => {
      const paths = cmd.options().operands.flatMap((operand) => cmd.paths(operand));
      cmd.change();
      cmd.alters(...paths.filter(controlsSupervision));
      cmd.deletes(paths.slice(0, -1).filter(holdsHookSettings), true);
    },
    "fetch pull": when(
      "--upload-pack",
      runUnknown,
      when("-f --force", rewrites, (cmd) =>
        cmd.args.some((arg) => /^\+.*:/.test(arg)) ? rewrites(cmd) : cmd.change(),
      ),
    ),
    apply: when("-R --reverse", discards, (cmd) => {
      cmd.change();
      if (!cmd.options().has("--check --stat --numstat") || cmd.options().has("--apply"))
        patchesFed(cmd, cmd.options().operands);
    }),
    commit: when("--amend", rewrites, change, "-m --message -F --file"),
    push,
    "send-pack send-email": risk("remote", "Sends commits elsewhere"),
    checkout: replacingOperands(checkout, "-b -B --orphan"),
    switch: when("-f --force --discard-changes -C --force-create", discards, change, "-c"),
    restore: (cmd) =>
      cmd.options("-s").has("-S --staged") && !cmd.options("-s").mayHave("-W --worktree")
        ? cmd.change()
        : replacingOperands(discards, "-s --source")(cmd),
    reset,
    clean: when(
      "-n --dry-run",
      read,
      replacingOperands(risk("delete", "Deletes files that Git does not track"), "-e --exclude"),
      "-e",
    ),
    "checkout-index read-tree": when("-f --force -u --reset", discards, change),
    rebase: when("--continue --abort --quit --show-current-patch", change, rewrites, "-x --exec"),
    "filter-branch filter-repo update-ref replace prune": rewrites,
    gc: unlessDryRun(when("--prune", rewrites, change)),
    "symbolic-ref": (cmd) => (cmd.options().operands.length > 1 ? cmd.change() : cmd.read()),
    reflog: subcommands({ "expire delete drop": unlessDryRun(rewrites) }, { otherwise: read }),
    branch: when(
      "-D -f --force -M -C",
      risk("history", "Deletes or overwrites a branch, merged or not"),
      when("-d --delete -m -u", change, listsOrMakes),
    ),
    tag: when("-d --delete -f --force", risk("history", "Deletes or moves a tag"), listsOrMakes, "-m"),
    stash: subcommands(
      { "list show": read, "drop clear": risk("history", "Discards stashed work") },
      { valued: "-m", otherwise: replacingOperands(change, "-m --message"), bare: change },
    ),
    rm: (cmd) => {
      const options = cmd.options();
      if (options.has("--cached")) cmd.change();
      else cmd.deletes(options.operands, options.has("-r"));
    },
    clone: (cmd) => {
      const options = cmd.options("-b --branch --depth -o --origin --filter -c --config -u --upload-pack");
      return options.has("-c --config -u --upload-pack") ? runUnknown(cmd) : cmd.change(options.operands[1]);
    },
    remote: subcommands({ "show get-url": read, "update prune set-head": change }, { otherwise: repoints }),
    config,
    worktree: subcommands({
      list: read,
      add: addWorktree,
      move: moveWorktree,
      repair: risk("history", "Rewrites the links that say which folders are worktrees"),
      remove: when("-f --force", discards, localChange),
      "prune lock unlock": change,
    }),
    submodule: subcommands({
      "status summary": read,
      "update init add sync": when("-f --force", discards, change),
      foreach: (cmd) => cmd.script(cmd.leadingOptions().rest.join(" ")),
      deinit: discards,
      "set-url": repoints,
    }),
    bisect: subcommands({ run: (cmd) => cmd.run(cmd.args) }, { otherwise: change }),
    subtree: subcommands({ push: risk("remote", "Pushes a subtree") }, { valued: "-P --prefix", otherwise: change }),
    lfs: subcommands({ "ls-files status env version": read, "push migrate prune": rewrites }, { otherwise: change }),
    credential: showsSecrets,
  },
  { otherwise: runUnknown },
);

/** In `a && cd src; cd .. && git add .` a failure of `a` would lead above the workspace, where git finds no repository. */
function leaveOutFoldersAbove({ frame: { state }, site }: Invocation): void {
  const isAbove = (cwd: string) => placeOf(cwd, site) === "outside" && isWithin(site.workspace ?? "", cwd);
  if (!state.cwds.every(isAbove)) state.cwds = state.cwds.filter((cwd) => !isAbove(cwd));
}

function runGit(cmd: Invocation): void {
  const options = cmd.leadingOptions("-C -c --git-dir --work-tree --namespace --config-env");
  cmd.alsoSpelt(["git", ...options.rest]);
  let there = cmd.with(options.rest, ".");
  for (const folder of options.values("-C --work-tree")) there = there.with(options.rest, folder);
  for (const setting of options.values("-c --config-env")) {
    const [key = "", ...value] = setting.split("=");
    if (RUNS_CODE.test(key) || MOVES_REMOTE.test(key) || !isResolved(key))
      cmd.risky("code", `Overrides ${key}, which decides what Git runs or where it sends`);
    cmd.suspect(() => /pager|editor/i.test(key) && cmd.script(value.join("=")));
  }
  // Counts as a redirection, so that no grant is offered or used.
  if (!options.hasOnly("-C --no-pager -P")) there.frame.state.assigned.add("GIT_DIR");
  if (/^(add|commit|stash|checkout|switch|fetch|pull|merge)$/.test(options.rest[0] ?? "")) leaveOutFoldersAbove(there);
  commands(there);
}

export const git: Family = { git: runGit };
