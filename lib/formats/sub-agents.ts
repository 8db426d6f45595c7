import { isJsonObject, type JsonObject } from "@/lib/text/json";
import { oneLine } from "@/lib/text/plain";
import type { SubAgentMeta } from "./claude-folder";
import { stringOr, textOf } from "./transcript-lines";

export type SubAgentFile = { text: string; meta?: SubAgentMeta };

/** What other files say of the sub-agents in a transcript. */
export type Relatives = {
  /** The description that went with each brief to a sub-agent. Reading a session adds to it, for its sub-agents' files. */
  briefs?: Map<string, string>;
  meta?: SubAgentMeta;
  /** The files of the session's sub-agents, for their words and tokens. It is given the ids that the session names. */
  readSubAgents?: (agentIds: string[]) => Iterable<SubAgentFile>;
  /** The text of a file, by its path from the transcript's folder. Nothing if it cannot be read. */
  readNearby?: (path: string) => string | undefined;
};

/** Some versions record a sub-agent's messages only inside `progress` lines of its session. Others pass unchanged. */
export function unwrapProgress(line: JsonObject): JsonObject {
  const { data } = line;
  if (line.type !== "progress" || !isJsonObject(data) || !isJsonObject(data.message)) return line;
  const { cwd, timestamp, parentToolUseID } = line;
  return { cwd, timestamp, ...data.message, isSidechain: true, agentId: data.agentId, parentToolUseID };
}

/** Names each sub-agent by the description that it was started with. */
export function subAgentNames({ briefs = new Map(), meta = {} }: Relatives) {
  /** By the id of the call that started it, of the sub-agent itself, and of each of its lines. */
  const names = new Map<string, string>();
  const known = (id: unknown) => names.get(stringOr(id) ?? "");
  return {
    noteCall(id: string, args: unknown): void {
      const [brief, description] = isJsonObject(args) ? [stringOr(args.prompt), stringOr(args.description)] : [];
      if (!brief || !description) return;
      briefs.set(brief.trim(), description);
      names.set(id, description);
    },
    /** A sub-agent's first line is its brief, and each later line points at the one before. */
    nameOf(line: JsonObject, content: unknown): string {
      const name =
        meta.description ??
        known(line.parentToolUseID) ??
        known(line.agentId) ??
        known(line.parentUuid) ??
        briefs.get(textOf(content)) ??
        `${meta.agentType ?? "Sub-agent"} ${stringOr(line.agentId) ?? ""}`;
      for (const id of [line.uuid, line.agentId]) if (typeof id === "string" && id) names.set(id, name);
      return oneLine(name, 100);
    },
  };
}
