import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { serverUrl } from "@/cli/connection";
import { messageOf, print, printJson, say } from "@/cli/output";
import { oneLine } from "@/lib/text/plain";
import { Transport } from "@/sdk/transport";
import type { Page, Review } from "@/sdk/types";
import { checkKey, connectedFolder, connectionFile } from "./connect";
import { installedGate, LOCAL_SETTINGS, missingEvents, readSettings } from "./settings";
import { readConnection } from "./stored-connection";

const PROBE_MS = 20_000;

/** Claude Code merges the hooks of these three files. */
function readLevels(folder: string) {
  const files = [
    join(folder, LOCAL_SETTINGS),
    join(folder, ".claude/settings.json"),
    join(homedir(), ".claude/settings.json"),
  ];
  return files.map((file) => ({ file, settings: readSettings(file) }));
}

function findGate(folder: string): string {
  const levels = readLevels(folder);
  const switched = levels.find(({ settings }) => settings.disableAllHooks !== undefined);
  if (switched?.settings.disableAllHooks) throw new Error(`${switched.file} sets disableAllHooks, so no hook runs.`);
  const gate = levels.map(({ settings }) => installedGate(settings)).find(Boolean);
  if (!gate) throw new Error("No hook is installed for this folder. Run `holdpoint connect claude-code` in it.");
  if (gate.matcher && gate.matcher !== "*")
    throw new Error(`The hook runs only for ${gate.matcher}. Remove its matcher.`);
  const waits = Number(/--timeout (\d+)/.exec(gate.command)?.[1] ?? 540);
  if (Number(gate.timeout ?? 600) <= waits + 15)
    throw new Error("Claude Code would stop waiting before the hook does, and run the call. Connect again.");
  return gate.command;
}

/** Settings that lack an event still hold calls, so this is advice and no failure. */
function adviceOnEvents(folder: string): { missing_events: string[]; advice?: string } {
  const settings = readLevels(folder).map((level) => level.settings);
  const missing = missingEvents(settings, findGate(folder).includes("--unattended"));
  const losses = missing.map(([event, loss]) => `The settings lack ${event}, so ${loss}.`);
  return {
    missing_events: missing.map(([event]) => event),
    advice:
      losses.length > 0
        ? `${losses.join(" ")} Run \`holdpoint connect claude-code\` again, with the same options.`
        : undefined,
  };
}

/** Only the event is sent, for a tool that does not exist, so nothing could run whatever the answer. */
async function probe(transport: Transport, command: string, folder: string): Promise<void> {
  const id = `doctor-${randomUUID()}`;
  await transport.request("PUT", `/runs/${id}`, {
    body: { agent: "holdpoint doctor", goal: "Check that a call is held" },
  });
  const env = { ...process.env, CLAUDE_PROJECT_DIR: folder, HOLDPOINT_TOKEN: undefined };
  const hook = spawn(command, { shell: process.platform === "win32" ? "bash" : true, env, timeout: PROBE_MS });
  const call = {
    tool_name: "HoldpointDoctor",
    tool_input: { note: "A test. It is withdrawn by itself." },
    tool_use_id: "probe",
  };
  hook.stdin
    .on("error", () => {})
    .end(JSON.stringify({ hook_event_name: "PreToolUse", session_id: id, cwd: folder, ...call }));
  const answered = Promise.all([text(hook.stdout), text(hook.stderr), once(hook, "close")]);

  let held: Review | undefined;
  while (!held && hook.exitCode === null && hook.signalCode === null) {
    await sleep(50);
    [held] = (await transport.request<Page<Review>>("GET", `/reviews?run=${id}`)).items;
  }
  if (held) await transport.request("POST", `/reviews/${held.id}/withdraw`);
  const [stdout, stderr] = await answered;
  await transport.request("POST", `/runs/${id}/end`, { body: { status: "completed" } });
  const said = oneLine(stdout || stderr, 400) || "nothing";
  if (!held) throw new Error(`The test call opened no review. A rule may cover every tool. The hook said: ${said}`);
  if (!stdout.includes('"permissionDecision":"deny"'))
    throw new Error(`The hook did not deny the test call. It said: ${said}`);
}

export async function doctor({ json }: { json?: boolean }): Promise<void> {
  const folder = connectedFolder();
  const stored = connectionFile(folder);
  const connection = existsSync(stored) ? readConnection(stored) : { url: serverUrl() };
  const checks: Record<string, () => Promise<string>> = {
    async address() {
      const reply = await fetch(`${connection.url.replace(/\/+$/, "")}/readyz`, {
        signal: AbortSignal.timeout(5_000),
      }).catch(() => undefined);
      if (!reply?.ok)
        throw new Error(
          `${connection.url} ${reply ? `answered HTTP ${reply.status}` : "gave no answer"}. Is the server running there?`,
        );
      return `${connection.url} answers.`;
    },
    async key() {
      if (!("key" in connection) && !process.env.HOLDPOINT_KEY)
        throw new Error("This folder has no key. Run `holdpoint connect claude-code` in it.");
      return `It is an agent key of project ${await checkKey(connection)}.`;
    },
    async hook() {
      await probe(new Transport({ ...connection, retryForMs: 2_000 }), findGate(folder), folder);
      return "A test call was held, withdrawn, and denied.";
    },
  };

  const items = [];
  for (const [name, check] of Object.entries(checks)) {
    const result = await check().then(
      (detail) => ({ ok: true, detail }),
      (error) => ({ ok: false, detail: messageOf(error) }),
    );
    items.push({ name, ...result });
    if (!json) print(`${result.ok ? "ok    " : "FAILED"}  ${name.padEnd(7)}  ${result.detail}`);
    if (!result.ok) break;
  }
  const ok = items.every((item) => item.ok);
  const events = ok ? adviceOnEvents(folder) : undefined;
  if (json) printJson({ ok, items, ...events });
  else if (events?.advice) print(`note    events   ${events.advice}`);
  if (process.env.HOLDPOINT_TOKEN)
    say("HOLDPOINT_TOKEN is set here. Start Claude Code without it, or the hook denies every call.");
  if (!ok) process.exitCode = 1;
}
