import type { Hazard } from "@/lib/contract/calls";
import { irreplaceableKind } from "@/lib/rules/calls/irreplaceable";
import { HOLE } from "@/lib/rules/calls/part";
import { isSecretVariable } from "@/lib/rules/calls/secret-names";
import { mentionsHoldpoint } from "@/lib/rules/calls/sensitive";
import { destructiveDeed } from "@/lib/rules/calls/statements";
import type { Invocation } from "./invocation";

import { afterPlainCalls } from "./plain-code";

import { showEnvironment } from "./printed-secrets";

// Code in another language is not parsed. These are the calls by which the common ones delete, start processes or send data.
const DEEDS: [Hazard, string, RegExp][] = [
  [
    "delete",
    "deletes files",
    /\b(rmtree|unlink(Sync)?|rmdir(Sync)?|rmSync|removedirs|rm_rf?|rm_f|remove_tree|remove_entry|rimraf|send2trash)\b|\b(os|Deno|file)\.remove(Sync)?\b|\b(fs|fsp|promises|FileUtils)\.rm\b|\brm\s*\(|\b(File|Dir)\.delete\b|from os import[^\n;]{0,200}(\bremove\b|\*)/,
  ],
  [
    "code",
    "starts processes",
    /\b(subprocess|child_process|popen[23]?|Open3|execSync|execFile(Sync)?|spawn(Sync)?|shell_exec|passthru|proc_open|execa|pexpect)\b|\bos\.(system|exec|spawn|fork|kill|posix_spawn)|(?<![.\w])(?<!\/)(system|exec|eval)\s*[("'`]|\bexec\.Command|\b(Deno\.(run|Command)|Bun\.\$|process\.kill|Kernel\.(system|exec))|\b(qx|%x)[({/]|\$`|\b__import__\b|from os import[^\n;]{0,200}\bsystem\b|\bimport os as\b/,
  ],
  [
    "remote",
    "sends data",
    /\b(requests|httpx|axios|session|client|got|ky|https?|HTTP)\.(post|put|patch|delete|request)\b|\bmethod["']?\s*[:=]\s*["'`](POST|PUT|PATCH|DELETE|post|put|patch|delete)|\b(urlopen|Request)\([^\n]{0,300}(\bdata\s*=|,\s*b["'])|\b(smtplib|ftplib|paramiko|boto3|sendall|sendto|post_form|HTTPS?Connection)\b|\bnet\.(connect|createConnection)\b|\bsocket\.(socket|create_connection)\b/,
  ],
  [
    "database",
    "changes a database",
    /\b(DROP\s+(TABLE|DATABASE|SCHEMA)|TRUNCATE\s+TABLE|DELETE\s+FROM)\b|\.(delete_?Many|drop_all|drop_?(Database|Table|Collection)|delete_(all|collection)|destroy_all|update_all|flush(all|db))\b|\.(objects|query)\b[^\n;]{0,200}\.delete\(|\bsync\(\{ ?force: ?true|\)\.(del|truncate)\(\)|\bdb\.delete\(/i,
  ],
];

const WRITES =
  /\b(write(File|TextFile|_text|_bytes)|appendFile|createWriteStream|file_put_contents|File\.write|Bun\.write)|\bopen\([^\n)]{0,300}["'][wa]b?\+?["']|\b(shutil\.(copy|move)|rename)/;
const PATH_LITERAL = /["'`]((?:~|\.{0,2})\/[\w./@ -]{1,300}|\.[a-z][\w./-]{1,100})["'`]/gi;

const RUNS_STATEMENTS = /\b(exec(ute\w*)?|query|run|prepare|sql|raw|unsafe|\$executeRaw\w*)\s*[(`]|\.execute\b/;

/** The file that a call replaces: its first argument, or the second of a copy or a move. */
const REPLACED = [
  /\b(?:write(?:Text)?File(?:Sync)?|createWriteStream|file_put_contents|(?:File|Bun|IO)\.write|truncate(?:Sync)?)\(\s*([^,()\n]{1,300})/g,
  /\bf?open(?:Sync)?\(\s*([^,()\n]{1,300}),\s*(?:mode=)?["']w/g,
  /\b(?:Path\(([^,()\n]{1,300})\)|(\w{1,40}))\.write_(?:text|bytes)\b/g,
  /\b(?:copy(?:file|File|2)?(?:Sync)?|cp(?:Sync)?|move|mv|rename(?:Sync)?|os\.replace)\([^,\n]{1,300},\s*([^,()\n]{1,300})/g,
];

function replacedFiles(code: string): string[] {
  const literals = new Map<string, string>();
  for (const [, name = "", text = ""] of code.matchAll(
    /\b(\w{1,40}) ?= ?(?:[\w.]{0,20}Path\()?["']([^"'\n]{1,300})["']/g,
  ))
    literals.set(name, text);
  return REPLACED.flatMap((call) => [...code.matchAll(call)]).flatMap(([, first, second]) => {
    const argument = (first ?? second ?? "").trim();
    return /^["'`](.*)["'`]$/.exec(argument)?.[1] ?? literals.get(argument.replace(/^\$/, "")) ?? [];
  });
}

const PRINTS = /\b(?:console\.\w+|p?print(?:ln|f|_r)?|puts|pp?|echo|say|var_dump|stdout\.write)[ (][^\n;]{0,300}/g;
const ENVIRONMENT =
  /(?<!(?:\bin |!|\bos\.|\b(?:bool|len|Boolean|keys|list|sorted|if)[ (]))(?:\b(?:process\.env|os\.environ|(?:os\.)?getenv|Deno\.env|Bun\.env)|(?<![\w."'])[%$]?_?ENV)\b(?!\.keys|[:=])(?:(?:\.get|\.fetch)?[[({]["']?|\.)?(\w*)["']?[\])}]?(\??\.length|\s*(?:\?(?!\?)|[!=]=|is\b)|\[:\d\])?/g;

/** Where frameworks keep what they have read from the environment or from an encrypted file. */
const LOADED_SECRETS =
  /(?<!\b(?:bool|len|list|sorted)\()\b(?:dotenv_values\([^()]{0,100}\)(?![.[])|Rails\.application\.(?:credentials|secret_key_base)|settings\.(?:SECRET_KEY|DATABASES)\b(?!\[))(?![\w.]{0,100}\.(?:keys|present\?|nil\?))/;

/** `node -p` prints the value of its code. */
function judgePrinting(cmd: Invocation, code: string): void {
  if (!/env|secret|credentials|DATABASES/i.test(code)) return;
  const printed = cmd.args.some((arg) => /^(-pe?|--print)$/.test(arg)) ? [code] : (code.match(PRINTS) ?? []);
  if (printed.some((line) => LOADED_SECRETS.test(line))) cmd.risky("secrets", "Prints the application's secrets");
  const listsAll = printed.length > 0 && /\b(os\.environ\.items|Object\.entries\(process\.env|ENV\.each)/.test(code);
  if (listsAll) showEnvironment(cmd);
  for (const [, name = "", onlyTests] of printed.flatMap((line) => [...line.matchAll(ENVIRONMENT)])) {
    if (/^(|copy|toObject|to_h|inspect)$/.test(name)) showEnvironment(cmd);
    else if (!onlyTests && isSecretVariable(name)) showEnvironment(cmd, [name]);
  }
}

const OPENS_DATABASE = /\b(?:connect|Database(?:Sync)?|create_engine|createClient|Pool|Client)\(\s*([^,)\n]{0,300})/g;

/** Whether the code opens databases, and each is in memory or in the temporary folder. */
function usesScratchDatabase(code: string): boolean {
  const opened = [...code.matchAll(OPENS_DATABASE)].map(([, argument = ""]) => argument.trim());
  const isScratch = (argument: string) => /^["'](sqlite:\/\/\/)?(:memory:|\/tmp(\/\w[\w.-]*)+)["']$/.test(argument);
  return opened.length > 0 && opened.every(isScratch) && !/\battach\b/i.test(code);
}

export function judgeInlineCode(cmd: Invocation, source: string): void {
  cmd.walk.spendOnText(source.length);
  cmd.add({ class: "change" });
  if (source.trimStart().startsWith(HOLE)) cmd.risky("unresolved", "Runs code that cannot be known beforehand");
  if (mentionsHoldpoint(source, cmd.site)) cmd.risky("gate", "Runs code that reaches for Holdpoint itself");
  const code = afterPlainCalls(cmd, source);
  const isScratch = usesScratchDatabase(code);
  for (const [hazard, deed, pattern] of DEEDS)
    if (pattern.test(code) && !(isScratch && hazard === "database")) cmd.risky(hazard, `Runs inline code that ${deed}`);
  if (/^(perl|ruby|php)/.test(cmd.name) && /`[^`]+`/.test(code))
    cmd.risky("code", "Runs inline code that starts processes");
  const deed = !isScratch && RUNS_STATEMENTS.test(code) && destructiveDeed(code);
  if (deed) cmd.risky("database", `Runs inline code with a statement that ${deed}`);
  judgePrinting(cmd, code);

  const paths = [...code.matchAll(PATH_LITERAL)].map((match) => match[1] ?? "");
  const writes = WRITES.test(code);
  cmd.suspect(() => {
    cmd.reads(...paths);
    cmd.writes(...replacedFiles(code).filter(irreplaceableKind));
    if (writes)
      cmd.alters(...paths.filter((path) => /^(~|\.\.|\.[a-z]|\/(etc|usr|var|opt|srv|home|Users|root))/.test(path)));
  });
}
