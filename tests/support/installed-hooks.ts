import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { newProject } from "./client";
import { makeRepository } from "./repository";
import { holdpoint } from "./server-process";

const SETTINGS = {
  "claude-code": ".claude/settings.local.json",
  copilot: ".github/hooks/holdpoint.json",
  cursor: ".cursor/hooks.json",
};

/** A repository and a project of its own, in which events go through the commands that `connect` wrote. */
export async function connectedTo(url: string, ...harnesses: (keyof typeof SETTINGS)[]) {
  const [t, repo, seen] = [await newProject(url), makeRepository(), new Set()];
  const connection = { HOLDPOINT_URL: url, HOLDPOINT_KEY: t.key };
  const cli = (args: string[], input = "") =>
    holdpoint(args, { cwd: repo.folder, env: { HOME: repo.home, ...connection }, input });
  const said = [];
  for (const name of harnesses) said.push((await cli(["connect", name])).stdout);
  const settings = (name) => JSON.parse(readFileSync(join(repo.folder, SETTINGS[name]), "utf8"));

  /** Resolves to what the hook printed. */
  async function send(name, event: string, input: object, env = {}) {
    const [item] = settings(name).hooks[event];
    const { bash, command } = item.hooks?.[0] ?? item;
    const project = {
      CLAUDE_PROJECT_DIR: repo.folder,
      ...(name === "copilot" && { COPILOT_PROJECT_DIR: repo.folder }),
    };
    const hook = spawn("sh", ["-c", bash ?? command], { cwd: repo.folder, env: { ...repo.env, ...project, ...env } });
    hook.stdin.end(JSON.stringify(input));
    return JSON.parse((await text(hook.stdout)) || "null") ?? undefined;
  }

  return {
    ...t,
    repo,
    cli,
    said: said.join(""),
    settings,
    send,
    change: (name, edit) => {
      const values = settings(name);
      edit(values);
      repo.write({ [SETTINGS[name]]: JSON.stringify(values) });
    },
    /** Answers the card for which `waiting` waits, and resolves to both. */
    async answer<Output>(waiting: Promise<Output>, action: string, more = {}) {
      const card = await t.nextReview(seen);
      await t.decide(card, action, more);
      return { card, output: await waiting };
    },
    list: async (path: string) => (await t.admin.get(path)).items,
  };
}

export const PUSH = "git push origin main";

/** Copilot CLI's events as version 1.0.102 sends them: in its own form, and to a hook in Claude Code's settings. */
export const copilotEvents = (cwd: string) => ({
  own: (fields: object) => ({ sessionId: "run", timestamp: Date.now(), cwd, ...fields }),
  borrowed: (hook_event_name: string, fields: object) => ({
    hook_event_name,
    session_id: "run",
    timestamp: new Date().toISOString(),
    cwd,
    ...fields,
  }),
});

export const cursorEvent = (root: string, hook_event_name: string, fields = {}) => ({
  hook_event_name,
  conversation_id: "run",
  generation_id: "g1",
  cursor_version: "3.9.16",
  workspace_roots: [root],
  transcript_path: null,
  cwd: "",
  ...fields,
});
