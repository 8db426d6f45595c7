import { posix } from "node:path";
import { placeOf, shortPath } from "@/lib/rules/calls/site";
import type { Invocation } from "../invocation";
import { Options } from "../options";

// A scaffolder refuses a folder that has files in it, or asks first, until it is told to go ahead.

const FORCES =
  /^(-f|--force(-clean)?|--overwrite(-if-exists)?|--clobber|--clear|--clean|--remove-existing|--empty-?out-?dir)(=(true|yes|remove))?$/i;
const VALUED = "-t --template -d --database -n --name -p --python --preset --css --org --type --package-manager";

const BY_NAME = /^((@[\w-]+\/)?create(-[\w-]+)?|degit|tiged|giget|cookiecutter|yo|venv|virtualenv)(@.*)?$/;
const BY_SUBCOMMAND =
  /^(rails|ng|@angular\/cli|nest|dotnet|laravel|symfony|hugo|jekyll|vue|nuxi|nuxt|sv|flutter|dart|expo|gatsby|ember|copier|mix|cdk|pulumi|uv)(@.*)?$/;
const ONE_FILE = /^(gitignore|gitattributes|editorconfig|globaljson|nugetconfig|tool-manifest|sln|install)$/;
const MAKES = /^(new|create|init|copy|venv|phx\.new)$/;

/** The arguments that follow the scaffolder's name, if the command runs one. */
function scaffolderArguments(name: string, args: string[]): string[] | undefined {
  const at = args.findIndex((arg) => !arg.startsWith("-"));
  const [first = "", ...rest] = at === -1 ? [] : args.slice(at);
  if (BY_NAME.test(name)) return args;
  if (BY_SUBCOMMAND.test(name)) return MAKES.test(first) ? rest : undefined;
  const isManager = /^(npm|pnpm|yarn|bun)$/.test(name);
  // A bare `npm init --force` only writes package.json.
  if (isManager && /^(create|init)$/.test(first)) return /^[^-]/.test(rest[0] ?? "-") ? rest.slice(1) : undefined;
  if (isManager && /^(dlx|exec|x)$/.test(first)) return scaffolderArguments("npx", rest);
  return /^(npx|bunx|pnpx)$/.test(name) ? scaffolderArguments(first, rest) : undefined;
}

export function judgeScaffolding(cmd: Invocation): void {
  const args = scaffolderArguments(cmd.name, cmd.args)?.filter((arg) => arg !== "--");
  if (!args || (cmd.name === "dotnet" && ONE_FILE.test(args[0] ?? ""))) return;
  // Answers that are piped in also say yes to emptying the folder, and the current one is seldom empty.
  const isAnswered =
    cmd.frame.stdin !== undefined && cmd.frame.fedBy?.length && args.some((arg) => /^\.\/?$/.test(arg));
  if (!isAnswered && !args.some((arg) => FORCES.test(arg))) return;
  const options = new Options(args, `${VALUED} -o --output --output-dir --directory`);
  // These take the template first, and the folder after it if at all.
  const takesTemplate = [cmd.name, ...cmd.args].some((word) =>
    /^(degit|tiged|giget|cookiecutter|dotnet|yo)\b/.test(word),
  );
  const isEnvironment = [cmd.name, cmd.args[0]].some((word) => /^(venv|virtualenv)$/.test(word ?? ""));
  const folder =
    options.value("-o --output --output-dir --directory") ??
    options.operands.slice(takesTemplate ? 1 : 0).at(-1) ??
    (isEnvironment ? ".venv" : ".");
  for (const path of cmd.paths(folder)) {
    if (placeOf(path, cmd.site) === "temp" || (isEnvironment && /env/.test(posix.basename(path)))) continue;
    cmd.risky("delete", `Sets up a new project in ${shortPath(path, cmd.site)}, replacing the files that are there`);
  }
}
