import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { serverUrl } from "@/cli/connection";
import { HARNESS_NAMES, HARNESSES, type HarnessName } from "@/cli/harnesses";
import { loginUnlessKeyIsSet } from "@/cli/login/stored-logins";
import { messageOf, print, printJson, say } from "@/cli/output";
import type { OfflinePolicy } from "@/lib/contract/offline";
import type { Overview } from "@/lib/contract/projects";
import { oneLine } from "@/lib/text/plain";
import { OFFLINE_IS_ON, OFFLINE_WITH_BUDGETS } from "@/lib/wording/offline";
import { PILOT_IS_ON } from "@/lib/wording/pilot";
import { Transport } from "@/sdk/transport";
import type { Page, Review } from "@/sdk/types";
import { checkKey } from "./connect";
import { connectedFolder, connectionFile, foldersAround } from "./connection-files";
import { readConnection } from "./stored-connection";

const PROBE_MS = 20_000;

type Connected = { name: HarnessName; folder: string };

/** Settings that lack an event still hold calls, so this is advice and no failure. */
async function adviceOnEvents({ name, folder }: Connected): Promise<{ missing: string[]; advice: string[] }> {
  const { missing } = (await HARNESSES[name].loadInstaller()).inspect(folder);
  const losses = missing.map(([event, loss]) => `The settings lack ${event}, so ${loss}.`);
  const remedy = `Run \`holdpoint connect ${name}\` again, with the same options.`;
  return { missing: missing.map(([event]) => event), advice: losses.length > 0 ? [...losses, remedy] : [] };
}

/** Only the event is sent, for a tool that does not exist, so nothing could run whatever the answer. */
async function probe(transport: Transport, { name, folder }: Connected, inPilot: boolean): Promise<void> {
  const { workspaceVariable, loadInstaller } = HARNESSES[name];
  const installer = await loadInstaller();
  const { command } = installer.inspect(folder);
  const id = `doctor-${randomUUID()}`;
  await transport.request("PUT", `/runs/${id}`, {
    body: { agent: "holdpoint doctor", goal: "Check that a call is held" },
  });
  const env = { ...process.env, ...(workspaceVariable && { [workspaceVariable]: folder }), HOLDPOINT_TOKEN: undefined };
  const hook = spawn(command, { shell: process.platform === "win32" ? "bash" : true, env, timeout: PROBE_MS });
  // A pilot holds only a call that touches Holdpoint.
  const args = { note: "A test. It is withdrawn by itself.", ...(inPilot && { command: "holdpoint login-link" }) };
  const call = { tool: "HoldpointDoctor", args, callId: "probe" };
  hook.stdin.on("error", () => {}).end(JSON.stringify(installer.eventBefore(call, { sessionId: id, cwd: folder })));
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
  if (!installer.isDenial(stdout)) throw new Error(`The hook did not deny the test call. It said: ${said}`);
}

/** Resolves to what it found. It throws if that is a failure. */
type Check = () => Promise<string | { warning: string } | undefined>;

function checksOf({ name, folder }: Connected): Record<string, Check> {
  const stored = [folder, undefined].map((place) => connectionFile(name, place)).find((file) => existsSync(file));
  const connection = stored ? readConnection(stored, name) : (loginUnlessKeyIsSet() ?? { url: serverUrl() });
  const transport = () => new Transport({ ...connection, retryForMs: 2_000 });
  let overview: Partial<Overview> = {};
  return {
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
        throw new Error(`This folder has no key. Run \`holdpoint connect ${name}\` in it.`);
      return `It is an agent key of project ${await checkKey(connection)}.`;
    },
    async pilot() {
      overview = await transport().request("GET", "/overview");
      return overview.pilot ? { warning: PILOT_IS_ON } : undefined;
    },
    async offline() {
      if (!overview.offline) return undefined;
      const { policy } = await transport().request<OfflinePolicy>("GET", "/offline-policy");
      return { warning: policy?.terms.has_budgets ? `${OFFLINE_IS_ON} ${OFFLINE_WITH_BUDGETS}` : OFFLINE_IS_ON };
    },
    async hook() {
      const inPilot = overview.pilot === true;
      await probe(transport(), { name, folder }, inPilot);
      return `A test call ${inPilot ? "that touches Holdpoint " : ""}was held, withdrawn, and denied.`;
    },
    async setup() {
      const installer = await HARNESSES[name].loadInstaller();
      const { files } = installer.inspect(folder);
      const twice = `The hook is in ${files.join(" and in ")}, so everything is reported twice. Keep one of them.`;
      const cautions = (await installer.cautions?.(folder)) ?? [];
      const warning = [...cautions, ...(files.length > 1 ? [twice] : [])].join(" ");
      return warning ? { warning } : undefined;
    },
  };
}

/** The folder for which a harness is connected. Hooks from managed settings, or written by hand, have no stored key. */
async function folderOf(name: HarnessName): Promise<string | undefined> {
  const connected = connectedFolder(name);
  if (connected || existsSync(connectionFile(name, undefined))) return connected ?? process.cwd();
  const installer = await HARNESSES[name].loadInstaller();
  function holdsHook(file: string): boolean {
    try {
      return installer.isInstalled(file);
    } catch {
      // Settings that cannot be read may be those of a harness that was never connected.
      return false;
    }
  }
  return foldersAround().find((folder) => installer.filesFor(folder).some(holdsHook));
}

async function harnessesToCheck(only: HarnessName | undefined): Promise<Connected[]> {
  const connected: Connected[] = [];
  for (const name of only ? [only] : HARNESS_NAMES) {
    const folder = await folderOf(name);
    if (folder) connected.push({ name, folder });
  }
  return connected.length > 0 ? connected : [{ name: only ?? HARNESS_NAMES[0], folder: process.cwd() }];
}

type Finding = { name: string; harness: HarnessName; ok: boolean; warning?: true; detail: string };

/** Each check rests on those before it, so the first failure ends them. */
async function* examine(harness: Connected): AsyncGenerator<Finding> {
  for (const [name, check] of Object.entries(checksOf(harness))) {
    const subject = { name, harness: harness.name };
    try {
      const found = await check();
      if (typeof found === "string") yield { ...subject, ok: true, detail: found };
      else if (found) yield { ...subject, ok: true, warning: true, detail: found.warning };
    } catch (error) {
      yield { ...subject, ok: false, detail: messageOf(error) };
      return;
    }
  }
}

export async function doctor(only: HarnessName | undefined, { json }: { json?: boolean }): Promise<void> {
  const harnesses = await harnessesToCheck(only);
  const items: Finding[] = [];
  for (const harness of harnesses) {
    if (!json && harnesses.length > 1) print(HARNESSES[harness.name].label);
    for await (const found of examine(harness)) {
      items.push(found);
      const mark = found.warning ? "NOTE" : found.ok ? "ok" : "FAILED";
      if (!json) print(`${mark.padEnd(6)}  ${found.name.padEnd(7)}  ${found.detail}`);
    }
  }
  const ok = items.every((item) => item.ok);
  const events = ok ? await Promise.all(harnesses.map(adviceOnEvents)) : undefined;
  const advice = events?.flatMap((found) => found.advice).join(" ") || undefined;
  if (json) printJson({ ok, items, missing_events: events?.flatMap((found) => found.missing), advice });
  else if (advice) print(`note    events   ${advice}`);
  if (process.env.HOLDPOINT_TOKEN)
    for (const { name } of harnesses)
      say(`HOLDPOINT_TOKEN is set here. Start ${HARNESSES[name].label} without it, or the hook denies every call.`);
  if (!ok) process.exitCode = 1;
}
