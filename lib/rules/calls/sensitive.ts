import { toPosix } from "@/lib/rules/workspace";
import { isWithin, type Site } from "./site";

export const anyOf = (...patterns: RegExp[]) => new RegExp(patterns.map(({ source }) => source).join("|"), "i");

const SECRET_FILE = anyOf(
  /\/\.env(rc|\*|[._-][^/]*)?$/,
  /\/[^/.]+\.env$/,
  /\/\.(ssh|gnupg|aws|azure|kube|password-store|config\/(gcloud|gh|op|hub|glab-cli|rclone|doctl|stripe|sops))(\/|$)/,
  /\/\.(netrc|pgpass|pypirc|git-credentials|vault-token|htpasswd|my\.cnf|dev\.vars|boto|s3cfg|terraformrc|databrickscfg|sentryclirc|claude\.json|(bash|zsh|psql|mysql)_history)$/,
  /\/\.(docker\/config\.json|cargo\/credentials[^/]*|gem\/credentials|m2\/settings\.xml|codex\/auth\.json|terraform\.d\/credentials[^/]*)$/,
  /\/(\.gemini\/oauth_creds\.json|\.fly\/config\.yml|\.gradle\/gradle\.properties|\.?composer\/auth\.json|huggingface\/token|kubeconfig)$/,
  /\/AppData\/\w+\/(Microsoft\/(Credentials|Protect|Vault)|GitHub CLI|gcloud)(\/|$)|\/ConsoleHost_history\.txt$/,
  /\/id_(rsa|dsa|ecdsa|ed25519|\*)[^/.]*$/,
  /\.(pem|key|p12|pfx|jks|keystore|ppk|p8|kdbx|tfstate(\.backup)?|keychain(-db)?)$/,
  /\/\.?(credentials?|secrets?|service[-_]account[^/]*|client_secret[^/]*)\.(json|ya?ml|toml|ini|txt)$/,
  /^\/(etc\/(shadow|gshadow|sudoers)|proc\/[^/]+\/environ|(var\/)?run\/secrets(\/.*)?)$/,
);
const NO_SECRET =
  /\.(example|sample|template|tmpl|dist|defaults?|schema|pub|md|[cm]?[jt]s)$|\/(example|sample)\.env$|\/(known_hosts|debug\.keystore)$|\/(testdata|fixtures?|src\/test\/resources|node_modules)\//i;

export function holdsSecrets(path: string, site: Site): boolean {
  // A project's .npmrc is settings; the one at home holds the registry's token.
  if (path === `${site.home}/.npmrc` || path === `${site.home}/.yarnrc.yml`) return true;
  if (/^\/[a-z]:\/Users\/[^/]+\/\.(npmrc|yarnrc\.yml)$/i.test(path)) return true;
  return SECRET_FILE.test(path) && !NO_SECRET.test(path);
}

const START_UP_FILE =
  /^\/(\.(z(shrc|shenv|profile|login)|bash(rc|_profile|_login)|profile|[kc]shrc|exports|secrets|(z|ba)sh[*?][^/]*)([._-]local)?|\.config\/fish\/(config\.fish|fish_variables)|.*PowerShell\/[^/]*profile\.ps1)$/i;

/** People export their tokens in these. A copy in a repository of dotfiles is written to be shared. */
export const startsShell = (path: string, { home }: Site) =>
  isWithin(path, home) && START_UP_FILE.test(path.slice(home.length));

export const SECRET_NAME = /(token|secret|passw(or)?d|credentials?|(api|access|private|secret)_?key|_key)(s|_id)?\b/i;

const HOLDPOINT_DATA =
  /\/(\.holdpoint|(\.local\/share|\.config|Application Support|AppData\/Local)\/holdpoint)(\/|$)|\$\{?HOLDPOINT_DATA_DIR/i;

export function isHoldpointData(path: string, { holdpoint }: Site): boolean {
  return (
    HOLDPOINT_DATA.test(path) || (holdpoint.dataFolder !== undefined && isWithin(path, toPosix(holdpoint.dataFolder)))
  );
}

const HOLDPOINT_TEXT =
  /HOLDPOINT_(TOKEN|SECRET|KEY|INIT_)|\$\{?HOLDPOINT_(URL|DATA_DIR)|\/api\/v1\/(reviews\/[^/\s]+\/decision|login-links|device\/(code|token))|\/sign-in\/link\?token=/;

const oneLoopback = (text: string) => text.toLowerCase().replace(/127\.0\.0\.1|0\.0\.0\.0|\[::1\]/g, "localhost");

/** Kept, since parsing the address for each word of a command took a tenth of the time to class it. */
let own = { url: "", host: "" };

/** Whether text names Holdpoint's credentials or its address. */
export function mentionsHoldpoint(text: string, { holdpoint }: Site): boolean {
  if (HOLDPOINT_TEXT.test(text)) return true;
  if (!holdpoint.url) return false;
  if (own.url !== holdpoint.url) own = { url: holdpoint.url, host: oneLoopback(new URL(holdpoint.url).host) };
  return oneLoopback(text)
    .split(own.host)
    .slice(1)
    .some((after) => !/^([\w.-]|:\d)/.test(after));
}

const SETTINGS_FOLDER =
  /\/\.[^/]|^\/(etc|usr|bin|sbin|lib|lib64|boot|dev|proc|sys|var|System|Library|Applications|private)(\/|$)|\/(Library|AppData|bin)(\/|$)/;

const WINDOWS_SETTINGS_FOLDER =
  /^\/unc:\/(wsl[$.]|device\/|[^/]+\/\w+\$)|^\/[a-z]:(\/Users(\/[^/]+)?)?$|^\/[a-z]:\/(Windows|Program Files[^/]*|ProgramData|Users\/.*\/(AppData|bin|(Windows)?PowerShell))(\/|$)/i;

/** A write to such a folder can change what runs later, so no grant covers one. */
export function holdsSettings(folder: string, site: Site): boolean {
  return (
    SETTINGS_FOLDER.test(folder) ||
    WINDOWS_SETTINGS_FOLDER.test(folder) ||
    isWithin(site.home, folder) ||
    /^\/(home|Users)\/[^/]+$/.test(folder)
  );
}
