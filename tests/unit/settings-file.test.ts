import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { parse } from "jsonc-parser";
import { expect, test } from "vitest";
import { installer } from "@/cli/harnesses/claude-code/installer";
import { tempFolder } from "../support/storage";

const COMMAND = "holdpoint hook claude-code";
const file = join(tempFolder(), "settings.json");
const read = () => readFileSync(file, "utf8");
const install = () => installer.install(file, COMMAND, { timeout: 60 });

test("comments, other hooks and layout survive connecting, and undoing restores the file", () => {
  const original = `// Ours
{
    "limit": 12345678901234567890, /* exact */
    "allow": ["ls", "pwd"],
    "hooks": {
        // Lint first
        "PreToolUse": [
            { "matcher": "Bash", "hooks": [{ "type": "command", "command": "lint" }] } // Keep this one
            // More to come
        ] // End of the list
    }
    // The end
}
`;
  writeFileSync(file, original);
  install();
  expect(parse(read()).hooks.PreToolUse).toMatchObject([{ matcher: "Bash" }, { hooks: [{ onFailure: "block" }] }]);
  expect(read()).toContain(`"lint" }] }, // Keep this one\n            // More to come\n            {\n`);
  installer.uninstall(file);
  expect(read()).toBe(original);
});

test("a file that held only the hooks is deleted, and one that holds a comment is kept", () => {
  writeFileSync(file, "");
  install();
  installer.uninstall(file);
  expect(existsSync(file)).toBe(false);
  writeFileSync(file, "// Nothing yet");
  install();
  installer.uninstall(file);
  expect(read()).toContain("// Nothing yet");
});

test.each([
  ['{\n  "a": 1\n  "b": 2\n}', "Comma expected at line 3."],
  ["[]", "not a JSON object"],
  ['{"hooks": {"Stop": {}}}', "a list for each event"],
  ['{"hooks": {}, "hooks": {}}', '"hooks" twice'],
])("%j is refused and left as it is", (text, cause) => {
  writeFileSync(file, text);
  expect(install).toThrow(cause);
  expect(read()).toBe(text);
});

test("wherever comments and line ends stand, all of them and every value are kept", () => {
  const tokens = ["{", '"a"', ":", "1", ",", '"hooks"', ":", "{", '"Stop"', ":", "[", '{"command":"x"}', "]", "}", "}"];
  const gaps = fc.array(fc.constantFrom("", " ", "\n", "\n\t", "/* c */", " // c\n"), { minLength: 15, maxLength: 15 });
  const comments = (text) => text.match(/\/[/*] c/g)?.length ?? 0;
  fc.assert(
    fc.property(gaps, (between) => {
      const original = tokens.map((token, index) => token + between[index]).join("");
      writeFileSync(file, original);
      install();
      install();
      expect(installer.isInstalled(file)).toBe(true);
      expect(parse(read()).hooks.Stop).toHaveLength(2);
      installer.uninstall(file);
      const errors = [];
      expect([parse(read(), errors), errors, comments(read())]).toEqual([parse(original), [], comments(original)]);
    }),
    { numRuns: 25 },
  );
});
