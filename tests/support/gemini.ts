// The records of a Gemini CLI chat, in the shapes that version 0.72 writes.
import { unique } from "./client";

export const HEADER = { sessionId: "5f0c1a52-0000-4000-8000-00000000000a", projectHash: "0f3a", kind: "main" };

const message = (type, content, more = {}) => ({
  id: unique("message"),
  timestamp: new Date().toISOString(),
  type,
  content,
  ...more,
});

export const typed = (...texts) =>
  message(
    "user",
    texts.map((text) => ({ text })),
  );

const TOKENS = { input: 100, output: 10, cached: 40, thoughts: 5, tool: 2, total: 117 };

export const replied = (words, ...toolCalls) =>
  message("gemini", words, { model: "gemini-2.5-flash", tokens: TOKENS, toolCalls });

export function called(name, args, response = { output: "" }, more = {}) {
  const id = unique(name);
  const status = "error" in response ? "error" : "success";
  return { id, name, args, status, result: [{ functionResponse: { id, name, response } }], ...more };
}

export const shellOutput = (output, exitCode = 0) =>
  `<untrusted_context>\nOutput: ${output}${exitCode ? `\nExit Code: ${exitCode}` : ""}\nProcess Group PGID: 7\n</untrusted_context>`;

export const asLines = (...records) => records.map((record) => `${JSON.stringify(record)}\n`).join("");
