import { placeOf } from "@/lib/rules/calls/site";
import type { Invocation, Program } from "../invocation";
import { suspectArguments } from "../scripts";
import {
  change,
  check,
  type Family,
  localChange,
  read,
  risk,
  showsSecrets,
  subcommands,
  unlessDryRun,
  withOption,
} from "./table";

const pushesImage = risk("remote", "Pushes an image to a registry");
const removes = risk("delete", "Deletes containers, images or volumes");
const stops = risk("process", "Stops running containers");
const changesCluster = risk("remote", "Changes a cluster");

const RUN_VALUED =
  "-v --volume --mount -e --env --env-file -p --publish -w --workdir -u --user --name --network --net --entrypoint --platform -l --label -m --memory --cpus --add-host --restart --cap-add --pid --device";

/** What runs in a container is held only for its plain risks, since its paths are not the host's. */
function inContainer(cmd: Invocation): void {
  const options = cmd.leadingOptions(RUN_VALUED);
  const mounts = options
    .values("-v --volume --mount")
    .map((mount) => /(?:^|source=|src=)([/~.\0][^:,]*)/.exec(mount)?.[1])
    .filter((path) => path !== undefined);
  const reachesHost = mounts.some((path) =>
    cmd.paths(path).some((each) => !/workspace|temp/.test(placeOf(each, cmd.site))),
  );
  if (reachesHost || options.has("--privileged --cap-add --pid --device"))
    cmd.risky("privilege", "Gives a container access to the host beyond the workspace");
  localChange(cmd);
  suspectArguments(cmd, [...options.values("--entrypoint"), ...options.rest.slice(1)], true);
}

const build = withOption("--push", pushesImage, check);

const compose = subcommands(
  {
    "ps logs config ls images top port version": read,
    build,
    "up start pull create restart watch stop wait": localChange,
    down: withOption(
      "-v --volumes --rmi",
      risk("database", "Deletes the services' volumes, and the data in them"),
      localChange,
    ),
    "run exec": inContainer,
    kill: stops,
    rm: removes,
    "push publish": pushesImage,
  },
  { valued: "-f --file -p --project-name --profile --env-file --project-directory" },
);

const ENGINE: Family = {
  "ps ls list images logs inspect version info stats top port history diff search df events show": read,
  "build bake": build,
  "pull tag start load save": localChange,
  "run exec create": inContainer,
  cp: (cmd) => cmd.writes(cmd.args.at(-1)?.replace(/^[\w.-]+:.*/, "/tmp/in-a-container") ?? "."),
  "stop kill restart pause": stops,
  "rm rmi remove prune": removes,
  push: pushesImage,
  "login logout secret": showsSecrets,
  "stack service swarm node": subcommands({ "ls ps logs inspect": read }, { otherwise: changesCluster }),
  compose,
};

const engine = subcommands(
  { ...ENGINE, "container image volume network system buildx builder context manifest": subcommands(ENGINE) },
  { valued: "-H --host --context -c" },
);

const KUBE_VALUED = "-n --namespace --context --kubeconfig --cluster -o --output -l --selector --kube-context";

const kubeGet: Program = (cmd) => {
  const options = cmd.options(KUBE_VALUED);
  return options.has("-o --output") && options.operands.some((kind) => /(^|,)secrets?\b/.test(kind))
    ? showsSecrets(cmd)
    : cmd.read();
};

export const containers: Family = {
  "docker podman nerdctl": (cmd) => {
    const elsewhere =
      cmd.leadingOptions("-H --host --context -c").has("-H --host --context -c") ||
      cmd.frame.state.assigned.has("DOCKER_HOST");
    return elsewhere ? cmd.risky("remote", "Controls containers on another machine") : engine(cmd);
  },
  "docker-compose podman-compose": compose,
  "kubectl oc": subcommands(
    {
      get: kubeGet,
      "describe logs top explain version cluster-info api-resources api-versions diff events wait kustomize": read,
      "port-forward": localChange,
      "config auth rollout": subcommands(
        { "view get-contexts current-context can-i whoami status history": withOption("--raw", showsSecrets, read) },
        { valued: KUBE_VALUED, otherwise: changesCluster },
      ),
      "exec debug attach": risk("remote", "Runs commands inside a cluster"),
      delete: unlessDryRun(risk("delete", "Deletes something from a cluster")),
    },
    { valued: KUBE_VALUED, otherwise: unlessDryRun(changesCluster) },
  ),
  "helm helmfile": subcommands(
    {
      "list ls status history show search version env diff": read,
      "lint template": check,
      "repo dependency dep create package pull": change,
    },
    { valued: KUBE_VALUED, otherwise: unlessDryRun(changesCluster) },
  ),
  "ko skaffold cachix": pushesImage,
  kustomize: subcommands({ build: check }, { otherwise: change }),
  "kind minikube k3d colima vagrant": subcommands({ "status get list version": read, "delete destroy": removes }),
};
