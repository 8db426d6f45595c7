import { isJsonObject, type JsonObject } from "@/lib/text/json";
import { parseJsonText } from "./decode";
import { readGeminiChat } from "./gemini/chat";
import { isGeminiChat } from "./gemini/chat-file";
import { type History, WrongFormatError } from "./history";
import { isRolloutLine, readRollout } from "./rollout";
import { isStepFile } from "./step-files";
import type { Relatives } from "./sub-agents";
import { readTranscript } from "./transcript";

type TranscriptFormat = {
  /** As it is named to a person whose file is in no known format. */
  name: string;
  /** `start` is the file's first line, or the whole file if that is one JSON document over several lines. */
  recognises(start: JsonObject): boolean;
  read(text: string, relatives?: Relatives): History;
};

/** The first that recognises a file reads it. Claude Code's lines have the least to tell them by, so it comes last. */
const FORMATS: TranscriptFormat[] = [
  { name: "a Codex rollout", recognises: isRolloutLine, read: readRollout },
  { name: "a Gemini CLI chat", recognises: isGeminiChat, read: readGeminiChat },
  {
    name: "a Claude Code transcript",
    recognises: (start) => typeof start.type === "string" && start.tool === undefined && !isStepFile(start),
    read: readTranscript,
  },
];

function startOf(text: string): unknown {
  for (const part of [text.trimStart().split("\n", 1)[0] ?? "", text])
    try {
      return parseJsonText(part);
    } catch {
      // The reader that is tried next says where the JSON is broken.
    }
  return undefined;
}

/** Reads the transcript of any harness, told by its content. It returns nothing for a file of another kind. */
export function readAnyTranscript(text: string, relatives?: Relatives): History | undefined {
  const start = startOf(text);
  try {
    return isJsonObject(start) ? FORMATS.find((format) => format.recognises(start))?.read(text, relatives) : undefined;
  } catch (error) {
    if (error instanceof WrongFormatError) return undefined;
    throw error;
  }
}

/** `others` are the formats that the command reads besides transcripts. */
export function unknownFormat(...others: string[]): string {
  const names = [...FORMATS.map(({ name }) => name).sort(), ...others];
  return `It is not ${new Intl.ListFormat("en-GB", { type: "disjunction" }).format(names)}.`;
}
