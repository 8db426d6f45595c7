import type { Edit, Hunk } from "./edit";

// Agents' patches often miscount their lines, which a strict reader would refuse although the tool applied them.

type Section = { from?: string; to?: string; hunks: Hunk[]; numbered: boolean };

const nameIn = (line: string) => {
  const name = line.slice(4).split("\t")[0]?.trim() ?? "";
  return name === "/dev/null" ? undefined : name.replace(/^"?[ab]\/|^"|"$/g, "");
};

function sectionsOf(patch: string): Section[] {
  const lines = patch.split(/\r?\n/);
  const isCodex = patch.includes("*** Begin Patch");
  const sections: Section[] = [];
  for (let index = 0; index < lines.length; index++) {
    const line = lines[index] ?? "";
    const next = lines[index + 1] ?? "";
    const section = sections.at(-1);
    const [, verb, name] = /^\*\*\* (Add File|Update File|Delete File|Move to): (.+)/.exec(line) ?? [];
    if (verb === "Move to" && section) section.to = name?.trim();
    else if (verb) {
      const [from, to] = [verb !== "Add File", verb !== "Delete File"].map((has) => (has ? name?.trim() : undefined));
      sections.push({ from, to, hunks: [], numbered: false });
    } else if (!isCodex && line.startsWith("--- ") && next.startsWith("+++ ")) {
      sections.push({ from: nameIn(line), to: nameIn(next), hunks: [], numbered: true });
      index++;
    } else if (section && line.startsWith("@@")) {
      const [, oldStart = 1, newStart = 1] = /^@@ -(\d{1,9})(?:,\d+)? \+(\d{1,9})/.exec(line) ?? [];
      section.hunks.push({ oldStart: Number(oldStart), newStart: Number(newStart), lines: [] });
    } else if (section && /^[ +-]/.test(line)) {
      if (section.hunks.length === 0) section.hunks.push({ oldStart: 1, newStart: 1, lines: [] });
      section.hunks.at(-1)?.lines.push(line);
    }
  }
  return sections;
}

/** The edits in a unified diff, or in a patch of Codex's own format. */
export function editsOfPatch(patch: string): Edit[] {
  return sectionsOf(patch).flatMap(({ from, to, hunks, numbered }): Edit[] => {
    if (!to) return from ? [{ does: "delete", path: from }] : [];
    if (!from) {
      const text = hunks.flatMap(({ lines }) => lines.map((line) => `${line.slice(1)}\n`)).join("");
      return [{ does: "write", path: to, text, existed: false }];
    }
    // In a unified diff the two names may be those of a copy and its original, as in "a.py.orig" and "a.py".
    const move: Edit[] = from === to || numbered ? [] : [{ does: "move", path: from, to }];
    return [...move, { does: "patch", path: to, hunks: hunks.filter(({ lines }) => lines.length > 0), numbered }];
  });
}
