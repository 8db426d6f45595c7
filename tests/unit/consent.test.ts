import { describe, expect, test } from "vitest";
import { assess, routeAlone } from "@/lib/rules/recovery/assess";
import { maskTokens } from "@/lib/text/mask";
import { SITE } from "../support/commands";

const assessed = (call) =>
  assess(typeof call === "string" ? { tool: "Bash", args: { command: call } } : call, {
    ...SITE,
    agent: "billing",
    rules: [],
  });
const offerOn = (call) => assessed(call).weigh().offer;
const uncoveredAfter = (granted, call) =>
  assessed(call).weigh(offerOn(granted).map(({ key }) => ({ id: "g", scopeKey: key }))).uncovered;
const write = (file_path) => ({ tool: "Write", args: { file_path } });

describe("a grant", () => {
  const PUSH = "git push origin fix";

  test.each(["&&", ";", "||", "&", "|", "\n"])("leaves what follows %j uncovered, and marked", (operator) => {
    const command = `${PUSH} ${operator} rm -rf ~/notes`;
    expect(uncoveredAfter(PUSH, command).map(({ span }) => command.slice(...span))).toEqual(["rm -rf ~/notes"]);
  });

  test.each([
    [PUSH, "git push origin main"],
    [PUSH, "git push -f origin fix"],
    [PUSH, "git push origin fix:main"],
    [PUSH, "git push upstream fix"],
    [PUSH, "git push origin fix main"],
    [PUSH, "git push --no-verify origin fix"],
    [PUSH, "git -C ../other push origin fix"],
    [PUSH, "cd ../other; git push origin fix"],
    [PUSH, "export GIT_DIR=/x; git push origin fix"],
    [PUSH, "sudo git push origin fix"],
    ["wrap git status", "wrap git push -f"],
    ["wrap git status", "wrap other"],
    ["wrap git status", "wrap git status $MORE"],
    ["gh pr comment 3 -b a", "gh pr comment 4 -b a"],
    ["gh pr comment 3 -b a", "gh pr comment 3 -R a/b -b a"],
    ["gh pr comment 3 -b a", "gh pr comment 3 -F .env"],
    [write("/srv/docs/a.md"), write("/srv/other/a.md")],
    [
      { tool: "notify", args: {} },
      { tool: "notify", args: { path: "~/.ssh/id_rsa" } },
    ],
  ])("of %j does not cover %j", (granted, call) => {
    expect(offerOn(granted)).toHaveLength(1);
    expect(uncoveredAfter(granted, call)).not.toEqual([]);
  });

  test.each([
    [PUSH, 'git add -A && git commit -m "a; b" && git push -u origin fix 2>&1 | tail -3'],
    [PUSH, "git push -q origin HEAD:refs/heads/fix"],
    ["gh issue comment 3 -b a", 'gh issue comment 3 --body "$(date)"'],
    ["wrap sync --all", "wrap sync a b"],
    [write("/srv/docs/a.md"), "echo b > /srv/docs/b.md"],
  ])("of %j covers %j", (granted, call) => expect(uncoveredAfter(granted, call)).toEqual([]));

  test.each([
    ...[
      "git push",
      "git push origin",
      "git push origin HEAD",
      "git push origin +a",
      "git push origin :a",
      "git push origin 'refs/*:refs/*'",
      "git push origin $B",
    ],
    ...[
      "GIT_SSH=a git push origin a",
      "env GIT_DIR=a git push origin a",
      "git -c a.b=c push origin a",
      "git --git-dir=a push origin a",
      "git push origin a; rm -rf src",
    ],
    ...["gh pr comment -b a", "rm -rf src", "sudo wrap", "cat .env", "holdpoint login-link", "wrap $X"],
    write("/home/dev/notes.md"),
    write("/home/dev/.config/a/b"),
    write("/etc/a/b"),
    { tool: "notify", args: {}, high_risk: true },
    { tool: "remote_run", args: { command: "ls" } },
  ])("is never on offer for %j", (call) => {
    expect(assessed(call).weigh().uncovered).not.toEqual([]);
    expect(offerOn(call)).toEqual([]);
  });
});

describe("project rules", () => {
  const allow = (more) => ({ effect: "allow", ...more });
  const ask = (more) => ({ effect: "ask", ...more });
  const deny = (more) => ({ effect: "deny", ...more });

  test.each([
    [[allow({ command: "git push *" })], "git add . && git push origin a", "allow"],
    [[allow({ command: "git push *" })], "git push; rm -rf src", "review"],
    [[allow({ command: "git push *" })], "git push > ~/.zshrc", "review"],
    [[allow({ command: "git push *" })], "git push origin $(cat a)", "review"],
    [[allow({ command: "git push origin a" })], "git push origin a --force", "review"],
    [[allow({ command: "timeout *" })], "timeout 5 git push", "review"],
    [[allow({ tool: "*" })], "holdpoint login-link", "review"],
    [[allow({ tool: "*" })], 'echo "unclosed', "review"],
    [[allow({ tool: "mcp__crm__*", agent: "bill*" })], { tool: "mcp__crm__refund", args: {} }, "allow"],
    [[allow({ tool: "mcp__crm__*", agent: "docs" })], { tool: "mcp__crm__refund", args: {} }, "review"],
    [[allow({ path: "/srv/docs" })], write("/srv/docs/a/b.md"), "allow"],
    [[allow({ path: "*.md" })], write("/srv/docs/a.md"), "review"],
    [[ask({ path: "migrations/**" })], "cat migrations/1.sql", "review"],
    [[ask({ path: "*.lock" })], write("/home/dev/app/a/b.lock"), "review"],
    [[allow({ command: "git *" }), ask({ command: "git push" })], "git push origin a", "review"],
    [[ask({ command: "git *" }), deny({ command: "git push" })], "env A=1 /usr/bin/git -C a push origin", "deny"],
    [[deny({ command: "git push" })], "git commit -m 'git push'", "allow"],
    [[deny({ path: "app/(admin)/**" })], write("app/(admin)/page.tsx"), "deny"],
    [[deny({ path: "private/**" })], "cat priv*/a.txt", "deny"],
    [[deny({ command: "echo", path: "migrations" })], "echo x > migrations/a.sql", "deny"],
    [[deny({ command: "npm install" })], { tool: "runner", args: { command: "npm install a" }, mutates: true }, "deny"],
    [[deny({ tool: "Bash" })], { tool: "shell", args: { command: "" } }, "deny"],
  ])("%j route %j as %s", (rules, call, route) => expect(routeAlone(assessed(call), rules).verdict.route).toBe(route));
});

test.each([{ tool: "refund" }, { tool: "*" }, { agent: "billing" }])(
  "what the caller marks as high risk is held although a rule allows %j",
  (rule) => {
    const { verdict, consent } = routeAlone(assessed({ tool: "refund", args: {}, high_risk: true }), [
      { effect: "allow", ...rule },
    ]);
    expect(verdict).toMatchObject({ route: "review", reason: "high_risk" });
    expect(consent.uncovered).toMatchObject([{ class: "risky", hazard: "flagged" }]);
  },
);

test.each([
  [`key ghp_${"a1".repeat(18)} here`, "key [masked] here"],
  ["Authorization: Bearer abc.def.ghi-jkl", "Authorization: Bearer [masked]"],
  ["postgres://app:hunter2@db/app", "postgres://app:[masked]@db/app"],
  ['DB_PASSWORD="hunter2" run', 'DB_PASSWORD="[masked]" run'],
  [`commit ${"3fa9".repeat(10)} in src/components/review-pane-with-a-long-name.tsx`, undefined],
])("masking %j", (text, masked = text) => expect(maskTokens(text)).toBe(masked));
