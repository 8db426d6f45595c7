import type { Client } from "@/lib/contract/agents";

/** By the name that each client gives in its `Holdpoint-Client` header. */
const HARNESS_TEXT = new Map([
  ["claude-code", "Claude Code"],
  ["codex", "Codex"],
  ["gemini", "Gemini CLI"],
  ["copilot", "Copilot CLI"],
  ["cursor", "Cursor"],
  ["mcp-proxy", "MCP proxy"],
  ["mcp", "MCP client"],
  ["typescript", "TypeScript"],
  ["python", "Python"],
  ["http", "Plain HTTP"],
  ["cli", "Command line"],
]);

export const describeHarness = (harness: string | null): string =>
  harness ? (HARNESS_TEXT.get(harness) ?? harness) : "Unnamed client";

/** "Codex on laptop". */
export const describeClient = ({ harness, machine }: Client): string =>
  describeHarness(harness) + (machine ? ` on ${machine}` : "");
