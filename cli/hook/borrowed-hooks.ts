// Copilot CLI and Cursor also run the hooks in Claude Code's settings, and send them events of their own kind. Such a
// borrowed hook answers as the sender's own would, unless that one is at work too.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { HARNESS_NAMES, HARNESSES, type HarnessName } from "@/cli/harnesses";
import type { JsonObject } from "@/lib/text/json";
import type { Origin } from "./events";
import type { Harness } from "./harness";
import { leaveNote, readNote } from "./notes";

/** Other people's hooks may run between the two. An older sign could be from before the session was resumed. */
const FRESH_MS = 60_000;
/** A harness may start both hooks at once. */
const WAIT_MS = 2_000;
const POLL_MS = 25;

/** Only the event's own fields count. The agent writes a call's arguments, and can set the environment of a program that it starts. */
export function senderOf(hook: HarnessName, input: JsonObject): HarnessName {
  if (hook !== "claude-code") return hook;
  return HARNESS_NAMES.find((name) => (HARNESSES[name] as Harness).sentToClaudeHook?.(input)) ?? hook;
}

/** `hook` is the harness for which the hook was installed, and `sender` the one that ran it. */
type Delivery = { hook: HarnessName; sender: HarnessName };

export function workspaceOf({ hook, sender }: Delivery, origin: Origin): string | undefined {
  function namedBy(name: HarnessName) {
    const { workspaceVariable } = HARNESSES[name];
    return workspaceVariable && process.env[workspaceVariable];
  }
  return namedBy(sender) || origin.workspace || namedBy(hook) || undefined;
}

const signOf = (name: HarnessName, sessionId: string) => `${name}-hook-in-${sessionId}`;

/** Shows a borrowed hook that the harness's own is running in this session: now, and after any wait for a person. */
function showOwnHook(name: HarnessName, sessionId: string): void {
  const show = () => leaveNote(signOf(name, sessionId), "");
  show();
  process.on("exit", show);
}

async function holdsEveryCall(harness: Harness, folder: string): Promise<boolean> {
  try {
    (await harness.loadInstaller()).inspect(folder);
    return true;
  } catch {
    return false;
  }
}

/** Settings are no proof, as a harness skips some without a word. Nor is a sign, as the hook may run for only some tools. */
async function ownHookAnswers(name: HarnessName, sessionId: string, folder: string): Promise<boolean> {
  const harness: Harness = HARNESSES[name];
  const isRunning = () => (readNote(signOf(name, sessionId))?.ageMs ?? FRESH_MS) < FRESH_MS;
  if (!isRunning() && !existsSync(join(folder, harness.settingsFile))) return false;
  if (!(await holdsEveryCall(harness, folder))) return false;
  for (const end = Date.now() + WAIT_MS; !isRunning() && Date.now() < end; )
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
  return isRunning();
}

/** Whether this hook leaves the event to the sender's own. If it is that one, it shows the other that it is running. */
export async function standsAside({ hook, sender }: Delivery, sessionId: string, folder: string): Promise<boolean> {
  if (hook !== sender) return ownHookAnswers(sender, sessionId, folder);
  if (HARNESSES[hook].sentToClaudeHook) showOwnHook(hook, sessionId);
  return false;
}
