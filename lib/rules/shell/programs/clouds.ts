import {
  byVerb,
  change,
  check,
  deploys,
  type Family,
  formatter,
  localChange,
  read,
  risk,
  showsSecrets,
  subcommands,
  withOption,
} from "./table";

const changesCloud = risk("remote", "Changes resources in a cloud account");
const changesInfrastructure = risk("remote", "Changes live infrastructure");
const destroys = risk("delete", "Destroys live infrastructure");

/** Hosting platforms: a few subcommands work locally, and the verbs tell the rest. */
const platform = (local: Family = {}) =>
  subcommands(
    { "dev serve init": localChange, "build types synth": check, ...local },
    { otherwise: byVerb("-a --app -e --env -p --project", deploys), bare: withOption("-v -h", read, deploys) },
  );

export const clouds: Family = {
  "aws gcloud gsutil bq az doctl eksctl oci hcloud linode-cli argocd flux nomad consul": (cmd) =>
    cmd.name === "bq" && cmd.args.includes("query")
      ? changesCloud(cmd)
      : byVerb("--profile --region --project --output --query --format -o -g -n --endpoint-url", changesCloud)(cmd),
  "terraform tofu terragrunt": subcommands(
    {
      "plan validate": check,
      fmt: (cmd) => (cmd.args.includes("-check") ? cmd.check() : formatter(cmd)),
      "init get": change,
      "show output version providers graph": read,
      "state workspace": subcommands(
        { "list show": read, pull: showsSecrets, select: change },
        { otherwise: changesInfrastructure },
      ),
      destroy: destroys,
    },
    { otherwise: changesInfrastructure },
  ),
  "pulumi cdk cdktf sam sst serverless sls": platform({ destroy: destroys }),
  "vercel netlify wrangler firebase fly flyctl heroku railway amplify kamal dokku stripe convex": platform({
    "emulators:start codegen": localChange,
  }),
  "ansible ansible-playbook salt cap fab packer fastlane": withOption(
    "--syntax-check --list-hosts --list-tasks",
    check,
    changesInfrastructure,
  ),
  "ansible-lint cfn-lint checkov": check,
};
