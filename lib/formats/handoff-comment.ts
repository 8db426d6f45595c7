import { Handoff, MAX_HANDOFF_BYTES } from "@/lib/contract/handoffs";
import { invalidField, parseInput } from "@/lib/contract/problem";
import { parseJsonText } from "./decode";

// The issue comments of candacelabs/csf. Its reader refuses any other field, and anything after the fence.

const MARKER = "<!-- candace-work-checkpoint:v1 -->";

export function writeHandoffComment(handoff: Handoff): string {
  const json = JSON.stringify(
    handoff,
    (_name, value) => (Array.isArray(value) && value.length === 0 ? undefined : value),
    2,
  );
  // Backticks are escaped, so that no text of an agent's can close the fence.
  const comment = `${MARKER}\n\`\`\`json\n${json.replace(/`(?=``)/g, "\\u0060")}\n\`\`\``;
  if (Buffer.byteLength(comment) > MAX_HANDOFF_BYTES)
    throw invalidField("", `A handoff is at most ${MAX_HANDOFF_BYTES} bytes. Link to the details instead.`);
  return comment;
}

export type ReadComment =
  | { type: "discussion" | "quotes_marker" }
  | { type: "malformed"; error: string }
  | { type: "handoff"; handoff: Handoff };

function readFenced(text: string): Handoff {
  if (Buffer.byteLength(text) > MAX_HANDOFF_BYTES) throw new Error(`It is over ${MAX_HANDOFF_BYTES} bytes.`);
  const json = /^[ \t]*\n```json[ \t]*\n(.*)\n```$/is.exec(text.slice(MARKER.length))?.[1];
  if (json === undefined) throw new Error("The marker must be followed by one json fence, and nothing else.");
  const handoff = parseInput(Handoff, parseJsonText(json));
  const missing = (["schema_version", "recorded_at", "task_fingerprint"] as const).find((field) => !handoff[field]);
  if (missing) throw new Error(`It has no ${missing}.`);
  return handoff;
}

export function readHandoffComment(body: string): ReadComment {
  const text = body.replace(/\r\n?/g, "\n").trim();
  if (!text.includes(MARKER)) return { type: "discussion" };
  if (text.split("\n", 1)[0]?.trim() !== MARKER) return { type: "quotes_marker" };
  try {
    return { type: "handoff", handoff: readFenced(text) };
  } catch (error) {
    return { type: "malformed", error: (error as Error).message };
  }
}
