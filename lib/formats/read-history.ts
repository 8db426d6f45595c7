import { isJsonObject } from "@/lib/text/json";
import { decodeText, parseJsonText } from "./decode";
import type { History } from "./history";
import { RECOVERY_ENDING, readRecoveryFile } from "./recovery-file";
import { isStepFile, readStepFile } from "./step-files";
import type { Relatives } from "./sub-agents";
import { readAnyTranscript, unknownFormat } from "./transcript-formats";

function tryParse(text: string): { value?: unknown; error?: Error } {
  try {
    return { value: parseJsonText(text) };
  } catch (error) {
    return { error: error as Error };
  }
}

/** Tells the format by content. `folder` is the name of the file's folder, which names a step file's run; `name` is its own. */
export function readHistory(bytes: Uint8Array, folder: string, name = "", relatives?: Relatives): History {
  const text = decodeText(bytes);
  if (!text.trim()) throw new Error("It is empty.");
  const transcript = readAnyTranscript(text, relatives);
  if (transcript) return transcript;

  const firstLine = tryParse(text.trimStart().split("\n", 1)[0] ?? "").value;
  const { value, error } = tryParse(text);
  if (error && firstLine === undefined && /^\s*[{[]/.test(text))
    throw new Error(`It is not whole JSON; it may be half-written. ${error.message}`);
  if (isJsonObject(value) && isStepFile(value)) return readStepFile(value, folder);
  if (isJsonObject(value) && RECOVERY_ENDING.test(name)) return readRecoveryFile(value, name);
  throw new Error(unknownFormat("a step file", "a *.recovery.json file"));
}
