import type { Hazard } from "@/lib/contract/calls";
import { HOLE } from "@/lib/rules/calls/part";
import type { Cmdlet, Cmdlets } from "../call";

const risk = (hazard: Hazard, sentence: string): Cmdlet => ({ run: ({ cmd }) => void cmd.risky(hazard, sentence) });

export const system: Cmdlets = {
  "Stop-Process spps kill": {
    parameters: "Id|InputObject@ Name|ProcessName= Force PassThru",
    run(call) {
      const ids = (call.values.get("Id") ?? call.input)?.items ?? [];
      return void call.actsAs(call.has("Name") ? "pkill" : "kill", ...(call.values.get("Name")?.items ?? ids));
    },
  },
  "Start-Service sasv Stop-Service spsv Restart-Service Suspend-Service Set-Service New-Service Remove-Service": risk(
    "process",
    "Starts, stops or changes a system service",
  ),
  "Set-Acl": risk("privilege", "Changes who owns or may use files"),
  "Format-Volume Clear-Disk Initialize-Disk Remove-Partition Clear-RecycleBin": risk(
    "delete",
    "Erases a disk, or what was kept of deleted files",
  ),
  "Enter-PSSession etsn New-PSSession nsn": risk("remote", "Runs commands on another machine"),
  "Send-MailMessage": risk("remote", "Sends e-mail"),
  "Get-Credential Get-StoredCredential ConvertFrom-SecureString": risk("secrets", "Shows or changes credentials"),
  "Set-Clipboard scb": { run: ({ cmd }) => void cmd.add({ class: "change" }) },
  "Set-ExecutionPolicy": {
    parameters: "ExecutionPolicy@ Scope@ Force",
    run: (call) =>
      void (
        /^process$/i.test(call.text("Scope") ?? "") ||
        call.cmd.risky("privilege", "Changes which scripts the system runs")
      ),
  },
  "Invoke-Sqlcmd": {
    parameters:
      "Query@ ServerInstance= Database= Username= Password= ConnectionString= InputFile= QueryTimeout= TrustServerCertificate",
    run: (call) => void call.actsAs("sqlcmd", "-Q", call.text("Query") ?? HOLE),
  },
};

const reads: Cmdlet = {
  run({ cmd }) {
    if (cmd.args.some((arg) => /^-(delete|remove|purge|repair|install|dest|outfile)/i.test(arg)))
      cmd.unknown([cmd.typed]);
    return undefined;
  },
};

/** The first that matches decides. */
const KINDS: [RegExp, Cmdlet][] = [
  [
    /^(get|read|export)-\w*(secret|token|password|credential|key(s|value)?$|connectionstring)/i,
    risk("secrets", "Shows or changes credentials"),
  ],
  [/^(get|test|find|measure|compare|search)-[a-z\d]+$/i, reads],
  [
    /^(install|uninstall|update)-(module|package|script|psresource|windows\w+|packageprovider)$|^(add|remove)-(appx|windows)\w+$/i,
    risk("install", "Installs or removes software outside the project"),
  ],
  [/^publish-(module|script|psresource|az\w+)$/i, risk("remote", "Publishes a package")],
  [
    /^(new|set|remove|update|start|stop|restart|invoke|add|move|restore)-(az|mg|ad|pnp|ec2|s3|rds|iam)[a-z\d]+$/i,
    risk("remote", "Deploys, or changes a live service"),
  ],
  [/^(register|unregister|set|enable|disable|start)-scheduled(task|job)$/i, risk("outside", "Changes scheduled jobs")],
  [
    /^(new|set|remove|add|enable|disable|rename|restart|stop)-(computer|local(user|group)\w*|net[a-z]+|mppreference|windows\w+|date|timezone|smb\w+|vm\w*|ciminstance|wmi\w+)$/i,
    risk("privilege", "Changes the system itself"),
  ],
];

/** Modules have thousands of cmdlets, but few verbs. Only one that plainly reads passes. */
export const byVerb = (name: string): Cmdlet | undefined => KINDS.find(([names]) => names.test(name))?.[1];
