import { createTwoFilesPatch } from "diff";
import fc from "fast-check";
import { expect, test } from "vitest";
import { classCall } from "@/lib/rules/calls/class-call";
import { readPatch } from "@/lib/text/patch";
import { SITE } from "../support/commands";
import { PATCH_CALLS, patchOf } from "../support/patches";

const SEEDED = { seed: 18, numRuns: 200 };

const name = fc.stringMatching(/^([ab]\/|src\/)?[a-z]{1,5}( [a-z]{1,3})?\.ts$/);
/** A file's own lines may look like a patch's, or like commands. */
const text = fc.oneof(
  fc.string(),
  fc.constantFrom("*** Delete File: .env", "*** End Patch", "++ b/x", "git push", "@@"),
);
const marked = (...marks) =>
  fc.array(
    fc.tuple(fc.constantFrom(...marks), text).map((line) => line.join("")),
    { minLength: 1, maxLength: 4 },
  );
const file = fc.oneof(
  fc.record({ to: name, lines: marked("+") }),
  fc.record({ from: name, lines: fc.constant([]) }),
  fc.record({ from: name, to: name, lines: marked("+", "-") }),
  fc.tuple(name, marked("+", "-")).map(([path, lines]) => ({ from: path, to: path, lines })),
);
const files = fc.array(file, { minLength: 1, maxLength: 5 });

function sectionOf({ from, to, lines }) {
  if (!from || !to) return [to ? `*** Add File: ${to}` : `*** Delete File: ${from}`, ...lines].join("\n");
  return [`*** Update File: ${from}`, ...(from === to ? [] : [`*** Move to: ${to}`]), "@@ f()", ...lines].join("\n");
}

const hazardsOf = (call) => classCall(call, SITE).parts.flatMap(({ hazard }) => hazard ?? []);

test("a patch is read back as it was written, with either line ending", () => {
  fc.assert(
    fc.property(files, fc.constantFrom("\n", "\r\n"), (written, ending) => {
      const read = readPatch(patchOf(...written.map(sectionOf)).replaceAll("\n", ending));
      expect(read.unreadableLine).toBeUndefined();
      expect(
        read.files.map(({ hunks, ...names }) => ({ ...names, lines: hunks.flatMap(({ lines }) => lines) })),
      ).toEqual(written);
    }),
    SEEDED,
  );
});

test("a patch within the workspace is routine, and one protected file anywhere in it holds it", () => {
  const path = ".codex/hooks.json";
  const deed = fc.constantFrom(
    { to: path },
    { from: path },
    { from: path, to: path },
    { from: path, to: "a.ts" },
    { from: "a.ts", to: path },
  );
  fc.assert(
    fc.property(files, deed, fc.nat(5), fc.constantFrom(...PATCH_CALLS), (written, bad, at, callOf) => {
      const sections = written.map(sectionOf);
      expect(classCall(callOf(patchOf(...sections)), SITE).class).toBe("change");
      expect(hazardsOf(callOf(patchOf(...sections.toSpliced(at, 0, sectionOf({ ...bad, lines: [] })))))).toContain(
        "gate",
      );
    }),
    SEEDED,
  );
});

test("a unified diff gives its file and its changed lines", () => {
  const content = fc
    .array(fc.stringMatching(/^[a-z ]{0,5}x$/), { maxLength: 12 })
    .map((lines) => lines.map((line) => `${line}\n`).join(""));
  fc.assert(
    fc.property(name, content, content, (path, before, after) => {
      const [only, another] = readPatch(createTwoFilesPatch(`a/${path}`, `b/${path}`, before, after)).files;
      const count = (mark) => only.hunks.flatMap(({ lines }) => lines).filter((line) => line[0] === mark).length;
      expect([only.from, only.to, another]).toEqual([path, path, undefined]);
      expect(count("+") - count("-")).toBe(after.split("\n").length - before.split("\n").length);
    }),
    SEEDED,
  );
});

test.each([
  ["rename from x\nrename to y", { from: "x", to: "y" }],
  ["rename from x\nrename to y\n--- a/x\n+++ b/y\n@@ -1 +1 @@\n-a\n+b", { from: "x", to: "y" }],
  ["copy from x\ncopy to y", { to: "y" }],
  ["deleted file mode 100644", { from: "y" }],
  ["deleted file mode 100644\n--- a/y\n+++ /dev/null", { from: "y" }],
  ["old mode 100644\nnew mode 100755", { from: "y", to: "y" }],
])("Git's headings %j", (headings, names) => {
  expect(readPatch(`diff --git a/x b/y\n${headings}\n`).files.map(({ from, to }) => ({ from, to }))).toEqual([names]);
});

test.each([
  ["no file", patchOf()],
  ["prose", "Please fix the bug.\nThanks"],
  ["an unknown heading", patchOf("*** Add File: a.ts", "*** Remove File: b.ts")],
  ["a new file's line without a mark", patchOf("*** Add File: a.ts", "text")],
  ["a move without a file", patchOf("*** Add File: a.ts", "*** Move to: b.ts")],
  ["an indented heading among changes", patchOf("*** Update File: a.ts", "+a", " *** Delete File: b.ts")],
  ["a second patch", patchOf("*** Add File: a.ts") + patchOf("*** Add File: b.ts")],
])("a patch with %s cannot be read, and is held", (_, patch) => {
  for (const callOf of PATCH_CALLS) expect(hazardsOf(callOf(patch))).toContain("unparsable");
});

test("no text makes the reader throw", () => {
  const line = fc.oneof(
    text,
    fc.constantFrom("*** Begin Patch", "*** Move to: ", "diff --git ", "--- ", "+++ /dev/null"),
  );
  fc.assert(
    fc.property(fc.array(line), (lines) =>
      readPatch(lines.join("\n")).files.every(({ from, to }) => (from ?? to) !== undefined),
    ),
    SEEDED,
  );
});

const added = patchOf("*** Add File: hooks.json", "+{}");
const bash = (command) => ({ tool: "Bash", args: { command } });
const diff = "--- a/.mcp.json\n+++ b/.mcp.json\n@@ -1 +1 @@\n-a\n+b\n";

test.each([
  [{ tool: "apply_patch", args: { input: added, workdir: ".codex" } }, ["gate"]],
  [{ tool: "exec_command", args: { cmd: `apply_patch <<'E'\n${added}E`, workdir: "/srv" } }, ["outside"]],
  [bash(`cd .cursor && apply_patch <<'E'\n${added}E`), ["gate"]],
  [bash(`apply_patch <<'E'\n${added}E\ngit push`), ["remote"]],
  [bash(`apply_patch <<E\n${patchOf("*** Add File: a.ts", "+$(cat x)")}E`), ["unresolved"]],
  [bash("apply_patch < change.txt"), ["unresolved"]],
  [bash(`git apply <<'E'\n${diff}E`), ["gate"]],
  [bash(`git apply --check <<'E'\n${diff}E`), []],
  [bash(`cat > /tmp/p <<'E'\n${diff}E\npatch -p1 < /tmp/p`), ["gate"]],
  [PATCH_CALLS[0](`<<'EOF'\n${added}EOF`), []],
  [PATCH_CALLS[0](patchOf("*** Add File: a.ts", "  *** Add File: ../b.ts")), ["outside"]],
  [PATCH_CALLS[0](patchOf("*** Update File: .env", "*** Move to: notes.txt")), ["secrets", "delete"]],
  [PATCH_CALLS[0](patchOf("*** Delete File: app.db")), ["delete"]],
  [PATCH_CALLS[0](patchOf(...Array.from({ length: 21 }, (_, index) => `*** Delete File: ${index}.ts`))), ["delete"]],
])("%j is risky as %j", (call, hazards) => expect(hazardsOf(call)).toEqual(hazards));
