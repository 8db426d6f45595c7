import { homedir } from "node:os";
import { join } from "node:path";
import { jsonInstaller, orBlock } from "../json-installer";
import { PRE_TOOL_USE } from "../pre-tool-use";
import { EVENTS } from "./protocol";
import { cautionsOnTrust } from "./trust";

/** Codex allows no more, and warns at every start of a hook that asks for more. */
const SESSION_END_SECONDS = 3;

export const installer = jsonInstaller({
  name: "codex",
  events: EVENTS,
  needsPlainJson: true,
  itemFor({ kind, command, seconds }) {
    const hook = { type: "command", command, timeout: kind === "sessionEnd" ? SESSION_END_SECONDS : seconds };
    // Versions without `onFailure` run the call when its hook fails, unless it exits with 2 and gives a reason.
    const holding = { command: orBlock(command), onFailure: "block", statusMessage: "Asking Holdpoint" };
    return { hooks: [kind === "call" ? { ...hook, ...holding } : hook] };
  },
  secondsOf: ({ timeout }) => Number(timeout ?? 600),
  userFile: () => join(process.env.CODEX_HOME || join(homedir(), ".codex"), "hooks.json"),
  otherFiles: () => ["/etc/codex/hooks.json"],
  cautions: cautionsOnTrust,
  ...PRE_TOOL_USE,
});
