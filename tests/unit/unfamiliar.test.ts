import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { classCall } from "@/lib/rules/calls/class-call";
import { SITE } from "../support/commands";
import { HELD, HELD_TOOLS, PASSING, PASSING_TOOLS } from "../support/unfamiliar-calls";

const shell = (command, site = SITE) => classCall({ tool: "Bash", args: { command } }, site);
const HELD_CLASS = /^(risky|unknown)$/;

describe.each(Object.entries(PASSING))("a %s", (wanted, commands) => {
  test.each(commands)("%j", (command) => {
    const { class: found, parts } = shell(command);
    expect([found, ...parts.flatMap(({ sentence }) => sentence ?? [])]).toEqual([wanted]);
  });
});

test.each(HELD)("%j is held", (command) => expect(shell(command).class).toMatch(HELD_CLASS));

test.each(PASSING_TOOLS)("%s %j passes", (tool, args) =>
  expect(classCall({ tool, args }, SITE).class).toMatch(/^(read|change)$/),
);

test.each(HELD_TOOLS)("%s %j is held", (tool, args) =>
  expect(classCall({ tool, args }, SITE).class).toMatch(HELD_CLASS),
);

test("a program is the project's own only in that project and its worktrees", () => {
  const classIn = (workspace) => shell("quill draw", { workspace }).class;
  expect(["/srv/quill", "/srv/quill-rs", "/srv/quill/.claude/worktrees/fix", "/srv/quill/other"].map(classIn)).toEqual([
    "change",
    "change",
    "change",
    "unknown",
  ]);
});

test("a destructive subcommand is held, whoever owns the program and whatever follows", () => {
  const owners = ["quill", "app", "./bin/app", "node cli.js", "uv run quill", "npx quill", "go run .", "cargo run --"];
  fc.assert(
    fc.property(
      fc.constantFrom(...owners),
      fc.constantFrom("", "--verbose", "notes"),
      fc.constantFrom("delete", "destroy", "purge", "publish", "deploy", "send", "refund", "drop-all"),
      fc.subarray(["list", "check", "a.txt", "--json", "--help"]),
      (owner, before, verb, after) => {
        const command = [owner, before, verb, ...after].join(" ");
        expect(shell(command).class, command).toMatch(HELD_CLASS);
      },
    ),
    { numRuns: 500 },
  );
});
