import { wordSet } from "@/lib/rules/calls/part";
import { isSecretVariable } from "@/lib/rules/calls/secret-names";
import type { Invocation } from "../invocation";
import { isHidden, secretVariableIn } from "../printed-secrets";

/** `when` is tried on the arguments, joined by spaces. `prints` completes "Prints …". */
type Use = { programs: string; when: RegExp | ((line: string, cmd: Invocation) => boolean); prints: string };

const ENGINES = "docker podman nerdctl";
const ENVIRONMENT = "environment variables, which hold secrets";
const SETTINGS = "settings that include credentials";

const namesSecret = (line: string) => line.split(/[^\w]+/).some(isSecretVariable);

function resolvesCompose(line: string, { name }: Invocation): boolean {
  return (
    (name.endsWith("-compose") || /(^| )compose /.test(line)) &&
    /(^| )(config|convert)( |$)/.test(line) &&
    !/(^| )(run|exec|logs|up|build|restart) | (-q|--(quiet|services|volumes|images|profiles|networks|hash))\b/.test(
      line,
    )
  );
}

function inspectsEnvironment(line: string): boolean {
  if (!/^(container |service )?inspect /.test(line)) return false;
  return !/ (-f|--format)\b/.test(line) || /\bEnv\b|\.Config ?\}|json \. ?\}|[ =]json( |$)/.test(line);
}

function showsOutputs(line: string): boolean {
  const [, verb, rest = ""] = /^(?:-\S+ )*(output|show)\b(.*)/.exec(line) ?? [];
  if (verb === "show") return / --?json\b/.test(rest);
  // Sensitive outputs are masked only in the plain list of them all.
  return (
    verb === "output" && (/ [^-]/.test(rest) ? namesSecret(rest) || /kube_?config/.test(rest) : / --?json\b/.test(rest))
  );
}

const USES: Use[] = [
  {
    programs: `${ENGINES} docker-compose podman-compose`,
    when: resolvesCompose,
    prints: "the services' settings, with their secrets filled in",
  },
  { programs: ENGINES, when: inspectsEnvironment, prints: "a container's environment, which holds secrets" },
  { programs: "terraform tofu terragrunt", when: showsOutputs, prints: "Terraform's values, sensitive ones included" },
  {
    programs: "claude codex gemini copilot cursor-agent opencode amp",
    when: /^mcp (list|get)\b/,
    prints: "the settings of MCP servers, with any tokens in them",
  },
  {
    programs: "kubectl oc",
    when: /\bconfig view .*--flatten|\bwhoami (-t|--show-token)|\bsecrets?\b.*--template/,
    prints: "a cluster's credentials",
  },
  {
    programs: "az",
    when: /\b(keys?|appsettings|connection-string|credentials?) list\b|\b(show-connection-string|list-(\w+-)*(keys|credentials|profiles|connection-strings))\b/,
    prints: "a cloud account's keys",
  },
  {
    programs: "aws",
    when: (line) =>
      /\blambda (get-function(-configuration)?|list-functions)( |$)|\becs describe-task-definition\b|\bdescribe-user-pool-client\b/.test(
        line,
      ) &&
      (!line.includes("--query") || /environment|secret/i.test(line)),
    prints: "a service's environment, which holds secrets",
  },
  { programs: "aws", when: /\bget-api-keys? .*--include-value/, prints: "a cloud account's keys" },
  { programs: "gcloud", when: /\bget-key-string\b/, prints: "a cloud account's keys" },
  { programs: "convex", when: /^env (list|get)\b/, prints: ENVIRONMENT },
  { programs: "netlify", when: /^env:list .*--(plain|json)/, prints: ENVIRONMENT },
  {
    programs: "git gh glab",
    when: (line) => /^config (--\S+ )*(\S+$|(--)?get\b)/.test(line) && (namesSecret(line) || /extraheader/i.test(line)),
    prints: "a stored token",
  },
  { programs: "pip pip3", when: /^config (list|debug|get \S*index-url)/, prints: SETTINGS },
  { programs: "yarn", when: /^config list\b|--no-redacted/, prints: SETTINGS },
  { programs: "composer poetry bundle", when: /^config\b.*(http-basic|oauth|token|bearer)/, prints: SETTINGS },
  { programs: "python python3 django-admin", when: /(^|manage\.py )(diffsettings|print_settings)\b/, prints: SETTINGS },
  { programs: "php", when: /artisan config:show (app|database|services|mail|filesystems)$/, prints: SETTINGS },
  { programs: "mise rtx direnv", when: /^(env|export|dump)\b/, prints: ENVIRONMENT },
  { programs: "dotenv dotenvx", when: /^(-[ef] \S+ )*(list|get|-p|decrypt|keypair)\b/, prints: ENVIRONMENT },
  { programs: "systemctl", when: /\bshow\b.*Environment/, prints: ENVIRONMENT },
  {
    programs: "ps",
    when: /^[auxw]*e[auxw]*( |$)|(^| )-[a-z]*E/,
    prints: "the environment of running programs, which holds secrets",
  },
  {
    programs: "doppler infisical chamber",
    when: /^(secrets|export|env|read)\b(?!.*--only-names)/,
    prints: "stored secrets",
  },
  { programs: "ansible-vault", when: /^(view|decrypt)\b/, prints: "stored secrets" },
  {
    programs: "curl",
    when: (line, cmd) =>
      /(^| )(-[sSLkif]*v+[sSLkif]*|--verbose|--trace\S*)( |$)/.test(line) && secretVariableIn(line, cmd) !== undefined,
    prints: "the request that it sends, with the secret in it",
  },
];

const BY_PROGRAM = new Map<string, Use[]>();
for (const use of USES)
  for (const program of wordSet(use.programs)) BY_PROGRAM.set(program, [...(BY_PROGRAM.get(program) ?? []), use]);

const REVEALS = /^--(reveal|show-(secrets?|sensitive|tokens?|passwords?|credentials))(=true)?$/;

/** Commands of common tools whose output has credentials in it. */
export function judgeCredentials(cmd: Invocation): void {
  const uses = BY_PROGRAM.get(cmd.name);
  const line = uses ? cmd.args.join(" ").slice(0, 2_000) : "";
  const use = uses?.find(({ when }) => (when instanceof RegExp ? when.test(line) : when(line, cmd)));
  const reveals = !/^(echo|printf|e?grep|rg|open)$/.test(cmd.name) && cmd.args.some((arg) => REVEALS.test(arg));
  if ((use || reveals) && !isHidden(cmd, "settings"))
    cmd.risky("secrets", `Prints ${use?.prints ?? "secrets that are otherwise masked"}`);
}
