// How long classing and matching rules take. With a call list as its argument, it times that list's shell commands.
import { readFileSync } from "node:fs";
import type { Rule } from "@/lib/contract/policy";
import { readCalls } from "@/lib/formats/call-list";
import { classCall } from "@/lib/rules/calls/class-call";
import { assess } from "@/lib/rules/recovery/assess";
import { CHANGES, CHECKS, READS, RISKY, SITE } from "../tests/support/commands";
import * as ofPowerShell from "../tests/support/powershell";

const ROUNDS = 5;
const bash = (command: string) => ({ tool: "Bash", args: { command } });
const powerShell = (command: string) => ({ tool: "PowerShell", args: { command } });
const file = process.argv[2];
const { READS: reads, CHECKS: checks, CHANGES: changes, RISKY: risky } = ofPowerShell;
const typical = file
  ? readCalls(readFileSync(file), file).calls
  : [
      ...[READS, CHECKS, CHANGES, ...Object.values(RISKY)].flat().map(bash),
      ...[reads, checks, changes, ...Object.values(risky)].flat().map(powerShell),
    ];

function time(call: { tool: string; args: unknown }) {
  const began = performance.now();
  const result = classCall(call, SITE);
  return { ms: performance.now() - began, class: result.class };
}

for (const shell of ["Bash", "PowerShell"]) {
  const calls = typical.filter(({ tool }) => tool === shell);
  if (calls.length === 0) continue;
  const times = Array.from({ length: ROUNDS }, () => calls.map((call) => time(call).ms))
    .flat()
    .sort((a, b) => a - b);
  const at = (share: number) => times[Math.floor(times.length * share)]?.toFixed(3);
  console.log(
    `${calls.length} ${shell} commands, ${ROUNDS} rounds: median ${at(0.5)} ms, 99th percentile ${at(0.99)} ms`,
  );
}

const EXTREME = {
  "1 MB": `echo ${"a ".repeat(500_000)}`,
  "250 KB of commands": "ls; ".repeat(62_000),
  "250 KB of inline code": `python -c '${"open(".repeat(50_000)}'`,
  "250 KB in one path": `rm ${"[a/".repeat(80_000)}`,
  "250 KB of sed": `sed '${"s/a\n".repeat(60_000)}' a`,
  "5,000 nested substitutions": `echo ${"$(echo ".repeat(5_000)}a${")".repeat(5_000)}`,
  "14 nested loops": `${"for i in 1 2 3 4 5; do ".repeat(14)}ls${"; done".repeat(14)}`,
  "6,000 wrappers": `${"wrap env ".repeat(3_000)}ls`,
};
for (const [name, command] of Object.entries(EXTREME)) {
  const result = time(bash(command));
  console.log(`${name}: ${result.ms.toFixed(1)} ms, ${result.class}`);
}

/** Each is timed at sizes that double, up to and past the limits. */
const GROWING: Record<string, (count: number) => string> = {
  statements: (count) => "gci src | select Name; ".repeat(count),
  variables: (count) => Array.from({ length: count }, (_, index) => `$v${index} = 'a'; `).join(""),
  paths: (count) => `Remove-Item ${"dist\\a.js,".repeat(count)}dist`,
  "lines of a here-string": (count) => `@"\n${"a line of $text\n".repeat(count)}"@ | Set-Content a.md`,
  "nested blocks": (count) => `${"& { ".repeat(count)}ls${" }".repeat(count)}`,
};
for (const [what, script] of Object.entries(GROWING)) {
  const results = [250, 500, 1_000, 2_000, 64_000].map((count) => {
    const rounds = Array.from({ length: ROUNDS }, () => time(powerShell(script(count)))).sort((a, b) => a.ms - b.ms);
    return `${count} in ${rounds[ROUNDS >> 1]?.ms.toFixed(1)} ms (${rounds[0]?.class})`;
  });
  console.log(`PowerShell, ${what}: ${results.join(", ")}`);
}

const many = (count: number, rule: (index: number) => Rule) => Array.from({ length: count }, (_, index) => rule(index));
const POLICIES: Record<string, Rule[]> = {
  "no rules": [],
  "the manual's three rules": [
    { effect: "allow", command: "git push origin agent/*" },
    { effect: "ask", path: "migrations/**" },
    { effect: "deny", command: "terraform destroy" },
  ],
  "200 rules about other commands": many(200, (index) => ({ effect: "deny", command: `tool${index} * --force` })),
  "200 deny rules about rm": many(200, (index) => ({ effect: "deny", command: `rm keep${index}/*` })),
  "200 allow rules about rm": many(200, (index) => ({ effect: "allow", command: `rm *.x${index}` })),
  "200 path rules": many(200, (index) => ({ effect: "deny", path: `keep${index}` })),
};
const files = (count: number) => Array.from({ length: count }, (_, index) => `src/file${index}.ts`);
const LONG = {
  "rm with 2,000 paths": `rm ${files(2_000).join(" ")}`,
  "rm with 4,000 paths": `rm ${files(4_000).join(" ")}`,
  "1,000 rm commands": `rm ${files(1_000).join("; rm ")}`,
};
for (const [what, command] of Object.entries(LONG)) {
  const call = bash(command);
  for (const [name, rules] of Object.entries(POLICIES)) {
    const rounds = Array.from({ length: ROUNDS }, () => {
      const began = performance.now();
      assess(call, { ...SITE, agent: "", rules }).weigh();
      return performance.now() - began;
    }).sort((a, b) => a - b);
    console.log(`${what}, ${name}: median ${rounds[ROUNDS >> 1]?.toFixed(1)} ms`);
  }
}
