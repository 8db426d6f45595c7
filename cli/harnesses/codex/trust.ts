// Codex skips a hook that nobody has trusted, and `codex exec` does so without a word. Trust rests on a hash of Codex's
// own making and on several layers of settings, so Codex is asked for it.
import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { isJsonObject } from "@/lib/text/json";
import { hookPattern } from "../json-installer";

type ListedHook = {
  key: string;
  currentHash: string;
  eventName: string;
  command?: string;
  enabled: boolean;
  trustStatus: string;
};

const PATIENCE_MS = 15_000;

/** The question needs nothing from the network. */
const QUIET = ["analytics.enabled=false", "features.plugins=false", "features.apps=false"];

/** The hooks that Codex finds for a folder. Nothing if Codex is not on the PATH, or does not say. */
export async function listHooks(folder: string, env = process.env): Promise<ListedHook[] | undefined> {
  const args = [...QUIET.flatMap((setting) => ["-c", setting]), "app-server"];
  const codex = spawn("codex", args, { cwd: folder, env, stdio: ["pipe", "pipe", "ignore"], timeout: PATIENCE_MS });
  for (const emitter of [codex, codex.stdin]) emitter.on("error", () => {});
  const send = (message: object) => codex.stdin.write(`${JSON.stringify(message)}\n`);
  send({ id: 1, method: "initialize", params: { clientInfo: { name: "holdpoint", version: "1" } } });
  send({ method: "initialized" });
  send({ id: 2, method: "hooks/list", params: { cwds: [folder] } });
  try {
    for await (const line of createInterface({ input: codex.stdout, signal: AbortSignal.timeout(PATIENCE_MS) })) {
      const { id, result } = JSON.parse(line);
      if (id !== 2) continue;
      const hooks = result.data[0].hooks;
      return hooks.every((hook: unknown) => isJsonObject(hook) && "trustStatus" in hook) ? hooks : undefined;
    }
  } catch {
    // Another version may answer otherwise, and then the person is warned.
  } finally {
    codex.stdin.end();
    codex.stdout.destroy();
    codex.kill();
  }
  return undefined;
}

const REMEDY = "Start `codex` here, trust the folder, type /hooks, and trust Holdpoint's hooks.";

const willRun = ({ enabled, trustStatus }: ListedHook) => enabled && ["trusted", "managed"].includes(trustStatus);

/** It throws if Codex would not run the hook that holds calls. */
export async function cautionsOnTrust(folder: string): Promise<string[]> {
  const ours = (await listHooks(folder))?.filter(({ command = "" }) => hookPattern("codex").test(command));
  if (!ours)
    return [
      `Codex silently skips a hook that nobody has trusted, and then holds no call. It could not be asked whether it trusts these. ${REMEDY} Do so again whenever they change.`,
    ];
  if (ours.length === 0)
    throw new Error(
      `Codex silently skips the hooks: it does not trust this folder, or its settings switch hooks off. ${REMEDY}`,
    );
  if (!ours.some((hook) => hook.eventName === "preToolUse" && willRun(hook)))
    throw new Error(`Codex silently skips the hooks until you trust them, and again after any change. ${REMEDY}`);
  const skipped = ours.filter((hook) => !willRun(hook)).map(({ eventName }) => eventName);
  return skipped.length > 0
    ? [`Codex skips the hooks for ${skipped.join(", ")}. Trust and enable them in /hooks.`]
    : [];
}
