// Files that are kept out of Git and that no build makes again. They are known by their names.

const SETTINGS = "a file of settings and secrets";
const STATE = /\.tfstate(\.\d+)?(\.backup)?\*?$/i;

const KINDS: [what: string, name: RegExp][] = [
  ["a database", /\.(db3?|s3db|sqlite\d?|duckdb|mdb|accdb|[mln]df|realm|rdb|aof|ibd|fdb)([-.](wal|journal))?\*?$/i],
  ["Terraform's record of live infrastructure", STATE],
  ["a keystore", /\.(jks|keystore|bks|p12|pfx|kdbx|keychain(-db)?)$/i],
  [
    "a key",
    /\.(key|pem|ppk|p8|snk)$|^id_(rsa|dsa|ecdsa|ed25519)[^.]*$|(^|[._-])(deploy|ssh|host|priv(ate)?|signing|secret|master|encryption)[-_]?key$|_(rsa|ed25519)(_key)?$|^wallet\.dat$/i,
  ],
  [
    SETTINGS,
    /^\.env(\*|[._-].*)?$|^[^.]+\.env$|^\.dev\.vars$|^\.?(credentials?|secrets?)\.(json|toml)$|^(service[-_]account|client_secret).*\.json$|^(terraform|secrets?)(\.auto)?\.tfvars$/i,
  ],
];

/** Templates, source, what tests make for themselves, public certificates, and caches with a database's ending. */
const MADE_AGAIN =
  /(^|[._-])(example|sample|template|tmpl|tpl|dist|defaults?|schema|(tests?|te?mp)(db|data)?|(py|unit)test|testing|e2e|ci|mock|dummy|fake|scratch|throwaway|smoke|bench(mark)?|repro|cache)\d*([._-]|$)|\.(md|[cm]?[jt]s)$|^(thumbs\.db|debug\.keystore)$|^(?!.*(key|priv)).*(cert|chain|ca|csr|crl|dhparams?)\.pem$|(^|[._-])pub(lic|key)?[._-]/i;
const FIXTURES = /(^|\/)(testdata|(__)?fixtures?(__)?)\//i;

export const isAmongTests = (name: string) => FIXTURES.test(name) || /(^|\/)(tests?|__tests__|spec|e2e)\//i.test(name);

/** What the file is, if losing it would be for good. `name` is its path from the top of the workspace. */
export function irreplaceableKind(name: string): string | undefined {
  const file = name.slice(name.lastIndexOf("/") + 1);
  const kind = KINDS.find(([, pattern]) => pattern.test(file))?.[0];
  // The state of an environment named "test" records machines that are just as real.
  if (STATE.test(file)) return FIXTURES.test(name) ? undefined : kind;
  // Realm calls an app's own database "default".
  const isMadeAgain = () => (MADE_AGAIN.test(file) && file !== "default.realm") || isAmongTests(name);
  return kind && !isMadeAgain() ? kind : undefined;
}

export const TEMPLATE = /\b(example|sample|template|dist)\b/i;

/** Whether a copy is the first step of setting a project up, as that of .env.example to .env is. */
export const fillsFromTemplate = (source: string, target: string) =>
  TEMPLATE.test(source.slice(source.lastIndexOf("/") + 1)) &&
  irreplaceableKind(target) === SETTINGS &&
  !/[*?]/.test(target);

/** Writing a backup is how such a file is kept safe. Deleting one is still a loss. */
export const namesBackup = (name: string) => /(^|[/._-])(backups?|bak|copy|snapshots?|old|orig)([/._-]|$)/i.test(name);
