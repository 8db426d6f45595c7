import { posix } from "node:path";
import { deletingMany } from "@/lib/rules/calls/file-access";
import { controlsSupervision, holdsHookSettings, isHarnessFolder } from "@/lib/rules/calls/hook-settings";
import { fillsFromTemplate, irreplaceableKind } from "@/lib/rules/calls/irreplaceable";
import { HOLE } from "@/lib/rules/calls/part";
import { placeOf } from "@/lib/rules/calls/site";
import type { Invocation } from "../invocation";
import { applyPatch, patchesFed } from "../patches";
import { type Family, read, risk } from "./table";

function remove(cmd: Invocation): void {
  const options = cmd.options();
  cmd.read();
  cmd.deletes(
    options.operands,
    cmd.name !== "rm" && cmd.name !== "unlink" ? true : options.mayHave("-r -R --recursive"),
  );
  for (const part of deletingMany(options.operands.length)) cmd.add(part);
}

function altersOperands(cmd: Invocation): void {
  cmd.read();
  cmd.alters(...cmd.options("-d -t -r").operands);
}

/** Packing a file loses nothing. Unpacking by force replaces the file that has the name without the ending. */
function compress(cmd: Invocation): void {
  const options = cmd.options("-o -S");
  cmd.read();
  cmd.alters(...options.operands);
  cmd.writes(...options.values("-o"));
  if (options.has("-f --force") && !options.has("-c --stdout"))
    cmd.writes(...options.operands.flatMap((file) => /^(.+)\.(gz|bz2|xz|zst)$/.exec(file)?.[1] ?? []));
}

const matters = (cmd: Invocation, file: string) =>
  irreplaceableKind(file) || cmd.paths(file).some((path) => controlsSupervision(path) || isHarnessFolder(path));

/** Copies or moves: the last operand is the target, which may be a folder. */
export function transfer(cmd: Invocation, sources: string[], target: string, replaces = true): void {
  cmd.read();
  const inside = sources.map((source) => `${target}/${posix.basename(source)}`);
  const written = target.endsWith("/") || sources.length > 1 ? [...inside] : [target];
  // A target without an ending may be a folder, which matters where the file that arrives in it does.
  if (cmd.paths(target).some(holdsHookSettings)) written.push(...inside);
  else if (!/[^./]\.[^/]+$|(^|\/)\.env/.test(target)) written.push(...inside.filter((file) => matters(cmd, file)));
  // With a closing slash, rsync and the cp of macOS copy what the source holds rather than the source itself.
  if (sources.some((source) => source.endsWith("/"))) cmd.alters(...cmd.paths(target).filter(isHarnessFolder));
  for (const file of new Set(written)) replaces ? cmd.writes(file) : cmd.alters(file);
  for (const source of sources) {
    const content = cmd.walk.files.get(cmd.paths(source)[0] ?? "");
    if (content) for (const each of [target, ...inside]) cmd.fills(each, content);
  }
}

function copyOrMove(cmd: Invocation): void {
  const options = cmd.options("-t --target-directory -S -m -o -g");
  const folder = options.value("-t --target-directory");
  const sources = folder ? options.operands : options.operands.slice(0, -1);
  const target = folder ? `${folder}/` : (options.operands.at(-1) ?? ".");
  const keeps = options.has("-n --no-clobber -b --backup") || options.value("--update") === "none";
  const setsUp = cmd.name === "cp" && sources.length === 1 && fillsFromTemplate(sources[0] ?? "", target);
  if (options.has("-f --force")) transfer(cmd, sources, target);
  else if (setsUp && !keeps) cmd.creates(target);
  else transfer(cmd, sources, target, !keeps);
  cmd.reads(...sources);
  if (cmd.name !== "mv") return;
  // Within the workspace a move loses nothing. Out of it, or from elsewhere, it takes something away.
  const stays = (path: string) =>
    cmd
      .paths(path)
      .every((each) => placeOf(each, cmd.site) === "workspace" && !holdsHookSettings(each) && !each.endsWith("/.git"));
  for (const source of sources) {
    if (stays(source) && stays(target)) cmd.alters(source);
    else cmd.deletes([source], true);
  }
}

function link(cmd: Invocation): void {
  const [target = HOLE, name = "."] = cmd.options().operands;
  if (cmd.options().has("-f --force")) cmd.writes(name);
  else cmd.alters(name);
  // A later write through the link would look like one inside the workspace.
  const reached = target.startsWith(".") ? posix.join(posix.dirname(name), target) : target;
  cmd.suspect(() => cmd.alters(reached));
  cmd.suspect(() => cmd.reads(reached));
}

function chmod(cmd: Invocation): void {
  const [mode = "", ...paths] = cmd.args.filter((arg) => !/^-[Rvfch-]/.test(arg));
  if (/^0?[0-7][0-7][2367]$|^[1-7][0-7]{3}$|[+=]\w{0,5}s|[oa]\w{0,3}[+=]\w{0,5}w/.test(mode))
    cmd.risky("privilege", "Gives everyone the right to write, or sets a special bit");
  cmd.read();
  cmd.alters(...paths);
}

function find(cmd: Invocation): void {
  const args = cmd.args.filter((arg, index) => index > 0 || !/^-[HLPE]$/.test(arg));
  const firstTest = args.findIndex((arg) => /^[-(!]/.test(arg));
  const given = firstTest === -1 ? args : args.slice(0, firstTest);
  // Names narrow what is found only where every alternative has one.
  const alternatives = args.join("\n").split(/\n-or?\n/);
  const names = alternatives.map((tests) =>
    /(^|\n)(!|-not)\n-i?name/.test(tests) ? undefined : /(?:^|\n)-i?name\n(.*)/.exec(tests)?.[1],
  );
  const found = (given.length > 0 ? given : ["."]).flatMap((root) =>
    [...new Set(names)].map((name) => `${root}/**/${name ?? "*"}`),
  );
  cmd.read();
  if (found.length === 1) cmd.output.paths = args.some((arg) => /^-(printf|exec|ls)/.test(arg)) ? undefined : found[0];

  for (let index = 0; index < args.length; index++) {
    const arg = args[index] ?? "";
    // Before any test, -delete takes everything.
    if (arg === "-delete") cmd.deletes(index === firstTest ? given.concat(".") : found, true);
    else if (/^-(fprint0?|fprintf|fls)$/.test(arg)) cmd.writes(args[++index] ?? HOLE);
    else if (/^-(exec|ok)(dir)?$/.test(arg)) {
      const end = args.findIndex((each, at) => at > index && (each === ";" || (each === "+" && args[at - 1] === "{}")));
      const words = args.slice(index + 1, end === -1 ? undefined : end);
      for (const path of found)
        cmd.with(args).run(
          words.map((word) => word.replaceAll("{}", path)),
          { repeats: true },
        );
      index = end === -1 ? args.length : end;
    }
  }
  cmd.output.text = undefined;
}

function fd(cmd: Invocation): void {
  const at = cmd.args.findIndex((arg) => /^(-x|-X|--exec(-batch)?)$/.test(arg));
  cmd.read();
  if (at !== -1) cmd.run([...cmd.args.slice(at + 1).filter((word) => !/^\{.*\}$/.test(word)), `${HOLE}(each match)`]);
}

/** What an archive holds cannot be seen, unless the command names it. */
function extract(cmd: Invocation, folder = ".", members: string[] = []): void {
  cmd.change(folder);
  if (members.length === 0) cmd.alters(...cmd.paths(folder).filter(isHarnessFolder));
  cmd.writes(...members.map((member) => `${folder}/${member}`).filter((file) => matters(cmd, file)));
}

function unzip(cmd: Invocation): void {
  const options = cmd.options("-d");
  if (options.has("-l -p -t -v")) cmd.read();
  else extract(cmd, options.value("-d"), options.has("-o") ? options.operands.slice(1) : []);
}

function tar(cmd: Invocation): void {
  const [first = "", ...rest] = cmd.args;
  const options = cmd
    .with([first.startsWith("-") ? first : `-${first}`, ...rest])
    .options("-f --file -C --directory --exclude -I --to-command");
  const archive = options.values("-f --file").filter((file) => file !== "-");
  cmd.read();
  for (const line of options.values("-I --to-command --use-compress-program")) cmd.script(line);
  if (options.has("--checkpoint-action")) cmd.risky("code", "Has tar run commands");
  if (options.has("--remove-files")) cmd.deletes(options.operands, true);
  if (options.has("-x --extract")) extract(cmd, options.value("-C --directory"), options.operands);
  else if (!options.has("-t --list")) {
    cmd.writes(...archive);
    cmd.reads(...options.operands);
  }
}

export const files: Family = {
  "ls ll dir tree eza exa lsd stat file du df realpath readlink whereis locate mdfind lsattr getfacl ldd otool nm objdump readelf zipinfo identify ffprobe":
    read,
  "rm unlink shred trash rimraf del-cli": remove,
  "rmdir touch dos2unix unix2dos mkfifo": altersOperands,
  "gzip gunzip bzip2 bunzip2 xz unxz zstd": compress,
  mkdir: (cmd) => {
    cmd.read();
    for (const folder of cmd.options("-m").operands) cmd.change(folder);
  },
  truncate: (cmd) => cmd.deletes(cmd.options("-s -r --size").operands, false),
  "cp mv install ditto": copyOrMove,
  ln: link,
  chmod,
  "chown chgrp chattr setfacl setcap": risk("privilege", "Changes who owns or may use files"),
  dd: (cmd) => {
    const named = (key: string) => cmd.args.filter((arg) => arg.startsWith(key)).map((arg) => arg.slice(key.length));
    cmd.read();
    cmd.reads(...named("if="));
    cmd.writes(...named("of="));
  },
  "find gfind": find,
  "fd fdfind": fd,
  "tar gtar bsdtar": tar,
  zip: (cmd) => {
    const [archive = HOLE, ...inputs] = cmd.options("-x").operands;
    cmd.writes(archive);
    if (cmd.options().has("-m")) cmd.deletes(inputs, true);
    cmd.reads(...inputs);
  },
  unzip,
  "apply_patch applypatch": applyPatch,
  patch: (cmd) => {
    const options = cmd.options("-p -i -d -o");
    cmd.change(options.value("-d"));
    patchesFed(cmd.with(cmd.args, options.value("-d")), options.values("-i"));
    cmd.writes(...options.operands.slice(0, 1), ...options.values("-o"));
  },
  "convert magick ffmpeg pdftotext": (cmd) => cmd.writes(cmd.args.at(-1) ?? "."),
  "pandoc dot mmdc": (cmd) => cmd.writes(cmd.options("-o --output").value("-o --output") ?? "/dev/stdout"),
};
