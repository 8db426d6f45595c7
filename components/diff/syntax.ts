import dockerfile from "highlight.js/lib/languages/dockerfile";
import powershell from "highlight.js/lib/languages/powershell";
import { common, createLowlight } from "lowlight";
import { type DiffLine, isContent } from "./parse-diff";

export type Colour = "keyword" | "string" | "name" | "comment";

/** Only positions leave the highlighter, so it cannot change a character of what is shown. */
export type Token = { from: number; to: number; colour: Colour };

const lowlight = createLowlight({ ...common, dockerfile, powershell });

type Node = ReturnType<typeof lowlight.highlight>["children"][number];

const SCOPES: Record<Colour, string> = {
  keyword: "keyword doctag name selector-tag template-tag section bullet",
  string: "string regexp link code",
  name: "title built_in type literal number attr attribute symbol meta selector-class selector-id variable",
  comment: "comment quote",
};

const COLOURS = new Map(
  Object.entries(SCOPES).flatMap(([colour, scopes]) =>
    scopes.split(" ").map((scope) => [`hljs-${scope}`, colour as Colour]),
  ),
);

/** The highlighter knows most extensions as names of languages. */
const OTHER_EXTENSIONS = new Map(
  Object.entries({
    vue: "xml",
    svelte: "xml",
    htm: "xml",
    csproj: "xml",
    psm1: "powershell",
    pyi: "python",
    cfg: "ini",
  }),
);

function languageOf(path: string): string | undefined {
  const extension =
    path
      .split(/[\\/.]/)
      .at(-1)
      ?.toLowerCase() ?? "";
  const language = OTHER_EXTENSIONS.get(extension) ?? extension;
  return lowlight.registered(language) ? language : undefined;
}

function colourText(language: string, lines: string[]): Token[][] {
  const tokens: Token[][] = [[]];
  let column = 0;
  function visit(node: Node, colour: Colour | undefined): void {
    if (node.type === "element") {
      const scope = String(node.properties.className).split(",")[0] ?? "";
      for (const child of node.children)
        visit(child, scope === "hljs-subst" ? undefined : (COLOURS.get(scope) ?? colour));
    }
    if (node.type !== "text") return;
    for (const [index, { length }] of node.value.split("\n").entries()) {
      if (index > 0) {
        tokens.push([]);
        column = 0;
      }
      if (colour && length > 0) tokens.at(-1)?.push({ from: column, to: column + length, colour });
      column += length;
    }
  }
  for (const node of lowlight.highlight(language, lines.join("\n")).children) visit(node, undefined);
  return tokens;
}

/** The tokens of each line. Each side of a hunk is read as one text, so that a comment or a string can span lines. */
export function colourDiff(path: string, lines: DiffLine[]): Token[][] {
  const language = languageOf(path);
  if (!language) return [];
  const hunks: [number, DiffLine][][] = [[]];
  for (const [index, line] of lines.entries()) {
    if (line.kind === "hunk") hunks.push([]);
    if (isContent(line)) hunks.at(-1)?.push([index, line]);
  }
  const tokens: Token[][] = lines.map(() => []);
  for (const hunk of hunks)
    for (const otherSide of ["added", "removed"]) {
      const side = hunk.filter(([, { kind }]) => kind !== otherSide);
      const coloured = colourText(
        language,
        side.map(([, { text }]) => text),
      );
      for (const [at, [index]] of side.entries()) tokens[index] = coloured[at] ?? [];
    }
  return tokens;
}
