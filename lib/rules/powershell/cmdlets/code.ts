import { HOLE } from "@/lib/rules/calls/part";
import { copyState } from "@/lib/rules/shell/state";
import type { Call, Cmdlets } from "../call";
import { compiled } from "../compile";
import { construct } from "../dotnet";
import { known, nothing, OWN_PROCESS, together, unknown, type Value, wordsOf } from "../value";

// Cmdlets that run code, or change what later code means.

function invokeExpression(call: Call): Value {
  const { blocks = [] } = compiled(call, call.values.get("Command") ?? call.input ?? unknown());
  return together(blocks.map((block) => call.session.run(block, call.cmd.frame)));
}

function runsBlock(call: Call): Value {
  const { cmd, session } = call;
  const blocks = call.values.get("ScriptBlock") ?? unknown();
  if (call.has("Remote")) cmd.risky("remote", "Runs commands on another machine");
  if (call.has("FilePath")) cmd.run(["pwsh", "-File", ...call.paths("FilePath")]);
  else if (!blocks.blocks?.length) cmd.risky("unresolved", "Runs code that cannot be known beforehand");
  const { frame } = call.has("WorkingDirectory") ? cmd.with([], call.paths("WorkingDirectory")[0]) : cmd;
  return session.runBlocks(blocks, call.input, frame);
}

function startProcess(call: Call): Value | undefined {
  const { cmd } = call;
  const [program = HOLE] = wordsOf(call.values.get("FilePath") ?? unknown());
  // The arguments are joined into one line, which the program splits again.
  const words = (call.text("ArgumentList")?.match(/("[^"]*"|[^\s"])+/g) ?? []).map((word) => word.replaceAll('"', ""));
  if (call.has("Credential") || /runas|\0/i.test(call.text("Verb") ?? ""))
    cmd.risky("privilege", "Runs with another user's rights");
  cmd.writes(...call.paths("Output", []));
  cmd.reads(...call.paths("RedirectStandardInput", []));
  if (/^https?:|\.(html?|pdf|png|svg|md|txt)$/i.test(program)) return void cmd.add({ class: "change" });
  const there = cmd.with([], call.paths("WorkingDirectory", ["."])[0]);
  there.run([program.replaceAll("\\", "/"), ...words], { state: copyState(there.frame.state) });
  return known(OWN_PROCESS);
}

function setVariable(call: Call): Value {
  const { session, cmd } = call;
  const names = call.values.get("Name")?.items ?? [HOLE];
  if (names.some((name) => /[\0*?]/.test(name))) session.variables.forgetAll(cmd.frame.state);
  for (const name of names)
    session.variables.set(name, unknown(`$${name}`, call.values.get("Value"), call.input), cmd.frame.state);
  return nothing();
}

export const code: Cmdlets = {
  "Invoke-Expression iex": { parameters: "Command@", run: invokeExpression },
  "Invoke-Command icm Start-Job sajb Start-ThreadJob Measure-Command": {
    parameters: `ScriptBlock|Expression@ ArgumentList|Args= InputObject= Name= FilePath= WorkingDirectory= NoNewScope AsJob
      ThrottleLimit= Credential= Remote|ComputerName|cn|Session|HostName|VMName|ContainerId|ConnectionUri=`,
    runsBlocks: true,
    run: runsBlock,
  },
  "Start-Process saps start Invoke-Item ii": {
    parameters: `FilePath|Path@ ArgumentList|Args@ WorkingDirectory= Verb= Credential= WindowStyle= Wait PassThru NoNewWindow|nnw
      Output|RedirectStandardOutput|RedirectStandardError|rso|rse= RedirectStandardInput= UseNewEnvironment LoadUserProfile`,
    run: startProcess,
  },
  "Import-Module ipmo": {
    parameters:
      "Name@ Force PassThru Global Scope= MinimumVersion= MaximumVersion= RequiredVersion= DisableNameChecking",
    run(call) {
      for (const path of call.paths("Name").filter((name) => /[\\/\0]|\.ps\w?1$/i.test(name)))
        call.cmd.run(["pwsh", "-File", path]);
      return nothing();
    },
  },
  "Set-Variable sv set New-Variable nv Remove-Variable rv Clear-Variable clv": {
    parameters: "Name@ Value@ Scope= Option= Force PassThru Description=",
    run: setVariable,
  },
  "Set-Alias sal New-Alias nal": {
    run: ({ cmd }) => void cmd.risky("unresolved", "Changes what a command's name means"),
  },
  "Add-Type": {
    parameters:
      "TypeDefinition|MemberDefinition|Path|LiteralPath@ AssemblyName= Name= Namespace= Language= ReferencedAssemblies= PassThru",
    run: (call) =>
      call.has("TypeDefinition") || call.input
        ? void call.cmd.risky("code", "Compiles or loads code that Holdpoint cannot read")
        : nothing(),
  },
  "New-Object": {
    parameters: "TypeName@ ArgumentList|Args@ Property= ComObject=",
    run(call) {
      const type = (call.text("TypeName") ?? call.text("ComObject") ?? HOLE)
        .toLowerCase()
        .replace(/^system\.|\[.*/g, "");
      return construct(
        call,
        type,
        (call.values.get("ArgumentList")?.items ?? []).map((item) => ({ items: [item] })),
      );
    },
  },
  "Invoke-Pester Invoke-ScriptAnalyzer": {
    run: ({ cmd }) => void (cmd.args.some((arg) => /^-fix$/i.test(arg)) ? cmd.change() : cmd.check()),
  },
};
