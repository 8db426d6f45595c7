import type { Harness } from "@/cli/hook/harness";
import { claudeCode } from "./claude-code";
import { codex } from "./codex";
import { copilot } from "./copilot";
import { cursor } from "./cursor";
import { gemini } from "./gemini";

/** Each key is the word after `holdpoint connect` and `holdpoint hook`. */
export const HARNESSES = {
  "claude-code": claudeCode,
  codex,
  gemini,
  copilot,
  cursor,
} satisfies Record<string, Harness>;

export type HarnessName = keyof typeof HARNESSES;

export const HARNESS_NAMES = Object.keys(HARNESSES) as [HarnessName, ...HarnessName[]];
