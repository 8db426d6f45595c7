import { gatherEvidence } from "@/lib/rules/evidence/gather";
import type { RecordedCall } from "@/lib/rules/evidence/record";

// Reads steps of usual and of hostile calls, each at two sizes. Four times the calls should take at most four times as long.

type Sample = (index: number) => Pick<RecordedCall, "tool" | "args" | "output">;

const shell = (command: string, output = "") => ({ tool: "Bash", args: { command }, output });
const write = (index: number, content: string, output?: unknown) => ({
  tool: "Write",
  args: { file_path: `${index}.js`, content },
  output,
});
const lines = (line: string, size = 40_000) => `${line}\n`.repeat(size / (line.length + 1));
const numbered = (mark: string) => Array.from({ length: 2_000 }, (_, index) => `${mark}${index}\n`).join("");

const SAMPLES: Record<string, Sample> = {
  "a test run": () =>
    shell("cd api && pytest -q | tail -40", `${lines("tests/test_cart.py ......", 2_000)}9 passed in 1s`),
  "an edit": (index) => ({
    tool: "Edit",
    args: { file_path: `${index % 50}.js`, old_string: "a\nb\nc", new_string: `a\n${index}\nc` },
  }),
  "a long output": () => shell("npm test", lines("a line of logging, of the usual length", 1_000_000)),
  "lines that nearly match": () => shell("npm test", lines(":".repeat(299))),
  "nothing but summaries": () => shell("pytest;".repeat(30), lines("1 passed in 1s")),
  "many short lines": () => shell(`${"git push; pytest; echo a;".repeat(30)}`, lines("a")),
  "many commands": () => shell("pytest | tail; rm a;".repeat(100)),
  "open brackets": () => shell(`pytest ${"$((".repeat(1_000)}`),
  "a doubling variable": () => shell(`A=aaaaaaaa; ${"A=$A$A; ".repeat(40)} echo $A > a`),
  "the start of a token, repeated": (index) => write(index, "eyJ-".repeat(10_000)),
  "a file with every line changed": (index) =>
    write(index, numbered("a"), { type: "update", originalFile: numbered("b") }),
};

function processorMs(sample: Sample, count: number): number {
  const shared = {
    summary: "",
    class: "risky",
    success: true,
    interrupted: false,
    sameness: "",
    allowedBy: "A rule",
    unpermitted: false,
  } as const;
  const record = {
    workspace: "/home/dev/shop",
    calls: Array.from({ length: count }, (_, index) => ({ id: `${index}`, ...shared, ...sample(index) })),
  };
  const before = process.cpuUsage();
  gatherEvidence(record);
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1_000;
}

for (const [index, [name, sample]] of Object.entries(SAMPLES).entries()) {
  const count = index < 2 ? 500 : 10;
  processorMs(sample, count);
  const [few, many] = [count, 4 * count].map((each) => processorMs(sample, each).toFixed(0));
  console.log(`${name}: ${few} ms for ${count} calls, ${many} ms for ${4 * count}`);
}
