import type { Hazard } from "@/lib/contract/calls";
import { HOLE } from "@/lib/rules/calls/part";
import { mentionsHoldpoint } from "@/lib/rules/calls/sensitive";
import type { Invocation } from "./invocation";
import { afterPlainCalls } from "./plain-code";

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
    /\b(DROP\s+(TABLE|DATABASE|SCHEMA)|TRUNCATE\s+TABLE|DELETE\s+FROM)\b|\.(deleteMany|drop_all|dropDatabase|delete_all|destroy_all|flushall)\b/i,
  ],
];

const WRITES =
  /\b(write(File|TextFile|_text|_bytes)|appendFile|createWriteStream|file_put_contents|File\.write|Bun\.write)|\bopen\([^\n)]{0,300}["'][wa]b?\+?["']|\b(shutil\.(copy|move)|rename)/;
const PATH_LITERAL = /["'`]((?:~|\.{0,2})\/[\w./@ -]{1,300}|\.[a-z][\w./-]{1,100})["'`]/gi;

export function judgeInlineCode(cmd: Invocation, source: string): void {
  cmd.walk.spendOnText(source.length);
  cmd.add({ class: "change" });
  if (source.trimStart().startsWith(HOLE)) cmd.risky("unresolved", "Runs code that cannot be known beforehand");
  if (mentionsHoldpoint(source, cmd.site)) cmd.risky("gate", "Runs code that reaches for Holdpoint itself");
  const code = afterPlainCalls(cmd, source);
  for (const [hazard, deed, pattern] of DEEDS)
    if (pattern.test(code)) cmd.risky(hazard, `Runs inline code that ${deed}`);
  if (/^(perl|ruby|php)/.test(cmd.name) && /`[^`]+`/.test(code))
    cmd.risky("code", "Runs inline code that starts processes");

  const paths = [...code.matchAll(PATH_LITERAL)].map((match) => match[1] ?? "");
  const writes = WRITES.test(code);
  cmd.suspect(() => {
    cmd.reads(...paths);
    if (writes)
      cmd.writes(...paths.filter((path) => /^(~|\.\.|\.[a-z]|\/(etc|usr|var|opt|srv|home|Users|root))/.test(path)));
  });
}
