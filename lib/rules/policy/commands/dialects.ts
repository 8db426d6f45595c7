import { wordSet } from "@/lib/rules/calls/part";

// How programs spell their arguments, so that a rule and a command can be compared by meaning.

type Entry = {
  /** Groups of options that mean the same, apart by commas, with the long name last. "=" ends a group that takes a value. */
  options?: string;
  /** Options that stand for several others. */
  implies?: Record<string, string>;
  /** Options that force, delete or reach further targets, although their names do not say so. */
  sweeping?: string;
  /** Other names for a subcommand. */
  synonyms?: Record<string, string>;
  /** How many of the first operands name a subcommand. */
  subcommandWords?: number;
  /** From this operand on, each is a separate target, and their order means nothing. */
  targetsFrom?: number;
  /** `getopt` accepts abbreviations and ends its options at `--`. With `words`, `-name` is one option and no bundle. */
  style?: "getopt" | "words";
};

const FILE_TOOL = { subcommandWords: 0, style: "getopt" } as const;
const FORCE = "-f --force";
const RECURSIVE = "-r -R --recursive";
const KUBE = "-n --namespace=, --context=, --kube-context=, --kubeconfig=, --cluster=, -o --output=, -l --selector=";
const COMPOSE = "-f --file=, -p --project-name=, --profile=, --env-file=, --project-directory=";

/** A key lists programs or, after a colon, their subcommands, which add to the entry above them. */
const ENTRIES: Record<string, Entry> = {
  "rm rmdir unlink shred trash rimraf": {
    ...FILE_TOOL,
    options: `${FORCE}, ${RECURSIVE}, -d --dir, -v --verbose, -i --interactive`,
    sweeping: "--recursive --no-preserve-root",
    targetsFrom: 0,
  },
  "remove-item": { ...FILE_TOOL, style: "words", options: "--force, --recurse", sweeping: "--recurse", targetsFrom: 0 },
  "cp mv ln": { ...FILE_TOOL, options: `${FORCE}, ${RECURSIVE}, -t --target-directory=, -s --symbolic, -v --verbose` },
  "chmod chown chgrp": { ...FILE_TOOL, options: "-R --recursive, -f --silent, -v --verbose", targetsFrom: 1 },
  "cat head less more tee touch mkdir truncate dd ls": { ...FILE_TOOL, options: "-f, -r" },
  tail: { ...FILE_TOOL, options: "-f --follow, -n --lines=" },
  "grep egrep rg": { ...FILE_TOOL, options: `-f --file=, ${RECURSIVE}, -i --ignore-case` },
  "sed awk jq": { ...FILE_TOOL, options: "-f --file=, -r, -i --in-place" },
  tar: { ...FILE_TOOL, options: "-f --file=, -r --append, -C --directory=, -x --extract, -c --create" },
  "test [ ps cut sort date readlink": { subcommandWords: 0, options: "-f, -r" },
  "kill pkill killall": {
    subcommandWords: 0,
    options: "-f --full, -s --signal=",
    sweeping: "-9",
    targetsFrom: 0,
  },
  "find gfind": { subcommandWords: 0, style: "words" },
  rsync: {
    subcommandWords: 0,
    options: "-f --filter=, -r --recursive, -R --relative, -e --rsh=",
    implies: { "--del": "--delete" },
  },
  "ssh scp": { subcommandWords: 0, options: "-i=, -o=, -l=, -F=, -J=" },
  "make just task rake gradle gradlew mvn mvnw": { subcommandWords: 0, options: "-f --file=, -C --directory=" },
  curl: {
    subcommandWords: 0,
    options: `-X --request=, -d --data=, --data-raw=, --data-binary=, --data-urlencode=, --json=, -F --form=, -H --header=,
      -o --output=, -T --upload-file=, -u --user=, -A --user-agent=, -b --cookie=, -w --write-out=, -m --max-time=, -r --range=,
      --retry=, --connect-timeout=, -x --proxy=, -K --config=, -f --fail, -s --silent, -S --show-error, -L --location,
      -k --insecure, -O --remote-name, -R --remote-time, -i --include, -I --head, -v --verbose`,
    sweeping: "--config --proxy --resolve --connect-to --unix-socket --url",
    targetsFrom: 0,
  },
  wget: {
    subcommandWords: 0,
    options:
      "-O --output-document=, -q --quiet, --method=, --header=, --post-data=, --post-file=, -P --directory-prefix=",
    targetsFrom: 0,
  },
  psql: {
    subcommandWords: 0,
    options: "-c --command=, -f --file=, -d --dbname=, -h --host=, -p --port=, -U --username=",
  },
  "mysql mariadb": { subcommandWords: 0, options: "-e --execute=, -D --database=, -h --host=, -P --port=, -u --user=" },
  git: {
    options: `-C=, -c=, --git-dir=, --work-tree=, -P --no-pager, ${FORCE}, -q --quiet, -v --verbose`,
    subcommandWords: 1,
    style: "getopt",
  },
  "git: push": {
    options: `-d --delete, -u --set-upstream, -n --dry-run, -o --push-option=, --repo=, --exec --receive-pack=, --all, --tags,
      --follow-tags, --branches, --mirror, --prune, --force-with-lease, --force-if-includes, --no-verify, --recurse-submodules`,
    implies: { "--mirror": "--mirror --force --delete --all", "--prune": "--prune --delete" },
    sweeping: "--all --branches --tags --follow-tags --repo --receive-pack --recurse-submodules",
    targetsFrom: 2,
  },
  "git: commit": { options: "-m --message=, -F --file=, -a --all, -n --no-verify, --amend" },
  "git: branch": {
    options: "-d --delete, -m --move, -c --copy, -r --remotes, -a --all",
    implies: { "-D": "--delete --force", "-M": "--move --force", "-C": "--copy --force" },
    targetsFrom: 1,
  },
  "git: tag": { options: "-d --delete, -m --message=, -a --annotate", targetsFrom: 1 },
  "git: clean": { options: "-d, -x, -X, -n --dry-run, -e --exclude=", sweeping: "-d -x -X" },
  "git: reset": { options: "--hard, --soft, --mixed, --merge, --keep", sweeping: "--hard --merge --keep" },
  "git: checkout": { options: "-b=, -B=", sweeping: "-B" },
  "git: switch": { options: "-c --create=, -C --force-create=, -f --discard-changes --force" },
  "git: stash": { options: "-m --message=, -u --include-untracked" },
  "git: rebase": { options: "-i --interactive, -x --exec=" },
  "git: log grep diff show": { options: "-S=, -G=, --grep=, -C, -c" },
  "gh glab": {
    options: `-R --repo=, -t --title=, -b --body=, -F --body-file=, -B --base=, -H --head=, -l --label=, -q --jq=, --json=,
      -f --fill, -r --rebase, -s --squash, -d --draft`,
    sweeping: "--admin",
    subcommandWords: 2,
  },
  "gh glab: pr mr": { options: "-m --merge" },
  "gh glab: pr mr: merge close": { options: "-d --delete-branch" },
  "gh glab: pr mr: checkout": { options: FORCE },
  "gh glab: api": { options: "-X --method=, -f --raw-field=, -F --field=, -H --header=" },
  "npm pnpm yarn bun": {
    options:
      "-g --global, -D --save-dev, --prefix=, -C --dir=, --cwd=, --filter=, --workspace=, --registry=, --tag=, -r",
    synonyms: {
      i: "install",
      add: "install",
      un: "uninstall",
      rm: "uninstall",
      remove: "uninstall",
      t: "test",
      "run-script": "run",
    },
    subcommandWords: 1,
  },
  pip: {
    options: "-r --requirement=, -f --find-links=, -U --upgrade, -e --editable=, -i --index-url=",
    subcommandWords: 1,
  },
  "docker podman nerdctl": {
    options: "-H --host=, --context=, -a --all",
    synonyms: {
      "container rm": "rm",
      "container remove": "rm",
      "container run": "run",
      "container exec": "exec",
      "container kill": "kill",
      "container stop": "stop",
      "image rm": "rmi",
      "image remove": "rmi",
      "image push": "push",
    },
    subcommandWords: 1,
  },
  "docker podman nerdctl: compose": {
    options: `${COMPOSE}, -v --volumes, -d --detach`,
    sweeping: "--volumes --rmi",
    subcommandWords: 2,
  },
  "docker podman nerdctl: compose: rm": { options: FORCE },
  "docker podman nerdctl: compose: logs": { options: "-f --follow" },
  "docker podman nerdctl: build buildx": { options: "-f --file=, -t --tag=" },
  "docker podman nerdctl: logs": { options: "-f --follow" },
  "docker podman nerdctl: run exec": {
    options: "-v --volume=, -e --env=, -p --publish=, -w --workdir=, -u --user=, --name=, --rm",
  },
  "docker podman nerdctl: rm rmi push stop kill": {
    options: `${FORCE}, -v --volumes`,
    sweeping: "--volumes --all --all-tags",
    targetsFrom: 1,
  },
  "kubectl oc": {
    options: `${KUBE}, -f --filename=, -R --recursive, -k --kustomize=, -c --container=, -A --all-namespaces, --all, --force`,
    sweeping: "--all --all-namespaces",
    subcommandWords: 1,
  },
  "kubectl oc: logs": { options: "-f --follow" },
  "kubectl oc: delete": { targetsFrom: 2 },
  helm: {
    options: `${KUBE}, -f --values=, --set=, -A --all-namespaces`,
    synonyms: { delete: "uninstall", del: "uninstall", un: "uninstall" },
    subcommandWords: 1,
  },
  "terraform tofu terragrunt": {
    options: "--var=, --var-file=, --target=, --auto-approve, --destroy",
    sweeping: "--replace",
    subcommandWords: 1,
    style: "words",
  },
  "go java openssl ffmpeg": { style: "words" },
  "aws gcloud az": {
    options: "--profile=, --region=, --project=, --output=, --query=, --format=",
    sweeping: "--recursive",
    subcommandWords: 2,
  },
  "ansible ansible-playbook": { subcommandWords: 0, options: "-f --forks=, -i --inventory=, -l --limit=" },
};

export type KnownOption = { means: string[]; takesValue: boolean };

export type Dialect = Pick<Entry, "subcommandWords" | "targetsFrom" | "style"> & {
  options: ReadonlyMap<string, KnownOption>;
  sweeping: ReadonlySet<string>;
  synonyms: ReadonlyMap<string, string>;
};

export const UNKNOWN_DIALECT: Dialect = { options: new Map(), sweeping: new Set(), synonyms: new Map() };

function extend(base: Dialect, { options = "", implies = {}, sweeping = "", synonyms = {}, ...rest }: Entry): Dialect {
  const known = new Map(base.options);
  for (const group of options.split(",")) {
    const names = group.match(/[^\s=]+/g) ?? [];
    for (const name of names) known.set(name, { means: names.slice(-1), takesValue: group.endsWith("=") });
  }
  for (const [name, means] of Object.entries(implies)) known.set(name, { means: means.split(" "), takesValue: false });
  return {
    ...base,
    ...rest,
    options: known,
    sweeping: new Set([...base.sweeping, ...wordSet(sweeping)]),
    synonyms: new Map([...base.synonyms, ...Object.entries(synonyms)]),
  };
}

/** By "git", and by "git push". */
export const DIALECTS = new Map<string, Dialect>();
for (const [key, entry] of Object.entries(ENTRIES)) {
  const levels = key.split(":").map((names) => [...wordSet(names)]);
  const paths = levels.reduce((parents, names) =>
    parents.flatMap((parent) => names.map((name) => `${parent} ${name}`)),
  );
  for (const path of paths) {
    const parent = DIALECTS.get(path.replace(/ ?\S+$/, ""));
    DIALECTS.set(path, extend(parent ?? UNKNOWN_DIALECT, entry));
  }
}

/** What a short option usually means, for a program whose entry does not say. */
export const USUAL_MEANINGS = new Map([
  ["-f", "--force"],
  ["-r", "--recursive"],
  ["-R", "--recursive"],
  ["-y", "--yes"],
]);

/** Programs that run the command which follows their own arguments. */
export const WRAPPERS = wordSet("sudo doas env xargs npx timeout nohup nice time");

export const SHELLS = wordSet("sh bash zsh dash ksh ash fish");

/** Programs with code in their arguments, in which a rule may well look for quotes, `;` or `|`. */
export const CARRY_CODE = new Set([
  ...SHELLS,
  ...wordSet("eval ssh watch psql mysql mariadb sqlite3 mongosh redis-cli bq python node ruby perl php awk sed jq"),
]);
