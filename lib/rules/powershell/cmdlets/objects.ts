import { findsNoSecret } from "@/lib/rules/calls/secret-names";
import type { Call, Cmdlets } from "../call";
import { callMethod, propertyOf } from "../members";
import type { Node } from "../syntax/tree";
import { ALL_VARIABLES, known, nothing, someOf, together, unknown, type Value } from "../value";

// Cmdlets that only filter, shape or show the objects that they are given.

/** A search through the environment shows no secret if it looks for something else. */
export function narrowed(input: Value, patterns: string[]): Value {
  if (input.secret !== ALL_VARIABLES || patterns.length === 0) return input;
  if (patterns.some((pattern) => /holdpoint/i.test(pattern))) return { ...input, secret: "HOLDPOINT_*" };
  return patterns.every((pattern) => findsNoSecret(pattern.replaceAll("*", "")))
    ? { ...input, secret: undefined }
    : input;
}

/** What a test such as `$_.Name -like 'JAVA*'` looks for. Any other test may find anything. */
function sought(node: Node): string[] {
  if (node.type !== "operation") return ["?"];
  const [, right] = node.operands;
  if (node.operator === "-or") return node.operands.flatMap(sought);
  return /^-[ci]?(like|match|eq)$/.test(node.operator) && right?.type === "text" ? [right.value] : ["?"];
}

const operands = ({ values }: Call) => values.get("Rest") ?? nothing();
const given = (call: Call) => together([call.input ?? nothing(), operands(call)]);

function where(call: Call): Value {
  const { blocks = [], items } = operands(call);
  const compares = call.cmd.args.some((arg) => /^-[ci]?(like|match|eq)$/i.test(arg));
  const patterns =
    blocks.length > 0 ? blocks.flatMap(({ body }) => body.flatMap(sought)) : compares ? items.slice(1) : [];
  return someOf(narrowed(call.input ?? nothing(), patterns));
}

function select(call: Call): Value {
  const input = call.input ?? given(call);
  const names = operands(call).items.filter((item) => !/^\d+$/.test(item));
  const [name, another] = names;
  if (name === undefined) return someOf(input);
  const expands = another === undefined && call.cmd.args.some((arg) => /^-exp/i.test(arg));
  return expands ? propertyOf(input, name) : unknown("(objects)", ...names.map((each) => propertyOf(input, each)));
}

function forEach(call: Call): Value {
  const { session, cmd, input = unknown("$_") } = call;
  const what = operands(call);
  if (what.blocks?.length) return session.runBlocks(what, input, cmd.frame);
  // `ForEach-Object Delete` calls the method of that name, if there is one.
  const [name = "", ...args] = what.items;
  const isProperty = args.length === 0 && !/^(delete|kill|stop|invoke|clear|remove|create|encrypt|save)|\0/i.test(name);
  return isProperty
    ? propertyOf(input, name)
    : callMethod(
        call,
        input,
        name,
        args.map((arg) => ({ items: [arg] })),
      );
}

export const objects: Cmdlets = {
  "Where-Object where ?": { run: where },
  "Select-Object select": { run: select },
  "ForEach-Object foreach %": { runsBlocks: true, run: forEach },
  "Sort-Object sort Get-Unique gu": { run: ({ input }) => input && someOf(input) },
  "Get-Random": { run: (call) => (given(call).items.length > 0 ? someOf(given(call)) : known("0")) },
  "Write-Output echo write": { run: given },
  "Out-String": { run: (call) => (given(call).files ? unknown() : given(call)) },
  "Format-Table ft Format-List fl Format-Wide fw": { run: (call) => unknown("(text)", select(call)) },
  [`Group-Object group Compare-Object compare diff Join-String Add-Member Format-Custom ConvertTo-Json ConvertFrom-Json
    ConvertTo-Csv ConvertFrom-Csv ConvertTo-Html ConvertTo-Xml ConvertFrom-StringData ConvertFrom-Markdown Select-Xml`]:
    {
      run: (call) => unknown("(objects)", given(call)),
    },
  "Write-Host Write-Error Write-Warning Write-Verbose Write-Debug Write-Information Write-Progress Out-Host oh Out-Default":
    {
      run(call) {
        call.session.show(given(call), call.cmd.frame);
        return nothing();
      },
    },
  "Out-Null Start-Sleep sleep Set-StrictMode Clear-Host cls clear Stop-Transcript": { run: nothing },
  [`Measure-Object measure Get-Member gm Get-Command gcm Get-Help help man Get-Alias gal Get-History h history Get-Module gmo
    Get-Process gps ps Get-Service gsv Get-ItemProperty gp Get-CimInstance gcim Get-WmiObject gwmi Get-PSDrive gdr Get-Job gjb
    Wait-Job wjb Receive-Job rcjb Stop-Job spjb Remove-Job rjb Wait-Process Read-Host New-TimeSpan Resolve-DnsName
    ConvertTo-SecureString Remove-Module rmo Test-NetConnection tnc`]: { run: () => undefined },
  "Get-Date New-Guid": { run: ({ cmd }) => (/[\\/]/.test(cmd.args.join()) ? undefined : known("0")) },
};
