import { readTail } from "@/cli/hook/file-ends";
import { turnReader } from "@/cli/hook/transcript-tail";
import { errorAtEnd, readRollout } from "@/lib/formats/rollout";

export const readTurn = turnReader("Codex", readRollout);

/** Codex sends no event when the model's API fails. */
export function apiErrorAtEnd(path: string | undefined): string | undefined {
  try {
    return errorAtEnd(readTail(path ?? "").text);
  } catch {
    return undefined;
  }
}
