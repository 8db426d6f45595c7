import clsx from "clsx";
import { Marked } from "@/components/text/marked";

const LOOKS = {
  heading: "bg-fill font-semibold",
  added: "bg-green-tint",
  removed: "bg-red-tint",
  frame: "text-muted",
  context: "",
};

type Stretch = { kind: keyof typeof LOOKS; lines: string[] };

/** Past this many, the patch is one plain block, since an element for each would freeze the page. */
const MAX_STRETCHES = 5_000;

function kindOf(line: string, isUnified: boolean): Stretch["kind"] {
  if (/^(\*\*\* (Begin Patch|End Patch|End of File)|@@)/.test(line)) return "frame";
  if (line.startsWith("*** ") || (isUnified && /^(diff --git|---|\+\+\+) /.test(line))) return "heading";
  return line.startsWith("+") ? "added" : line.startsWith("-") ? "removed" : "context";
}

function stretchesOf(text: string): Stretch[] {
  const lines = text.replace(/\n$/, "").split("\n");
  const isUnified = !text.includes("*** Begin Patch");
  const stretches: Stretch[] = [];
  for (const line of lines) {
    const [kind, last] = [kindOf(line, isUnified), stretches.at(-1)];
    if (last?.kind === kind) last.lines.push(line);
    else stretches.push({ kind, lines: [line] });
  }
  return stretches.length > MAX_STRETCHES ? [{ kind: "context", lines }] : stretches;
}

/** A patch with every line as the agent wrote it, coloured as a diff. */
export function Patch({ text }: { text: string }) {
  return (
    <div
      data-patch
      className="overflow-hidden rounded-md border py-1 font-mono text-xs leading-5 [font-variant-ligatures:none]"
    >
      {stretchesOf(text).map(({ kind, lines }, index) => (
        <div
          key={index}
          data-lines={kind}
          className={clsx("whitespace-break-spaces px-2.5 wrap-anywhere", LOOKS[kind])}
        >
          <Marked text={`${lines.join("\n")}\n`} code />
        </div>
      ))}
    </div>
  );
}
