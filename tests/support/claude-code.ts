import { unique } from "./client";
import { holdpoint } from "./server-process";

export const WORKSPACE = "/home/dev/app";

export const bash = (command, more = {}) => ({
  tool_name: "Bash",
  tool_input: { command },
  tool_use_id: unique("toolu"),
  ...more,
});

/** Sends one event through the real hook process, and resolves to what it printed. It must always exit with 0. */
export function hookOf({ url, key }, { flags = [], env = {}, session_id = "run" } = {}) {
  return (hook_event_name, fields = {}) => {
    const running = holdpoint(["hook", "claude-code", ...flags], {
      env: { HOLDPOINT_URL: url, HOLDPOINT_KEY: key, CLAUDE_PROJECT_DIR: WORKSPACE, ...env },
      input:
        typeof fields === "string"
          ? fields
          : JSON.stringify({ session_id, cwd: WORKSPACE, hook_event_name, ...fields }),
    });
    const printed = running.then(({ code, stdout, stderr }) => {
      if (code !== 0) throw new Error(`The hook exited with ${code}: ${stderr}`);
      const output = stdout ? JSON.parse(stdout) : undefined;
      return output && { ...output, ...output.hookSpecificOutput };
    });
    return Object.assign(printed, { child: running.child });
  };
}
