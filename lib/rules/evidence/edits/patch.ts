import { addedText, readPatch } from "@/lib/text/patch";
import type { Edit } from "./edit";

export function editsOfPatch(text: string): Edit[] {
  const { files, numbered } = readPatch(text);
  return files.flatMap((file): Edit[] => {
    const { from, to, hunks } = file;
    if (!to) return from ? [{ does: "delete", path: from }] : [];
    if (!from) return [{ does: "write", path: to, text: addedText(file), existed: false }];
    const move: Edit[] = from === to ? [] : [{ does: "move", path: from, to }];
    return [...move, { does: "patch", path: to, hunks: hunks.filter(({ lines }) => lines.length > 0), numbered }];
  });
}
