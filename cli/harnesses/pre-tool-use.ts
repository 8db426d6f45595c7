import type { Installer } from "@/cli/hook/harness";

/** How `doctor` tries the hook of a harness that has Claude Code's PreToolUse event. */
export const PRE_TOOL_USE: Pick<Installer, "eventBefore" | "isDenial"> = {
  eventBefore: ({ tool, args, callId }, { sessionId, cwd }) => ({
    hook_event_name: "PreToolUse",
    session_id: sessionId,
    cwd,
    tool_name: tool,
    tool_input: args,
    tool_use_id: callId,
  }),
  isDenial: (stdout) => stdout.includes('"permissionDecision":"deny"'),
};
