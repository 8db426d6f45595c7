import type { Run } from "@/sdk/run";
import type { Transport } from "@/sdk/transport";

/** What Claude Code writes to a hook's stdin. Each event has only some of these. */
export type HookEvent = {
  hook_event_name: string;
  session_id: string;
  transcript_path?: string;
  cwd?: string;
  prompt_id?: string;
  agent_id?: string;
  agent_type?: string;
  source?: string;
  prompt?: string;
  tool_name?: string;
  tool_input?: unknown;
  tool_use_id?: string;
  tool_response?: unknown;
  error?: string;
  error_details?: string;
  is_interrupt?: boolean;
  last_assistant_message?: string;
};

/** Printing nothing leaves a call to Claude Code's own permission rules. */
export type HookOutput = object | undefined;

export type Session = {
  event: HookEvent;
  run: Run;
  transport: Transport;
  workspace: string | undefined;
  unattended: boolean;
  /** How long people have to answer. */
  timeout_seconds: number;
  /** Makes sure that this review does not outlive the hook. */
  onWaiting(review: { id: string }): void;
};

export type Handler = (session: Session) => Promise<HookOutput>;

/** Claude Code puts longer text in a file, and gives the model only its start. */
const MAX_TEXT = 9_500;

export const fit = (text: string) => (text.length > MAX_TEXT ? `${text.slice(0, MAX_TEXT)}… [cut]` : text);

export const specific = (hookEventName: string, fields: object) => ({
  hookSpecificOutput: { hookEventName, ...fields },
});

export const denial = (reason: string) =>
  specific("PreToolUse", { permissionDecision: "deny", permissionDecisionReason: fit(reason) });

export const permissionDenial = (message: string) =>
  specific("PermissionRequest", { decision: { behavior: "deny", message: fit(message) } });

export function required<Name extends keyof HookEvent>(event: HookEvent, name: Name): string {
  const value = event[name];
  if (typeof value !== "string" || !value) throw new Error(`The event on stdin has no ${name}.`);
  return value;
}
