import { wordSet } from "./part";

// Which variables hold secrets, and which searches cannot turn one up. Only names can be seen, never values.

const SECRET_VARIABLE =
  /(token|secret|passw(or)?d|passphrase|credentials?|(api|access|private|secret|master)_?key|_key|_pass|_pwd|_pat|_auth|_dsn|_creds?|_cookie|webhook(_url)?|connection_?string|(database|db|postgres(ql)?|pg|mysql|mongo(db)?|redis|amqp|broker)_ur[il])s?(_|\d|$)/i;
const ABOUT_A_SECRET =
  /_(file|path|dir|name|sock|count|limit|length|ttl|type|arn|enabled|endpoint|provider|mode)$|(token|auth)_url$|public|publishable|^(max|num|total|input|output)_\w*tokens$|(cache|sort|primary|partition|project|issue|object)_key$|^(old|orig|prev|start|saved)_pwd$|^(n|num|count|total|all)_pass$|^GOOGLE_APPLICATION_CREDENTIALS$/i;

export const isSecretVariable = (name: string) => SECRET_VARIABLE.test(name) && !ABOUT_A_SECRET.test(name);

/** Subjects that people look up in an environment or in settings, and that are not the name of a service. */
const PLAIN_SUBJECTS = wordSet(`path home user username logname shell term colorterm color lang language lc locale tz
  pwd oldpwd tmp temp tmpdir editor visual pager display wayland xdg ci debug log port ports host hostname proxy region
  profile version node nvm fnm volta pnpm bun deno python pythonpath pyenv virtual venv conda java jdk jvm gradle android
  sdk go gopath goroot goflags gobin cgo rust rustup rustflags cargo ruby rbenv dotnet cc cxx cflags ldflags ld dyld pkg
  cuda nix wsl msys msystem mingw tmux vscode zsh bash brew homebrew asdf mise direnv alias source eval plugin plugins theme
  prompt completion compinit fpath bindkey starship image images status state health healthcheck mounts volumes network
  networks networksettings ipaddress restart`);

/** The last word of a whole variable's name, which no secret's name goes on from. */
const PLAIN_ENDING =
  /^\w+_(dir|tree|root|prefix|file|name|mode|level|env|environment|entrypoint|actions|enabled|disabled|flags|opts|options|model|timeout|size|count|threads|target|format|backend|workspace|ref|sha|branch)$/i;

function isPlainSubject(pattern: string): boolean {
  const text = pattern.replace(/^export\s+/, "");
  const words = text.toLowerCase().match(/[a-z]+/g) ?? [];
  if (/key|token|secret|pass|cred|auth(?!_sock)|\*|\?|\[|\{/i.test(text.replaceAll(".*", ""))) return false;
  // `FEATURE_MODE=` names one variable, while `STRIPE` finds all of a service's, its key among them.
  if (/^\w+=$/.test(text)) return !isSecretVariable(text.slice(0, -1)) && !/^_?(url|uri)=/i.test(text);
  return words.some((word) => PLAIN_SUBJECTS.has(word)) || PLAIN_ENDING.test(text) || /^ssh_auth_sock$/i.test(text);
}

/** Whether every alternative of a search pattern looks for something that is no secret. */
export function findsNoSecret(pattern: string): boolean {
  return (
    pattern.length < 1_000 &&
    pattern
      .replace(/\\b|\\?[()]|[$^]/g, "")
      .split(/\\?\||\n/)
      .every(isPlainSubject)
  );
}
