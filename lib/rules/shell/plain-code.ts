import { wordSet } from "@/lib/rules/calls/part";
import type { Invocation } from "./invocation";

// Inline code is held for any sign of deleting or starting a process. Here are the cases in which all can be seen.

const PYTHON_TEXT = /#[^\n]*|(\b[a-z]{1,2})?("""|'''|"|')((?:\\.|[^\\])*?)\2/gis;
const EDITING_MODULES = wordSet("re sys os io json glob pathlib textwrap difflib collections");
const RUNS_TEXT =
  /\b(exec\w*|eval|system|popen|spawn\w*|getattr|modules|breakpoint)\b|__(?!(name|main|file)__)[a-z]+__/;

/** An agent often edits source with a Python script. The source in its strings is only text, as nothing there can run it. */
function withoutEditedText(code: string): string {
  let lost = false;
  const bare = code.replace(PYTHON_TEXT, (all, prefix = "", quote?: string, text = "") => {
    if (quote === undefined) return "";
    // An f-string holds code, and perhaps quotes that end it too early for this pattern.
    if (/f/i.test(prefix)) lost ||= text.split("{").length !== text.split("}").length;
    const isPath = /^(~|\.{0,2}\/)[^\n]*$/.test(text);
    return /f/i.test(prefix) || isPath || !/\s/.test(text) ? all : '""';
  });
  const modules = [...bare.matchAll(/\bfrom\s+([\w.]+)\s+import\b|\bimport\s+([^\n;]+)/g)].flatMap(([, from, names]) =>
    (from ?? names ?? "").split(",").map((name) => name.trim()),
  );
  return lost || RUNS_TEXT.test(bare) || !modules.every((name) => EDITING_MODULES.has(name)) ? code : bare;
}

const LITERAL = String.raw`(?:"[^"\\\n\0]{0,300}"|'[^'\\\n\0]{0,300}')`;
const DELETES_FILE = new RegExp(String.raw`\b(?:os\.(?:remove|unlink)|fs\.unlinkSync)\((${LITERAL})\)`, "g");
const RUNS_WORDS = new RegExp(
  String.raw`\bsubprocess\.(?:run|call|check_call|check_output)\(\s*\[((?:\s*${LITERAL}\s*,)*\s*${LITERAL})\s*\](?:,\s*(?:capture_output|text|check|timeout|stdout|stderr|encoding)=[\w."'-]+)*\s*\)`,
  "g",
);
const RUNS_LINE = new RegExp(
  String.raw`\bexecSync\((${LITERAL})(?:,\s*\{\s*(?:encoding|stdio):\s*${LITERAL}\s*\})?\)`,
  "g",
);
/** What only goes with such calls. Under another name the module could be used unseen, so `as` is not here. */
const BROUGHT_IN =
  /(?<=\bimport (?:\w+, ?){0,12})subprocess(?= *(?:[,;\n]|$))|\bsubprocess\.(?:TimeoutExpired|CalledProcessError)\b|\{ ?execSync ?\} ?(?:= ?require\(|from )["'](?:node:)?child_process["']/g;

/** Classes the calls whose arguments are all spelt out as the shell's own would be, and returns the rest of the code. */
export function afterPlainCalls(cmd: Invocation, source: string): string {
  const code = /^(python|py$)/.test(cmd.name) ? withoutEditedText(source) : source;
  if (/chdir/.test(code)) return code;
  let starts = false;
  const rest = code
    .replace(DELETES_FILE, (_, path: string) => {
      cmd.deletes([path.slice(1, -1)], false);
      return "0";
    })
    .replace(RUNS_WORDS, (_, list: string) => {
      starts = true;
      const words = (list.match(new RegExp(LITERAL, "g")) ?? []).map((word) => word.slice(1, -1));
      cmd.run(words, { stdin: undefined });
      return "0";
    })
    .replace(RUNS_LINE, (_, line: string) => {
      starts = true;
      cmd.script(line.slice(1, -1), { stdin: undefined });
      return "0";
    });
  if (starts) cmd.output.text = undefined;
  return starts ? rest.replace(BROUGHT_IN, "0") : rest;
}
