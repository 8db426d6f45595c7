import { IN_CODE, IN_PROSE } from "@/lib/text/invisible";

const nameOf = (char: string) => `U+${char.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}`;

/** Past this many, they are named in the text itself, since an element for each would freeze the page. */
const MAX_MARKS = 200;

export const hasManyInvisible = (code: string) => code.split(IN_CODE, 2 * MAX_MARKS + 2).length > 2 * MAX_MARKS + 1;

const named = (parts: string[]) => parts.map((part, index) => (index % 2 === 0 ? part : `⟨${nameOf(part)}⟩`)).join("");

/** Code with its invisible characters named in the text itself. */
export const spellOut = (code: string) => named(code.split(IN_CODE));

/** Text with its invisible characters shown as marked escapes. */
export function Marked({ text, code }: { text: string; code?: boolean }) {
  const parts = code ? text.split(IN_CODE) : text.replaceAll("\r\n", "\n").split(IN_PROSE);
  if (parts.length > 2 * MAX_MARKS + 1) return named(parts);
  return parts.map((part, index) =>
    index % 2 === 0 ? (
      part
    ) : (
      <mark
        key={index}
        title="An invisible character"
        className="mx-px rounded bg-red-tint px-0.5 font-mono text-red text-xs"
      >
        {nameOf(part)}
      </mark>
    ),
  );
}
