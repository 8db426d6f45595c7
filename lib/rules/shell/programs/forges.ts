import { isResolved, scopeOf } from "@/lib/rules/calls/part";
import { describeFolder } from "@/lib/rules/calls/site";
import type { Invocation, Program } from "../invocation";
import { change, type Family, installsGlobally, read, risk, showsSecrets, subcommands, withOption } from "./table";

const changesForge = (what: string) => risk("remote", `Changes ${what} on the code host`);

const sendsChanges = risk("remote", "Sends changes to another repository");

const comment =
  (noun: string): Program =>
  (cmd) => {
    const options = cmd.options("-b --body -F --body-file -R --repo");
    const [target = "", another] = options.operands;
    const repository = options.value("-R --repo");
    const place = target.startsWith("https://") ? target : (repository ?? cmd.folder);
    const explicit = /^(#?\d+|https:\/\/[\w./-]+)$/.test(target) && another === undefined && place && isResolved(place);
    const grantable = explicit && cmd.typed === "gh" && options.hasOnly("-b --body -F --body-file -R --repo");
    const where = place === target ? "" : ` of ${repository ?? `the repository in ${describeFolder(place ?? "")}`}`;
    cmd.reads(...options.values("-F --body-file"));
    cmd.risky(
      "remote",
      `Comments on ${noun} ${target}`.trim(),
      grantable
        ? scopeOf(`Comment on ${noun} ${target}${where}`, "comment", noun, place, target.replace("#", ""))
        : undefined,
    );
  };

function api(cmd: Invocation): void {
  const options = cmd.options("-X --method -f -F --field --raw-field -H --header -q --jq -t --template --input");
  const fields = options.values("-f -F --field --raw-field");
  const method = options.value("-X --method")?.toUpperCase();
  const query = fields.find((field) => field.startsWith("query="))?.slice(6) ?? "";
  // GraphQL is always a POST, and only a mutation changes anything.
  const asksGraph = options.operands[0] === "graphql" && /^\s*(query|\{)/.test(query) && !/\bmutation\b/.test(query);
  const gets = method ? method === "GET" : fields.length === 0 && !options.has("--input");
  return asksGraph || gets
    ? cmd.read()
    : cmd.risky("remote", `Sends a ${method ?? "POST"} request to the code host's API`);
}

const READS = "list ls view status diff checks watch check get trace";
const group = (what: string, more: Family = {}) =>
  subcommands({ [READS]: read, ...more }, { valued: "-R --repo", otherwise: changesForge(what) });
const download: Program = (cmd) => cmd.change(cmd.options("-D --dir").value("-D --dir"));

const forge = subcommands(
  {
    "pr mr": group("a pull request", {
      checkout: withOption("-f --force", risk("history", "Resets a local branch"), change),
      comment: comment("pull request"),
      create: risk("remote", "Opens a pull request"),
      merge: risk("remote", "Merges a pull request"),
    }),
    issue: group("an issue", { comment: comment("issue"), create: risk("remote", "Opens an issue") }),
    release: group("a release", { download, create: risk("remote", "Publishes a release") }),
    repo: group("a repository", {
      "set-default": change,
      clone: (cmd) => cmd.change(cmd.options().operands[1]),
      delete: risk("delete", "Deletes a repository on the code host"),
    }),
    "run workflow ci cache": group("its automation", { download }),
    "gist label project ruleset org variable secret ssh-key gpg-key codespace": group("its content or settings", {
      "item-list field-list": read,
    }),
    "search status browse version completion": read,
    api,
    auth: subcommands({ status: withOption("-t --show-token", showsSecrets, read) }, { otherwise: showsSecrets }),
    "config alias extension": subcommands({ "get list": read }, { otherwise: installsGlobally }),
  },
  { valued: "-R --repo" },
);

export const forges: Family = {
  "gh glab": forge,
  gt: subcommands({ "log ls info": read, "submit merge": risk("remote", "Pushes branches and opens pull requests") }),
  "hg svn jj": subcommands({
    "status st log diff show info blame root evolog annotate": read,
    add: change,
    "new describe desc": (cmd) => (cmd.name === "jj" ? cmd.change() : cmd.unknown()),
    push: sendsChanges,
    git: subcommands({ fetch: change }, { otherwise: sendsChanges }),
    "revert purge strip abandon restore": risk("history", "Discards work"),
  }),
};
