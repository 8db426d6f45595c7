import { posix } from "node:path";
import { altering, searching, writing } from "@/lib/rules/calls/file-access";
import { HOLE } from "@/lib/rules/calls/part";
import type { Invocation, Program } from "../invocation";
import { showEnvironment, showText } from "../printed-secrets";
import { type Family, read } from "./table";

/** Shows what is in the files that it names. `output` lists options that name a file to write. */
const shows =
  (valued = "", output = ""): Program =>
  (cmd) => {
    const options = cmd.options(`${valued} ${output}`);
    cmd.read();
    cmd.reads(...options.operands);
    cmd.writes(...options.values(output));
  };

/** Passes on some of its input's lines. */
const filters =
  (valued = "", output = ""): Program =>
  (cmd) => {
    shows(valued, output)(cmd);
    if (cmd.options(`${valued} ${output}`).operands.length === 0) cmd.output.paths = cmd.frame.stdin?.paths;
  };

function cat(cmd: Invocation): void {
  shows()(cmd);
  const [file, another] = cmd.options().operands;
  const source = file === undefined || file === "-" ? cmd.frame.stdin : cmd.walk.files.get(cmd.paths(file)[0] ?? "");
  // A here-document that goes into a file is often source code, whose own variables are in lower case.
  if (file === undefined) showText(cmd, source?.text?.replace(/\$\{?[a-z]/g, "") ?? "");
  Object.assign(cmd.output, another === undefined && source);
}

function search(cmd: Invocation): void {
  const isGrep = cmd.name.endsWith("grep");
  const options = cmd.options(
    `-e -f -m -A -B -C --regexp --file --include --exclude --exclude-dir --max-count ${isGrep ? "-d" : "-g -t -T -r -j -M --glob --type --pre --replace"}`,
  );
  const paths = options.has("-e -f --regexp --file --files") ? options.operands : options.operands.slice(1);
  const namesOnly = options.has("-l --files-with-matches --files");
  cmd.read();
  if (!namesOnly && !options.has("-q -c --quiet --count")) {
    const given = options.has("-e --regexp") ? options.values("-e --regexp") : options.operands.slice(0, 1);
    const patterns = options.has("-v --invert-match -f --file") ? [] : given;
    for (const path of [...paths, ...options.values("--include -g --glob")].flatMap((each) => cmd.paths(each)))
      cmd.add(searching(path, cmd.site, patterns));
  }
  for (const program of options.values("--pre")) cmd.run([program, HOLE]);
  if (namesOnly && paths.length <= 1) cmd.output.paths = posix.join(paths[0] ?? ".", "**", "*");
  else if (paths.length === 0 && isGrep && options.hasOnly("-v -E -F -i -e")) cmd.output.paths = cmd.frame.stdin?.paths;
}

function sed(cmd: Invocation): void {
  // BSD's -i takes its suffix as the next word, and GNU's as the rest of the same one.
  const args = cmd.args
    .filter((arg, index) => !(cmd.args[index - 1] === "-i" && /^(\.\w+)?$/.test(arg)))
    .map((arg) => arg.replace(/^(-[a-zA-Z]*?i)\W.*/, "$1"));
  const options = cmd.with(args).options("-e -f -l --expression --file");
  const inline = options.has("-e -f --expression --file") ? 0 : 1;
  const code = [...options.values("-e --expression"), ...options.operands.slice(0, inline)].join("\n");
  const files = options.operands.slice(inline);
  cmd.read();
  if (/(^|[;{])[ \t]*[\d$,]*e( |$)|^s([^\w\s])(?:(?!\3).)*\3(?:(?!\3).)*\3[gpiI]*e[gpiI]*$/m.test(code))
    cmd.risky("code", "Has sed run commands");
  cmd.writes(...[...code.matchAll(/(?:^|[;\n]|[/|#][gp]*|\d)w +([~/.][^\s;]*)$/gm)].map((match) => match[1] ?? ""));
  if (options.mayHave("-i --in-place")) cmd.writes(...files);
  else cmd.reads(...files);
}

function awk(cmd: Invocation): void {
  const options = cmd.options("-F -v -f -i");
  const [code = "", ...files] = options.has("-f") ? ["", ...options.operands] : options.operands;
  const outsideStrings = code.replace(/"(?:[^"\\]|\\.){0,2000}"/g, '""');
  cmd.read();
  if (/\bsystem\s*\(|\|\s*getline|\bprintf?\b[^;{}\n]{0,200}[^|]\|&?\s*["a-z]/.test(outsideStrings))
    cmd.risky("code", "Has awk run commands");
  cmd.writes(...[...code.matchAll(/\bprintf?\b[^;{}\n]{0,200}?>>?\s*"([~/.][^"]*)"/g)].map((match) => match[1] ?? ""));
  if (/\bin ENVIRON\b/.test(code)) showEnvironment(cmd);
  for (const [, name = ""] of code.matchAll(/\bprint[^;}]{0,100}ENVIRON\["(\w+)"/g)) showEnvironment(cmd, [name]);
  if (options.value("-i") === "inplace") cmd.writes(...files);
  else cmd.reads(...files);
}

/** The first operand is a query, and the rest are files. */
function query(cmd: Invocation): void {
  const options = cmd.options("--indent -o --output-format");
  const [expression = "", ...files] = options.operands;
  cmd.read();
  const [printed, name] = /^(?:env|\$ENV)(?:\.(\w+))?(?![\w(.]| ?\| ?(?:keys|length))/.exec(expression) ?? [];
  if (printed) showEnvironment(cmd, name ? [name] : []);
  if (cmd.name === "yq" && options.has("-i --inplace")) cmd.writes(...files.slice(-1));
  else cmd.reads(...files.filter((file) => !file.startsWith(".") || /^\.{1,2}\/|^\.env/.test(file)));
}

export const text: Family = {
  cat,
  "head tail": filters("-n -c --lines --bytes"),
  sort: filters("-k -t -S -T", "-o --output"),
  uniq: (cmd) => {
    const [input = "-", ...output] = cmd.options("-f -s -w").operands;
    cmd.reads(input);
    cmd.writes(...output);
  },
  [`less more bat batcat nl tac rev fold fmt column paste join comm expand unexpand pr strings od hexdump xxd diff colordiff delta
    cmp sdiff zcat bzcat xzcat zless glow xmllint pdfinfo csvlook`]: shows(),
  cut: shows("-d -f -c -b"),
  "base64 base32 iconv shuf": shows("-f -t -w -n", "-o --output"),
  "tr wc md5 md5sum shasum sha1sum sha256sum sha512sum cksum cloc tokei scc numfmt uuidgen cal envsubst": read,
  "grep egrep fgrep zgrep rg ag ack": search,
  "sed gsed": sed,
  "awk gawk mawk nawk": awk,
  "jq yq gojq": query,
  "tee sponge": (cmd) => {
    const files = cmd.options().operands.filter((file) => !file.startsWith(`${HOLE}>(`));
    for (const path of files.flatMap((file) => cmd.paths(file))) {
      const keeps = cmd.options().has("-a --append") || cmd.frame.absent?.includes(path);
      cmd.add({ ...(keeps ? altering : writing)(path, cmd.site), incidental: true });
    }
    for (const file of files) cmd.fills(file, cmd.frame.stdin ?? {});
    cmd.read();
    Object.assign(cmd.output, cmd.frame.stdin);
  },
  "ast-grep sg": (cmd) => (cmd.options().has("-U --update-all") ? cmd.change() : cmd.read()),
  sd: (cmd) => {
    cmd.read();
    cmd.writes(...cmd.options().operands.slice(2));
  },
};
