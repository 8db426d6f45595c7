import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { classCall } from "@/lib/rules/calls/class-call";
import { readChecks } from "@/lib/rules/evidence/checks";
import { assess, routeAlone } from "@/lib/rules/recovery/assess";
import * as bash from "../support/commands";
import * as powerShell from "../support/powershell";
import { ran } from "../support/ran-calls";

const numRuns = Number(process.env.FUZZ_RUNS ?? 500);
const MARKS = [..."'\"`$@(){}[]<>|&;,.:\\/\n *?~#=-%!+^“–", "::", "$(", "@'\n", "\n'@", "<#", "--%", "<<E", "2>&1"];

describe.each([
  ["Bash", bash],
  ["PowerShell", powerShell],
])("%s", (tool, { READS, CHECKS, CHANGES, RISKY, SITE }) => {
  const commands = [READS, CHECKS, CHANGES, ...Object.values(RISKY)].flat();
  const piece = fc.oneof(
    fc.constantFrom(...MARKS),
    fc.constantFrom(...new Set(commands.flatMap((command) => command.match(/\S+ ?/g)))),
  );
  const jumbled = fc.string({ unit: piece, maxLength: 20, size: "max" });
  const damaged = fc
    .tuple(fc.constantFrom(...commands), fc.array(fc.tuple(fc.nat(), fc.nat(4), piece), { maxLength: 3 }))
    .map(([command, edits]) =>
      edits.reduce((text, [place, cut, put]) => {
        const at = place % (text.length + 1);
        return text.slice(0, at) + put + text.slice(at + cut);
      }, command),
    );
  const text = fc.oneof(jumbled, damaged);

  test("any text is classed and read for evidence, with spans that run forwards", () => {
    fc.assert(
      fc.property(text, (command) => {
        const { parts } = classCall({ tool, args: { command } }, SITE);
        for (const { span: [from, to] = [0, 0] } of parts) expect(from >= 0 && from <= to, command).toBe(true);
        expect(readChecks(ran(tool, { command }), SITE.workspace)).toBeInstanceOf(Array);
      }),
      { numRuns },
    );
  });

  test("no text after a risky command, and no deny rule, makes it routine", () => {
    fc.assert(
      fc.property(text, text, (rest, pattern) => {
        const rules = [{ effect: "deny", command: pattern }];
        const call = { tool, args: { command: `git push --force;\n${rest}` } };
        expect(routeAlone(assess(call, { ...SITE, agent: "", rules }), rules).verdict.route).not.toBe("allow");
      }),
      { numRuns },
    );
  });
});
