const TOKENS = new RegExp(
  [
    /-----BEGIN [A-Z ]*PRIVATE KEY-----[\s\S]*?(?:-----END [A-Z ]*PRIVATE KEY-----|$)/,
    /\b(?:hp_[a-z]+_|sk[-_]|rk_|gh[pousr]_|github_pat_|glpat-|xox[a-z]-|npm_|pypi-|hf_|whsec_|AIza|ya29\.)[\w.-]{16,}/,
    /\b(?:AKIA|ASIA)[A-Z0-9]{16}\b/,
    // Stopping at the next start keeps a long run of them from being read again and again.
    /\beyJ(?:(?!-eyJ)[\w-]){8,}\.[\w-]{8,}\.[\w-]*/,
    /(?<=\b(?:Bearer|Basic|bearer|[Aa]uthorization: [Tt]oken) )[\w.~+/=-]{12,}/,
    /(?<=\s(?:-u|--user) ?["']?[^\s:"']{1,100}:)[^\s"']{4,}/,
    /(?<=hooks\.slack\.com\/)[\w/]{10,}/,
    /(?<=:\/\/[^\s:/@]{0,100}:)[^\s@/]{1,200}(?=@)/,
  ]
    .map(({ source }) => source)
    .join("|"),
  "g",
);
const NAMED =
  /((?:token(?!s|_count)|secret|passw(?:or)?d|api[_-]?key|access[_-]?key|private[_-]?key|(?<=[a-z])_key(?![a-z]))\w{0,20}\\?["']?\s{0,3}[:=]\s{0,3}\\?["']?|(?:--(?:token|password|secret|api-key)|secret_access_key) )[^\s"'\\,;&]{4,}/gi;
const LONG_RUN = /[A-Za-z0-9+_-]{32,}={0,2}/g;

/** Mixed case and digits without a break: a key, rather than a word, a path or a commit id. */
const looksRandom = (run: string) =>
  /[A-Za-z0-9]{20}/.test(run) && /[a-z]/.test(run) && /[A-Z]/.test(run) && /\d.*\d.*\d/.test(run);

/** For text that leaves Holdpoint. It knows the usual shapes of credentials, and cannot know them all. */
export function maskTokens(text: string): string {
  return text
    .replace(TOKENS, "[masked]")
    .replace(NAMED, "$1[masked]")
    .replace(LONG_RUN, (run) => (looksRandom(run.slice(0, 200)) ? "[masked]" : run));
}

/** For a line that may have been cut, which leaves the start of a secret in a shape that nothing would know. */
export const maskLine = (line: string) =>
  maskTokens(line.replace(/\S{1,256}…$/, (last) => (/^\p{L}+…$/u.test(last) && !/[A-Z]{4}/.test(last) ? last : "…")));
