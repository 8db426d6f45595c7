import { posix } from "node:path";
import { altering, writing } from "@/lib/rules/calls/file-access";
import { HOLE, isResolved } from "@/lib/rules/calls/part";
import { findsNoSecret } from "@/lib/rules/calls/secret-names";
import type { Call, Cmdlet, Cmdlets } from "../call";
import { concatenated } from "../operators";
import { ALL_VARIABLES, fromStream, known, nothing, together, toStream, unknown, type Value, wordsOf } from "../value";
import { environmentName, environmentValue } from "../variables";
import { narrowed } from "./objects";

const PATH = "Path|LiteralPath|PSPath|lp|FilePath@";
const NARROWING = "Force Filter= Include= Exclude=";
const NEW_ITEM = `${PATH} ItemType|Type= Name= Value|Target= Force`;
const ENCODING = "Encoding= AsByteStream Stream= NoNewline";

/** Drives that hold no files. */
const PROVIDER = /^(env|variable|function|alias|cert|wsman|hk[a-z]{1,2}|registry):/i;

const fileObjects = (items: string[]): Value => ({
  items,
  files: true,
  loose: items.some((item) => item.includes("*")),
});

/** An object that `Get-Item` gave keeps its place when the shell moves on. */
const located = ({ cmd }: Call, paths: string[]) => fileObjects(paths.flatMap((path) => cmd.paths(path)));

function variablesAt({ cmd }: Call, paths: string[]): Value | undefined {
  const names = paths.flatMap((path) => environmentName(path) ?? []);
  if (names.length === 0) return undefined;
  return together(
    names.map((name) => {
      if (/^\w+$/.test(name)) return unknown(`$${name}`, environmentValue(name, cmd.frame.state));
      const secret = name.includes("HOLDPOINT") ? "HOLDPOINT_*" : ALL_VARIABLES;
      return { ...unknown("(variables)"), secret: findsNoSecret(name.replaceAll("*", "")) ? undefined : secret };
    }),
  );
}

/** The paths that are files. A change to anything else is classed here. */
function changedFiles(call: Call, paths = call.paths()): string[] {
  const { cmd } = call;
  for (const path of paths.filter((each) => PROVIDER.test(each))) {
    const name = environmentName(path);
    if (name !== undefined) cmd.set(name, call.text("Value") ?? HOLE);
    else if (/^(variable|function|alias):/i.test(path))
      cmd.risky("unresolved", `Changes ${path}, and so what later commands mean`);
    else cmd.risky("privilege", `Changes the system's settings in ${path}`);
  }
  return paths.filter((path) => !PROVIDER.test(path));
}

/** The paths that `-Filter`, `-Include` and `-Recurse` make of the given ones. */
function matching(call: Call, roots: string[], otherwise?: string): string[] {
  const names = (call.values.get("Filter") ?? call.values.get("Include"))?.items ?? (otherwise ? [otherwise] : []);
  const depth = call.has("Recurse") || call.has("Depth") ? "/**" : "";
  if (names.length === 0) return roots;
  return roots.flatMap((root) => {
    if (!/\*[^\\/]*$/.test(root)) return names.map((name) => `${root}${depth}/${name}`);
    const [, folder = "", pattern = ""] = /^(.*[\\/])?(.*)$/s.exec(root) ?? [];
    return (pattern === "*" ? names : [pattern]).map((name) => `${folder || "./"}${depth && "**/"}${name}`);
  });
}

function list(call: Call): Value {
  const roots = call.paths("Path", call.input?.items ?? ["."]);
  const variables = variablesAt(call, roots);
  if (variables) return call.has("Name") ? unknown() : variables;
  if (roots.some((root) => PROVIDER.test(root)) || call.has("Name")) return unknown();
  return { ...located(call, matching(call, roots, "*")), loose: true };
}

function content(call: Call): Value {
  const { cmd } = call;
  const paths = call.paths();
  call.actsAs("cat", "--", ...matching(call, paths).filter((path) => !PROVIDER.test(path)));
  return variablesAt(call, paths) ?? fromStream({ downloaded: cmd.output.downloaded }, "(a file's content)");
}

function remove(call: Call): Value {
  const paths = matching(call, changedFiles(call));
  const options = [call.has("Recurse") ? "-r" : [], call.has("Force") ? "-f" : []].flat();
  call.actsAs("rm", ...options, "--", ...paths);
  return nothing();
}

const transfers = (program: string): Cmdlet => ({
  parameters: `${PATH} Destination@ ${NARROWING} Recurse Container PassThru`,
  run(call) {
    const sources = matching(call, changedFiles(call));
    for (const target of changedFiles(call, call.paths("Destination", ["."])))
      call.actsAs(program, "--", ...sources, target.replace(/\\$/, "/"));
    return nothing();
  },
});

function rename(call: Call): Value {
  const names = call.values.get("NewName");
  for (const path of changedFiles(call)) {
    // A new name cannot lead out of the folder.
    const [name = "*"] = names && !names.loose && names.items.every(isResolved) ? names.items : [];
    const folder = posix.dirname(path.replaceAll("\\", "/"));
    call.actsAs("mv", "--", path, /[\\/]/.test(name) ? name : `${folder}/${name}`);
  }
  return nothing();
}

function create(call: Call, usualKind: string): Value {
  const { cmd } = call;
  const name = call.text("Name");
  const paths = changedFiles(call, call.paths("Path", name ? ["."] : undefined)).map((path) =>
    name ? `${path}/${name}` : path,
  );
  const kind = call.text("ItemType") ?? usualKind;
  if (/^d/i.test(kind)) call.actsAs("mkdir", "--", ...paths);
  else if (!/^f/i.test(kind)) for (const path of paths) call.actsAs("ln", "--", ...call.paths("Value"), path);
  else {
    // Without -Force it leaves a file that is there alone.
    cmd[call.has("Force") ? "writes" : "alters"](...paths);
    for (const path of paths) cmd.fills(path, toStream(call.values.get("Value") ?? call.input ?? nothing()));
  }
  return located(call, paths);
}

const saves = (parameters: string, { appends = false, passesOn = false, isOutput = true } = {}): Cmdlet => ({
  parameters: `${PATH} ${parameters} ${NARROWING} ${ENCODING} PassThru`,
  run(call) {
    const { cmd, session } = call;
    const value = call.values.get("Value") ?? call.input ?? nothing();
    const variable = call.text("Variable");
    if (variable) session.variables.set(variable, value, cmd.frame.state);
    const paths = variable ? [] : changedFiles(call, call.paths("Path", [`${HOLE}(no path)`]));
    const keeps = appends || call.has("Append") || call.has("NoClobber");
    if (keeps) cmd.alters(...paths);
    else
      for (const path of paths.flatMap((each) => cmd.paths(each)))
        cmd.add({ ...(cmd.frame.absent?.includes(path) ? altering : writing)(path, cmd.site), incidental: isOutput });
    for (const path of paths) cmd.fills(path, keeps ? { downloaded: value.downloaded } : toStream(value));
    if (paths.length > 0) session.show(value, cmd.frame);
    return passesOn || call.has("PassThru") ? value : nothing();
  },
});

function search(call: Call): Value {
  const { input, cmd } = call;
  const paths = call.paths("Path", input?.files ? input.items : []);
  if (call.has("Quiet")) return unknown();
  cmd.reads(...matching(call, paths));
  const patterns = call.has("NotMatch") || call.has("Context") ? [] : wordsOf(call.values.get("Pattern") ?? nothing());
  return unknown("(matches)", input && narrowed(input, patterns));
}

const FOLDERS = "(folders)";

function move(call: Call): Value {
  const { cmd, session } = call;
  const { state } = cmd.frame;
  const pushes = /^push/i.test(cmd.typed);
  if (pushes)
    session.variables.set(
      FOLDERS,
      { items: state.cwds, table: new Map([["", session.variables.get(FOLDERS, state)]]) },
      state,
    );
  const targets = call.paths("Path", call.input?.items ?? [pushes ? "." : "~"]);
  if (targets.some((target) => /^env:/i.test(target))) session.show({ items: [], secret: ALL_VARIABLES }, cmd.frame);
  const stopsOnFailure = cmd.frame.isTested || call.text("ErrorAction")?.toLowerCase() === "stop";
  state.folderLeft = stopsOnFailure ? undefined : state.cwds[0];
  state.cwds =
    targets.length === 1
      ? targets.flatMap((target) => (PROVIDER.test(target) || /^[-+]$|[*?]/.test(target) ? HOLE : cmd.paths(target)))
      : [HOLE];
  return nothing();
}

function moveBack({ cmd, session }: Call): Value {
  const { state } = cmd.frame;
  const { items, table } = session.variables.get(FOLDERS, state);
  state.cwds = table ? items : [HOLE];
  session.variables.set(FOLDERS, table?.get(""), state);
  return nothing();
}

function joinPath(call: Call): Value {
  const parts = [call.values.get("Path") ?? call.input, call.values.get("ChildPath"), call.values.get("Rest")];
  const pieces = parts.flatMap((part, index): Value[] => {
    if (!part) return [];
    return index === 2
      ? wordsOf(part).map((word) => known(word))
      : [{ ...part, loose: part.loose || part.items.length > 1 }];
  });
  const spend = (characters: number) => call.cmd.walk.spendOnText(characters);
  return concatenated(
    pieces.flatMap((piece, index) => (index > 0 ? [known("/"), piece] : [piece])),
    spend,
  );
}

function splitPath(call: Call): Value {
  const [path = HOLE, another] = call.paths().map((each) => each.replaceAll("\\", "/"));
  if (another !== undefined || !isResolved(path) || call.has("Other")) return unknown();
  return known(call.has("Leaf") ? posix.basename(path) : posix.dirname(path));
}

const altersItem: Cmdlet = {
  parameters: `${PATH} Name@ Value@ NewName= ${NARROWING} Type|PropertyType= PassThru`,
  run: (call) => void call.cmd.alters(...changedFiles(call)),
};

export const items: Cmdlets = {
  "Get-ChildItem gci ls dir": {
    parameters: `${PATH} Filter@ Recurse|s ${NARROWING} Depth= Name File|af Directory|ad Hidden|ah ReadOnly System Attributes= FollowSymlink CodeSigningCert`,
    run: list,
  },
  "Get-Item gi Resolve-Path rvpa Convert-Path cvpa": {
    parameters: `${PATH} ${NARROWING} Stream= Relative RelativeBasePath=`,
    run: (call) =>
      variablesAt(call, call.paths()) ??
      (call.paths().some((path) => PROVIDER.test(path)) ? unknown() : located(call, call.paths())),
  },
  "Get-Content gc cat type Import-Csv ipcsv Import-Clixml Import-PowerShellDataFile Format-Hex fhx": {
    parameters: `${PATH} Raw TotalCount|First|Head= Tail|Last= ReadCount= Delimiter= Wait ${ENCODING} ${NARROWING} Header= Count= Offset=`,
    run: (call) =>
      call.values.has("Path") || call.input?.files || !/hex|fhx/i.test(call.cmd.typed)
        ? content(call)
        : unknown("", call.input),
  },
  "Select-String sls": {
    parameters: `Pattern@ ${PATH} InputObject= SimpleMatch CaseSensitive Quiet List NotMatch AllMatches Raw NoEmphasis Context= Culture= ${ENCODING} ${NARROWING}`,
    run: search,
  },
  "Remove-Item ri rm del erase rd rmdir": { parameters: `${PATH} Recurse ${NARROWING} Stream=`, run: remove },
  "Clear-Content clc Clear-Item cli": {
    parameters: `${PATH} ${NARROWING}`,
    run: (call) => void call.cmd.deletes(changedFiles(call), false),
  },
  "Copy-Item cpi cp copy": transfers("cp"),
  "Move-Item mi mv move": transfers("mv"),
  "Rename-Item rni ren": { parameters: `${PATH} NewName@ Force PassThru`, run: rename },
  "New-Item ni": { parameters: NEW_ITEM, run: (call) => create(call, "file") },
  "mkdir md": { parameters: NEW_ITEM, run: (call) => create(call, "directory") },
  "Set-Content Set-Item si": saves("Value@", { isOutput: false }),
  "Add-Content ac": saves("Value@", { appends: true }),
  "Out-File Start-Transcript": saves("Encoding@ Value|InputObject= Append NoClobber Width="),
  "Tee-Object tee": saves("Value|InputObject= Append Variable=", { passesOn: true }),
  "Export-Csv epcsv Export-Clixml": saves(
    "Value|InputObject= Append NoClobber NoTypeInformation Delimiter= Depth= UseQuotes=",
  ),
  "Set-ItemProperty sp New-ItemProperty Remove-ItemProperty rp Clear-ItemProperty Rename-ItemProperty Unblock-File":
    altersItem,
  "Compress-Archive": {
    parameters: "Path|LiteralPath@ DestinationPath@ CompressionLevel= Update Force PassThru",
    run: (call) => void call.actsAs("zip", "--", ...call.paths("DestinationPath"), ...call.paths()),
  },
  "Expand-Archive": {
    parameters: "Path|LiteralPath@ DestinationPath@ Force PassThru",
    run: (call) => void call.paths("DestinationPath", ["."]).map((folder) => call.cmd.change(folder)),
  },
  "Set-Location sl cd chdir Push-Location pushd": { parameters: `${PATH} PassThru`, run: move },
  "Pop-Location popd": { parameters: "PassThru", run: moveBack },
  "Get-Location gl pwd": { run: (call) => located(call, ["."]) },
  "Join-Path": { parameters: "Path@ ChildPath@ Rest|AdditionalChildPath= Resolve", run: joinPath },
  "Split-Path": {
    parameters: `${PATH} Parent Leaf Resolve Other|LeafBase|Extension|Qualifier|NoQualifier|IsAbsolute`,
    run: splitPath,
  },
  "New-TemporaryFile": { run: () => fileObjects(["/tmp/tmp.tmp"]) },
};
