// Evidence needs only which programs ran, in what order, and where their output went. So a PowerShell command is
// respelt as the shell command that does the same, and read like any other.

const TOKEN =
  /@'[\s\S]*?(?:\n'@|$)|@"[\s\S]*?(?:\n"@|$)|#[^\n]*|`\r?\n|&&|\|\||[\d*]?>&\d|[\d*]?>>?|[;|\n{}()]|(?:'[^']*'?|"(?:[^"`]|`[\s\S])*"?|[^\s;|{}()'"&>])+/g;

const ALIASES: [RegExp, string][] = [
  [/^(set-location|sl|push-location|chdir)$/, "cd"],
  [/^(remove-item|del|ri|erase)$/, "rm"],
  [/^(move-item|move|mi)$/, "mv"],
  [/^(copy-item|copy)$/, "cp"],
  [/^(write-output|write-host)$/, "echo"],
  [/^(get-content|gc|out-string|out-host|tee-object)$/, "cat"],
  [/^(select-string|sls|findstr)$/, "grep"],
];

const KEYWORD = /^(if|else|for|while|until|do|function|case|select|time)$/;

const quoted = (word: string) =>
  /^[\w./:@,-]+$/.test(word) && !KEYWORD.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;

const asPath = (word = "$") => (word.includes("$") ? '"$UNKNOWN"' : quoted(word));

function unquoted(token: string): string {
  if (/^@['"]/.test(token)) return token.slice(2, -2).trim();
  return token.replace(/'([^']*)'?|"([^"]*)"?/g, "$1$2");
}

function respell(tokens: string[]): string {
  const assigns = tokens[0]?.startsWith("$") && tokens[1] === "=";
  const own = assigns ? tokens.slice(2) : tokens;
  // A string by itself is printed.
  const [first = ":", ...args] = (/^@?['"]/.test(own[0] ?? "") && own.length === 1 ? ["echo", ...own] : own).map(
    unquoted,
  );
  const name = first.toLowerCase();
  if (name.startsWith("$")) return ":";
  const operands = args.filter(
    (arg, index) => !arg.startsWith("-") && !/^-(enc|erroraction|value)/i.test(args[index - 1] ?? ""),
  );
  if (/^select(-object)?$/.test(name))
    return `${args.some((arg) => /^-last$/i.test(arg)) ? "tail" : "head"} -n ${quoted(operands[0] ?? "")}`;
  if (/^(set-content|add-content|out-file)$/.test(name)) {
    const appends = name === "add-content" || args.some((arg) => /^-append$/i.test(arg));
    return `${first} ${appends ? ">>" : ">"} ${asPath(operands[0])}`;
  }
  const alias = ALIASES.find(([names]) => names.test(name))?.[1];
  const recursive = alias === "rm" && args.some((arg) => /^-r/i.test(arg)) ? ["-r"] : [];
  const words = alias ? [alias, ...recursive, ...operands] : [first.replaceAll("\\", "/"), ...args];
  return words.map(/^(cd|rm|mv|cp)$/.test(words[0] ?? "") ? asPath : quoted).join(" ");
}

export function fromPowerShell(source: string): string {
  const pieces: string[] = [];
  let words: string[] = [];
  let redirects = "";
  let pending: string | undefined;
  function endCommand(operator: string): void {
    if (words.length === 0) return;
    pieces.push(respell(words) + redirects, operator);
    [words, redirects] = [[], ""];
  }
  for (const [token] of source.matchAll(TOKEN)) {
    if (/^(#|`\r?\n|[\d*]?>&\d)/.test(token)) continue;
    if (/^(&&|\|\|?)$/.test(token)) endCommand(token);
    else if (/^[;\n{}()]$/.test(token)) {
      endCommand(";");
      // Whatever stands in a block may not have run, so the call's success must not vouch for it.
      if (token === "}") pieces.push(":", ";");
    } else if (/^[\d*]?>>?$/.test(token)) pending = token.replace("*", "");
    else if (pending) {
      redirects += ` ${pending} ${token === "$null" ? "/dev/null" : asPath(unquoted(token))}`;
      pending = undefined;
    } else words.push(token);
  }
  endCommand(";");
  return pieces.slice(0, -1).join(" ");
}
