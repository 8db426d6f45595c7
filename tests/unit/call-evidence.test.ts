import { applyPatch, parsePatch } from "diff";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { effectsOf } from "@/lib/rules/evidence/effects";
import { filesFromCalls, pathsChangedAfterChecks, pathsChangedBy } from "@/lib/rules/evidence/files";
import { planOf } from "@/lib/rules/evidence/plan";
import { ran, ranShell, WORKSPACE } from "../support/ran-calls";

const record = (calls) => ({ workspace: WORKSPACE, calls });

describe("files", () => {
  const files = (...calls) => filesFromCalls(record(calls));
  const brief = (...calls) =>
    files(...calls).map((file) => `${file.change} ${file.path} +${file.additions} -${file.deletions}`);
  const edit = (old_string, new_string, more = {}) =>
    ran("Edit", { file_path: `${WORKSPACE}/tax.js`, old_string, new_string }, more);
  const write = (file_path, content, output = "File created successfully") =>
    ran("Write", { file_path, content }, { output });

  test("an edit is a diff of its own lines, and says so", () => {
    expect(files(edit("a\nb", "a\nc\nd"))).toEqual([
      {
        path: "tax.js",
        change: "modified",
        additions: 2,
        deletions: 1,
        diff: "--- a/tax.js\n+++ b/tax.js\n@@ -1,2 +1,3 @@\n a\n-b\n+c\n+d\n",
        diff_note: "Line numbers count from the start of each edit.",
        source: "calls",
      },
    ]);
  });

  test("only calls that succeeded count", () => {
    const calls = [{ success: false }, { success: null }, { interrupted: true }].map((more) => edit("a", "b", more));
    expect(files(...calls, ranShell("rm a.js", "", { success: false }), ranShell("ls || rm a.js"))).toEqual([]);
  });

  test("several calls on one file add up", () => {
    expect(brief(write("tax.js", "a\nb\n"), edit("b", "c"))).toEqual(["added tax.js +2 -0"]);
    expect(brief(write("try/a.js", "a\n"), ranShell("rm try/a.js"))).toEqual([]);
    expect(brief(write("a.js", "a\n"), ranShell("mv a.js lib/"))).toEqual(["added lib/a.js +1 -0"]);
    expect(brief(edit("a", "b"), ranShell("git rm tax.js"))).toEqual(["deleted tax.js +0 -0"]);
    expect(files(edit("a", "b"), ranShell("git mv tax.js vat.js"))).toMatchObject([
      { change: "renamed", old_path: "tax.js", path: "vat.js", additions: 1 },
    ]);
    const undone = [
      edit("a", "b", { output: { originalFile: "a\n" } }),
      edit("b", "a", { output: { originalFile: "b\n" } }),
    ];
    expect(files(...undone)).toEqual([]);
  });

  test("a file that is moved onto another replaces it", () => {
    expect(brief(edit("a", "b"), write("new.js", "x\n"), ranShell("mv new.js tax.js"))).toEqual([
      "modified tax.js +1 -0",
    ]);
    const restored = [ranShell("cp tax.js tax.bak"), edit("a", "b"), ranShell("mv tax.bak tax.js")];
    expect(brief(...restored)).toEqual(["modified tax.js +0 -0"]);
  });

  test("a whole file that is written says what is not known", () => {
    expect(files(write("a.js", "x\n", "The file a.js has been updated."))).toMatchObject([
      { change: "modified", diff_note: expect.stringContaining("what it held before") },
    ]);
    expect(files(ranShell("echo x > a.js"))).toMatchObject([
      { change: "added", diff_note: expect.stringContaining("whether") },
    ]);
    expect(brief(ran("Read", { file_path: "a.js" }), ranShell("echo x > a.js"))).toEqual(["modified a.js +1 -0"]);
  });

  test.each([
    ["cd src && cat > a.py <<'EOF'\none\n$two\nEOF", ["added src/a.py +2 -0"]],
    ["cat <<EOF | tee -a a.py\none\nEOF", ["modified a.py +1 -0"]],
    ["printf 'a\\nb\\n' >> notes.md", ["modified notes.md +2 -0"]],
    ["sed -i 's/a/b/' a.py b.py", ["modified a.py +0 -0", "modified b.py +0 -0"]],
    ["D=old; rm -rf $D $UNKNOWN", ["deleted old +0 -0"]],
    ["echo x > /etc/motd", ["added /etc/motd +1 -0"]],
    ["git apply <<'E'\n--- a/a.py\n+++ b/a.py\n@@ -7,1 +7,1 @@\n-a\n+b\nE", ["modified a.py +1 -1"]],
    ["sed -n 1p a.py; echo x > /tmp/x; ls 2>/dev/null >/dev/null; pytest | tee log.txt; git rm --cached a", []],
  ])("the shell command %j", (command, expected) => expect(brief(ranShell(command))).toEqual(expected));

  test("MultiEdit, NotebookEdit and apply_patch", () => {
    const edits = [
      { old_string: "a", new_string: "b" },
      { old_string: "c", new_string: "d\ne" },
    ];
    expect(brief(ran("MultiEdit", { file_path: "a.js", edits }))).toEqual(["modified a.js +3 -2"]);
    expect(brief(ran("NotebookEdit", { notebook_path: "a.ipynb", new_source: "x\ny" }))).toEqual([
      "modified a.ipynb +2 -0",
    ]);
    const patch =
      "*** Begin Patch\n*** Add File: a.js\n+x\n*** Update File: b.js\n*** Move to: c.js\n@@ f()\n k\n-y\n+z\n*** Delete File: d.js\n*** End Patch";
    const expected = ["added a.js +1 -0", "renamed c.js +1 -1", "deleted d.js +0 -0"];
    expect(brief(ran("apply_patch", { input: patch }))).toEqual(expected);
    expect(brief(ran("shell", { command: ["apply_patch", patch] }))).toEqual(expected);
  });

  test("Windows paths are relative to the workspace in every spelling", () => {
    const workspace = "D:\\Shop";
    const paths = (tool, args) => pathsChangedBy(ran(tool, args, { workspace }), workspace);
    expect(paths("Write", { file_path: "d:\\shop\\src\\a.go", content: "" })).toEqual(["src/a.go"]);
    expect(paths("Bash", { command: "cd /d/Shop/src && sed -i s/a/b/ a.go" })).toEqual(["src/a.go"]);
    expect(paths("PowerShell", { command: "Remove-Item -Force src\\a.go; 'x' | Set-Content b.txt" })).toEqual([
      "src/a.go",
      "b.txt",
    ]);
    expect(paths("Write", { file_path: "C:\\Other\\a.go", content: "" })).toEqual(["C:/Other/a.go"]);
  });

  test("a variable names no file, but a file's name may hold a dollar sign", () => {
    expect(brief(ranShell("sed -i s/a/b/ $f; nice rm $g"), ran("PowerShell", { command: "Remove-Item $f" }))).toEqual(
      [],
    );
    expect(brief(write("routes/$id/edit.tsx", "a"))).toEqual(["added routes/$id/edit.tsx +1 -0"]);
  });

  test("secrets stay out", () => {
    const calls = [write(".env", "PLAIN=hush\n"), write("a.pem", "hush\n"), ranShell("mv a.pem a.txt")];
    expect(files(...calls)).toMatchObject([{ additions: 1, diff: null }, { diff: null }]);
    const key = "-----BEGIN PRIVATE KEY-----\nhush\n-----END PRIVATE KEY-----";
    const [{ diff }] = files(write("a.js", `password = "hush-hush"\n${key}\nend\n`));
    expect(parsePatch(diff)[0]?.hunks[0]?.lines).toEqual([
      '+password = "[masked]"',
      ...Array(3).fill("+[masked]"),
      "+end",
    ]);
  });

  test("a call knows what it changed after its own check", () => {
    const call = ranShell("sed -i s/a/b/ a.py && pytest && sed -i s/a/b/ b.py");
    expect([pathsChangedBy(call, WORKSPACE), pathsChangedAfterChecks(call, WORKSPACE)]).toEqual([
      ["a.py", "b.py"],
      ["b.py"],
    ]);
  });

  test("for any two contents, the diff turns the first into the second", () => {
    const content = fc
      .array(fc.constantFrom("a\n", "b\n", "\n", "-- c\n", "++ d\n", "@@\n"), { maxLength: 30 })
      .map((lines) => lines.join(""));
    fc.assert(
      fc.property(content, content, (before, after) => {
        const [file] = files(
          ran("Write", { file_path: "a.txt", content: after }, { output: { type: "update", originalFile: before } }),
        );
        expect(file ? applyPatch(before, file.diff) : before).toBe(after);
      }),
    );
  });
});

describe("effects", () => {
  const effects = (...calls) => effectsOf(record(calls));
  const PUSHED = "To example.com:shop.git\n   1a2b3c4..5d6e7f8  main -> main";

  test.each([
    ["git -C web push origin main", "push"],
    ["git push --force", "push"],
    ["gh pr create --fill", "pull_request"],
    ["kubectl apply -f app.yaml", "deployment"],
    ["terraform destroy", "deployment"],
    ["npm publish", "deployment"],
    ["psql -c 'delete from carts'", "database"],
    ["gh issue comment 3 -b hello", "other"],
  ])("%s is a %s", (command, kind) => {
    expect(effects(ranShell(command, "", { allowedBy: "Admin" }))).toMatchObject([
      { kind, allowed_by: "Admin", succeeded: true },
    ]);
  });

  test("what stays in the workspace, only reads or never ran is none", () => {
    const local = [
      "git commit -m 'git push'",
      "git push --dry-run",
      "rm -rf src",
      "gh pr view",
      "./notes.sh add 'git push'",
    ];
    expect(
      effects(...local.map((command) => ranShell(command)), ran("get_order", {}), ran("Read", { file_path: ".env" })),
    ).toEqual([]);
    const held = { allowedBy: null, success: null };
    expect(
      effects(ranShell("git push", "", held), ranShell("git push", "", { ...held, success: false, interrupted: true })),
    ).toEqual([]);
  });

  test("a push is judged by git's reply where its exit code is hidden", () => {
    const succeeded = (command, output, success = true) =>
      effects(ranShell(command, output, { success }))[0]?.succeeded;
    expect(succeeded("git push 2>&1 | tail", PUSHED)).toBe(true);
    expect(succeeded("git push 2>&1 | tail", " ! [rejected] main -> main (fetch first)")).toBe(false);
    expect(succeeded("git fetch; git push -q | tail", "1a2b3c4..5d6e7f8  main -> origin/main")).toBe(null);
    expect(succeeded("git push && gh pr create", PUSHED, false)).toBe(true);
    expect(succeeded("npm test && git push", "1 failing", false)).toBe(false);
    expect(succeeded("git push", "", null)).toBe(null);
  });

  test("a bypassed branch protection is notable", () => {
    const reply = `remote: Bypassed rule violations for refs/heads/main:\nremote: - 2 checks are expected.\n${PUSHED}`;
    expect(effects(ranShell("git push", reply))[0]?.notable).toBe("Bypassed branch protection. 2 checks are expected.");
  });

  test("a business call is one, also if nothing allowed it", () => {
    expect(effects(ran("refund_order", { order: 7 }, { allowedBy: null, unpermitted: true }))).toMatchObject([
      { kind: "business", allowed_by: null, summary: expect.stringMatching(/refund.order/i) },
    ]);
    expect(effects(ran("mcp__github__create_pull_request", {}))).toMatchObject([{ kind: "pull_request" }]);
  });
});

describe("the plan", () => {
  const plan = (...calls) => planOf(record(calls)).map(({ text, status }) => `${text}: ${status}`);
  const todos = (status, more = {}) => ran("TodoWrite", { todos: [{ content: "Fix tax", status }] }, more);

  test("is the last list that was written", () => {
    expect(plan(todos("pending"), todos("in_progress"), todos("completed", { success: false }))).toEqual([
      "Fix tax: in_progress",
    ]);
    expect(plan(ran("update_plan", { plan: [{ step: "Read", status: "completed" }, null] }))).toEqual([
      "Read: completed",
    ]);
  });

  test("follows tasks by their ids", () => {
    const create = (subject, output) => ran("TaskCreate", { subject, description: "" }, { output });
    const update = (taskId, status) => ran("TaskUpdate", { taskId, status });
    const tasks = [
      create("A", "Task #4 created successfully: A"),
      create("B", { task: { id: "5" } }),
      create("C", "Task #6 created"),
    ];
    expect(plan(...tasks, update("5", "completed"), update("6", "deleted"), update("1", "completed"))).toEqual([
      "A: pending",
      "B: completed",
    ]);
  });

  test("is the steps of a proposed plan, until there is a list", () => {
    const proposed = ran("ExitPlanMode", {
      plan: "# Tax\n1. **Round** half up\n   - detail\n```\n2. code\n```\n2. Add a test",
    });
    expect(plan(proposed)).toEqual(["Round half up: pending", "Add a test: pending"]);
    expect(plan(proposed, todos("pending"))).toEqual(["Fix tax: pending"]);
  });
});
