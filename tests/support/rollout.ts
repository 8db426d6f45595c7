// Lines of a Codex rollout, shaped as Codex 0.177 writes them. Those named `old…` are shaped as 0.125 does.

export const SESSION = "01a2c491-45e2-78a0-9b97-02cba9c9daf8";

export const event = (type, fields = {}) => ({ type: "event_msg", payload: { type, ...fields } });
export const item = (type, fields = {}) => ({ type: "response_item", payload: { type, ...fields } });
export const completed = (type, fields = {}) => event("item_completed", { item: { type, ...fields } });

export const meta = (more = {}) => ({ type: "session_meta", payload: { id: SESSION, cwd: "/home/dev/app", ...more } });

const turnStart = (turn_id, text) => [
  event("task_started", { turn_id }),
  item("message", { role: "user", content: [{ type: "input_text", text: "<environment_context/>" }] }),
  { type: "turn_context", payload: { turn_id, model: "a-model" } },
  item("message", { role: "user", content: [{ type: "input_text", text }] }),
];
export const typed = (text) => completed("UserMessage", { content: [{ type: "text", text }] });
export const prompt = (turnId, text) => [...turnStart(turnId, text), typed(text)];
export const oldPrompt = (turnId, message) => [...turnStart(turnId, message), event("user_message", { message })];

const message = (text) => item("message", { role: "assistant", content: [{ type: "output_text", text }] });
export const said = (text) => [completed("AgentMessage", { content: [{ type: "Text", text }] }), message(text)];
export const oldSaid = (text) => [event("agent_message", { message: text }), message(text)];

export const call = (call_id, name, args, more = {}) =>
  item("function_call", { call_id, name, arguments: JSON.stringify(args), ...more });
export const output = (call_id, text) => item("function_call_output", { call_id, output: text });

export const ran = (id, cmd, exit_code, printed) => [
  call(id, "exec_command", { cmd }),
  completed("CommandExecution", { id, command: ["/bin/bash", "-lc", cmd], exit_code, aggregated_output: printed }),
  output(id, `Chunk ID: 5a\nWall time: 0.1 seconds\nProcess exited with code ${exit_code}\nOutput:\n${printed}`),
];
export const oldRan = (id, command, code, printed) => [
  call(id, "shell_command", { command }),
  output(id, `Exit code: ${code}\nWall time: 0 seconds\nOutput:\n${printed}`),
];

/** The `nth` reply of the session. Each costs the same. */
export const tokens = (nth) =>
  event("token_count", {
    info: {
      total_token_usage: { total_tokens: 110 * nth },
      last_token_usage: { input_tokens: 100, cached_input_tokens: 40, output_tokens: 10 },
    },
  });

export const rollout = (lines, start = Date.parse("2026-04-30T09:00:00Z")) =>
  lines
    .flat()
    .map((line, index) => `${JSON.stringify({ timestamp: new Date(start + index).toISOString(), ...line })}\n`)
    .join("");
