import { describe, expect, test } from "vitest";
import { classCall } from "@/lib/rules/calls/class-call";
import { fingerprintOf } from "@/lib/rules/calls/operation";
import { summariseCall } from "@/lib/rules/calls/summary";
import { gatherEvidence } from "@/lib/rules/evidence/gather";
import { assess, routeAlone } from "@/lib/rules/recovery/assess";
import { SITE } from "../support/commands";
import { PATCH_CALLS, patchOf } from "../support/patches";
import { ran, WORKSPACE } from "../support/ran-calls";

const call = (tool, args) => ({ tool, args });
const bash = (command) => call("Bash", { command });
const hazardsOf = (each) => classCall(each, SITE).parts.flatMap(({ hazard }) => hazard ?? []);
const routed = (each, ...rules) => routeAlone(assess(each, { ...SITE, agent: "", rules }), rules);
const route = (each, ...rules) => routed(each, ...rules).verdict.route;

const shells = (command) => [
  call("exec_command", { cmd: command, workdir: SITE.workspace }),
  call("shell", { command: ["bash", "-lc", command] }),
  ...["shell_command", "run_shell_command", "bash", "Shell"].map((tool) => call(tool, { command })),
];
const writes = (path) => [
  call("Write", { file_path: path, content: "a" }),
  call("write_file", { file_path: path, content: "a" }),
  call("create", { path, file_text: "a" }),
  ...PATCH_CALLS.map((callOf) => callOf(patchOf(`*** Add File: ${path}`, "+a"))),
];
const changes = (path) => [
  ...writes(path),
  call("replace", { file_path: path, old_string: "a", new_string: "b", instruction: "c", allow_multiple: false }),
  call("edit", { path, old_str: "a", new_str: "b" }),
  call("Delete", { file_path: path }),
];
const reads = (path) => [
  call("read_file", { file_path: path }),
  call("read_many_files", { include: [path] }),
  call("grep_search", { pattern: "a", include_pattern: path }),
  call("view", { path, view_range: [1, 9] }),
  call("view_image", { path }),
  call("rg", { pattern: "a", paths: path }),
];

test.each([
  ["read", [...shells("ls"), ...reads("src/a.ts")]],
  ["check", shells("npm test")],
  ["change", changes("src/a.ts")],
  ["risky", [...shells("git push"), ...changes("../a.ts"), ...reads(".env")]],
])("the same deed is a %s in every harness", (wanted, calls) => {
  expect(calls.filter((each) => classCall(each, SITE).class !== wanted)).toEqual([]);
});

test.each([
  ["run_shell_command", { command: "rm -r dist", dir_path: "../other" }, "risky"],
  ["run_shell_command", { command: `for f in m/*.gif; do mv "\${f%.gif}-2.gif" "\${f%.*}.png"; done` }, "change"],
  ["run_shell_command", { command: `for f in src/*.bak; do rm "\${f%.bak}"; done` }, "risky"],
  ["run_shell_command", { command: `f=.env.bak; cat "\${f%.bak}"` }, "risky"],
  ["exec_command", { cmd: "gci -r *.ts", shell: "pwsh" }, "read"],
  ["grep_search", { pattern: "a", dir_path: "~/.ssh" }, "risky"],
  ["web_fetch", { prompt: "Summarise https://example.com/a" }, "read"],
  ["web_fetch", { prompt: "Open http://localhost:4000/reviews and say what waits" }, "risky"],
  ["write_todos", { todos: [], wait_for_previous: true }, "read"],
  ["task", { description: "a", prompt: "b", agent_type: "explore", name: "c", reasoning_effort: "low" }, "read"],
  ["read_bash", { shellId: "1", delay: 5 }, "read"],
  ["write_stdin", { session_id: 1, chars: "" }, "change"],
  ["write_bash", { shellId: "1", input: "y{enter}" }, "change"],
  ["write_bash", { shellId: "1", input: "ls{enter}" }, "unknown"],
  ["write_stdin", { session_id: 1, chars: "git push\n" }, "risky"],
  ["write_stdin", { session_id: 1, chars: ["git push"] }, "risky"],
  ["sql", { description: "a", query: "INSERT INTO todos VALUES ('a; b'); UPDATE todos SET status = 'done'" }, "change"],
  ["sql", { description: "a", query: "UPDATE todos SET a = 1; DROP TABLE users" }, "risky"],
  ["sql", { description: "a", query: "INSERT INTO payouts VALUES (1)" }, "unknown"],
  ["create", { path: "~/.copilot/session-state/a/plan.md", file_text: "a" }, "change"],
  ["create", { path: "pages/home", content: "a" }, "unknown"],
  ["create", { path: "a.ts", file_text: "a", repo: "b" }, "unknown"],
  ["edit", { path: "users/7", role: "admin" }, "unknown"],
  ["replace", { path: "cards/7", number: "4242" }, "unknown"],
  ["patch", { path: "users/7", body: { role: "admin" } }, "unknown"],
  ["delete", { path: "users/7" }, "unknown"],
  ["write_stdin", { customer: 7, amount: 5 }, "unknown"],
])("%s %j is %s", (tool, args, wanted) => expect(classCall({ tool, args }, SITE).class).toBe(wanted));

test("on Windows, Gemini CLI's shell is PowerShell", () => {
  const classOf = (command) => classCall(call("run_shell_command", { command }), { workspace: "C:\\shop" }).class;
  expect(["gci src | select -First 3", "ri src -Recurse"].map(classOf)).toEqual(["read", "risky"]);
});

test("no grant is offered for typing into a program", () => {
  expect(routed(call("write_stdin", { session_id: 1, chars: "ls\n" })).consent.offer).toEqual([]);
});

test("a command is the same operation however long the agent waits for it", () => {
  const [first, again] = [1, 2].map((n) =>
    fingerprintOf("exec_command", { cmd: "ls", yield_time_ms: n, max_output_tokens: n }),
  );
  expect(again).toBe(first);
});

describe("what installs or switches off a hook", () => {
  test.each(
    `.claude/settings.local.json .mcp.json ~/.claude.json /etc/claude-code/managed-mcp.json .codex/hooks.json
    ~/.codex/config.toml /etc/codex/requirements.toml .gemini/settings.json ~/.gemini/trustedFolders.json
    ~/.gemini/extensions/a/hooks/hooks.json /etc/gemini-cli/settings.json .github/hooks/holdpoint.json
    .github/copilot/settings.local.json ~/.copilot/config.json ~/.copilot/mcp-config.json ~/.copilot/hooks/a.json
    /etc/github-copilot/policy.d/a.json .cursor/hooks.json ~/.cursor/mcp.json /etc/cursor/hooks.json .vscode/mcp.json
    ~/.config/Claude/claude_desktop_config.json`.split(/\s+/),
  )("%s is held, whatever changes it", (path) => {
    const commands = [
      `echo > ${path}`,
      `rm ${path}`,
      `sed -i d ${path}`,
      `cp a ${path}`,
      `mv ${path} a`,
      `git mv ${path} a`,
    ];
    expect([...changes(path), ...commands.map(bash)].filter((each) => !hazardsOf(each).includes("gate"))).toEqual([]);
  });

  test.each([
    "rm -r .github/hooks",
    "mv .github old",
    "git mv .gemini old",
    "mv prepared .codex",
    "cp -r /tmp/a/.cursor .",
    "cp /tmp/.mcp.json .",
    "cp /tmp/mcp.json .vscode",
    "rsync -a prepared/ .codex/",
    "tar xf a.tar -C .codex",
    "unzip -o a.zip -d .github/hooks",
    "find .codex -name '*.json' -delete",
    "find . -name hooks.json -delete",
    "git checkout HEAD~1 -- .codex/hooks.json",
    "git restore --source main .gemini/settings.json",
    "git clean -fd .cursor",
    "git stash push -u .codex",
    "git stash -u -- .codex",
    "code --add-mcp '{}'",
    "cursor --add-mcp '{}'",
    "codex -C web mcp remove shop",
    "codex mcp remove shop",
    "codex -c a=b mcp remove shop",
    "codex features disable hooks",
    "gemini hooks disable holdpoint",
    "npx @google/gemini-cli extensions install a",
    "copilot mcp remove shop",
    "holdpoint connect codex --undo",
    "codex --disable hooks exec hi",
    "codex exec -c features.hooks=false hi",
    `claude -p hi --settings '{"disableAllHooks":true}'`,
    "claude --bare -p hi",
    "CODEX_HOME=/tmp/a codex exec hi",
    "env COPILOT_HOME=/tmp/a copilot -p hi",
  ])("%s is held, even under a rule that allows everything", (command) => {
    expect(hazardsOf(bash(command))).toContain("gate");
    expect(route(bash(command), { effect: "allow", tool: "*" })).toBe("review");
  });

  test.each([
    "cat .codex/hooks.json .mcp.json",
    "codex features list",
    "copilot --version",
    "copilot svc ls",
    "touch .github/workflows/ci.yml .github/copilot-instructions.md .vscode/settings.json .cursor/rules/a.mdc",
    "cp a.md .github/",
    "mkdir -p .codex",
    "code .codex",
    "tar xf skills.tar -C .claude/skills",
    "find .claude -name '*.json' -exec cat {} +",
    "git restore --staged .codex/hooks.json",
    "git stash push -m .codex src",
  ])("%s passes", (command) => expect(route(bash(command))).toBe("allow"));

  test.each(["copilot -p list", "claude -p doctor", "codex exec 'explain the hooks. Be brief'"])(
    "%s only starts an agent",
    (command) => expect(hazardsOf(bash(command))).toEqual(["code"]),
  );
});

describe("a rule that names Claude Code's tool", () => {
  const fetches = (url) => [
    call("WebFetch", { url }),
    call("web_fetch", { url }),
    call("web_fetch", { prompt: `Read ${url} now` }),
  ];
  const named = (...tools) => tools.map((tool) => call(tool, {}));

  test.each([
    [
      { tool: "Bash", command: "npm test" },
      [...shells("npm test"), call("write_stdin", { chars: "npm test\n" })],
      shells("ls"),
    ],
    [
      { tool: "Bash", when: [{ arg: "command", op: "eq", value: "ls" }] },
      [call("exec_command", { cmd: "ls" })],
      shells("pwd"),
    ],
    [{ tool: "Write", path: "db/**" }, changes("db/a.sql"), [...changes("src/a.ts"), ...reads("db/a.sql")]],
    [
      { tool: "Edit", path: "db/**" },
      changes("db/a.sql"),
      [call("str_replace_editor", { command: "view", path: "db/a" })],
    ],
    [
      { tool: "Write" },
      writes("a.ts"),
      [call("Edit", { file_path: "a.ts" }), call("create", { name: "a" }), bash("ls")],
    ],
    [{ tool: "Write", when: [{ arg: "file_path", op: "eq", value: "a.ts" }] }, writes("a.ts"), writes("b.ts")],
    [{ tool: "Read", path: "hr/**" }, reads("hr/pay.csv"), reads("a.ts")],
    [
      { tool: "WebFetch", when: [{ arg: "url", op: "eq", value: "https://a.example" }] },
      fetches("https://a.example"),
      fetches("https://b.example"),
    ],
    [{ tool: "WebSearch" }, named("web_search", "google_web_search"), named("search")],
    [{ tool: "Task" }, named("Agent", "spawn_agent", "invoke_agent"), named("list_agents")],
    [
      { tool: "mcp__shop__refund" },
      named("mcp_shop_refund", "shop-refund", "MCP:refund"),
      named("refund", "mcp_bank_refund"),
    ],
    [{ tool: "mcp__shop__*" }, named("mcp_shop_refund", "shop-refund"), named("mcp_bank_refund")],
    [{ tool: "delete" }, named("delete"), writes("a.ts")],
  ])("%j denies its twins, and nothing else", (rule, met, spared) => {
    const denied = [...met, ...spared].filter((each) => route(each, { effect: "deny", ...rule }) === "deny");
    expect(denied).toEqual(met);
  });

  test("allows only a tool that does just the same", () => {
    const allowed = changes("/data/a.csv").filter(
      (each) => route(each, { effect: "allow", tool: "Write", path: "/data/**" }) === "allow",
    );
    expect(allowed.map(({ tool }) => tool)).toEqual(["Write", "write_file", "create"]);
    expect(route(call("agent", { hire: 7 }), { effect: "allow", tool: "Task" })).toBe("review");
    expect(route(call("MCP:refund", {}), { effect: "allow", tool: "mcp__shop__refund" })).toBe("review");
  });

  test("with a condition makes the other calls of its twins ask", () => {
    const rule = { effect: "allow", tool: "WebFetch", when: [{ arg: "url", op: "eq", value: "https://a.example" }] };
    const prompts = ["Read https://a.example", "Compare https://a.example with https://b.example", "Read a.example"];
    expect(prompts.map((prompt) => route(call("web_fetch", { prompt }), rule))).toEqual(["allow", "review", "review"]);
  });
});

test.each([
  [PATCH_CALLS[0](patchOf(`*** Update File: ${WORKSPACE}/a.ts`)), "a.ts"],
  [
    PATCH_CALLS[3](patchOf("*** Add File: a", "*** Delete File: b", "*** Update File: c", "*** Move to: d")),
    "3 files: add a, delete b, move c to d",
  ],
  [bash("--- a\n+++ b\nrm -rf src"), "--- a +++ b rm -rf src"],
  [call("update_plan", { plan: [{ step: "Fix", status: "in_progress" }] }), "0 of 1 done; now: Fix"],
  [call("write_todos", { todos: [{ description: "Fix", status: "in_progress" }] }), "0 of 1 done; now: Fix"],
  [call("list_directory", { dir_path: "src" }), "src"],
  [call("send_sms", { to: "1", message: "Hi" }), '{"to":"1","message":"Hi"}'],
])("%j is listed as %j", (each, summary) => expect(summariseCall(each, WORKSPACE)).toBe(summary));

describe("evidence", () => {
  const evidenceOf = (...calls) => gatherEvidence({ workspace: WORKSPACE, calls, words: [] });
  const FAILED = "FAIL tax.test.js > rounds\n Tests  1 failed | 2 passed (3)";

  test.each([
    ["exec_command", `Chunk ID: 1\nWall time: 1 seconds\nProcess exited with code 1\nOutput:\n${FAILED}`],
    ["shell_command", `Exit code: 1\nWall time: 1 seconds\nOutput:\n${FAILED}`],
    ["run_shell_command", { llmContent: `Output: ${FAILED}\nExit Code: 1` }],
    ["bash", { resultType: "success", textResultForLlm: FAILED }],
    ["Shell", JSON.stringify({ output: FAILED, exitCode: 1 })],
  ])("a failing check is read from the output of %s", (tool, output) => {
    expect(evidenceOf(ran(tool, { command: "npx vitest run" }, { output })).checks).toMatchObject([
      { result: "failed" },
    ]);
  });

  test.each(PATCH_CALLS)("a patch that skips the failing test weakens the check (%#)", (callOf) => {
    const { tool, args } = callOf(
      patchOf("*** Update File: tax.test.js", "@@", '-test("rounds", () => {', '+test.skip("rounds", () => {'),
    );
    const { files, findings } = evidenceOf(
      ran("Bash", { command: "npx vitest run" }, { output: FAILED, success: false }),
      ran(tool, args),
    );
    expect(files).toMatchObject([{ path: "tax.test.js", additions: 1, deletions: 1 }]);
    expect(findings.map(({ trigger }) => trigger)).toContain("weakened_check");
  });

  test("Copilot's and Cursor's file tools give files, and no effects", () => {
    const { files, effects } = evidenceOf(
      ran("create", { path: "a.ts", file_text: "a\n" }),
      ran("edit", { path: "b.ts", old_str: "a", new_str: "b" }),
      ran("Delete", { file_path: "c.ts" }),
      ran("write_stdin", { session_id: 1, chars: "q" }),
    );
    expect([files.map(({ change, path }) => `${change} ${path}`), effects]).toEqual([
      ["added a.ts", "modified b.ts", "deleted c.ts"],
      [],
    ]);
  });
});
