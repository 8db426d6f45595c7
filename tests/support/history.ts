const at = (second, fraction = "123456789") => `2026-03-01T10:00:${String(second).padStart(2, "0")}.${fraction}+05:30`;

export function stepFile(step_id, second = 0) {
  return {
    pre: { step_id, instruction: "Tidy & sort 注文", interpretation: "", confidence: "Medium", timestamp: at(second) },
    post: { step_id, actual_output: "Done", met_commitment: false, timestamp: at(second + 1) },
    reconcile: { step_id, triggers: null, supervise: false, timestamp: at(second + 2) },
    supervise: { step_id, verdict: "PAUSE", question: "Really?", timestamp: at(second + 3) },
  };
}

export const user = (content, more = {}) => ({ type: "user", message: { content }, ...more });
export const assistant = (content, more = {}) => ({ type: "assistant", message: { content }, ...more });
export const toolUse = (id, name, input) => ({ type: "tool_use", id, name, input });
export const toolResult = (id, content, is_error = false) =>
  user([{ type: "tool_result", tool_use_id: id, content, is_error }]);

export function transcript(lines, sessionId = "session") {
  const stamped = lines.map((line, index) => ({
    sessionId,
    uuid: `u${index}`,
    cwd: "/home/dev/app",
    timestamp: at(index, "000"),
    ...line,
  }));
  return `${stamped.map((line) => JSON.stringify(line)).join("\n")}\n`;
}

/** The ways in which editors save one text. */
export const SAVED_AS = {
  "UTF-8 with a byte-order mark": (text) => Buffer.from(`\ufeff${text}`),
  CRLF: (text) => Buffer.from(text.replaceAll("\n", "\r\n")),
  "UTF-16": (text) => Buffer.from(`\ufeff${text}`, "utf16le"),
  "UTF-16, big end first": (text) => Buffer.from(`\ufeff${text}`, "utf16le").swap16(),
};
