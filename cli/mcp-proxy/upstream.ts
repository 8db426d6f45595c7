import { messageOf } from "@/cli/output";
import { isJsonObject } from "@/lib/text/json";
import { log, type Message, parseMessage } from "./messages";

/** The way to the real server. */
export type Upstream = {
  /** `inputSchema` is that of the tool which the message calls. */
  send(message: Message, inputSchema?: unknown): void;
  close(): Promise<void>;
};

export type UpstreamEvents = {
  onMessage(message: Message): void;
  /** The server has gone for good. */
  onEnd(why: string): void;
};

/** Results are not shown on a card, so they may nest more deeply than a call. */
const MAX_DEPTH = 1_000;

/** Some servers log to stdout, which would break the client's reading. */
export function messagesIn(text: string): Message[] {
  try {
    return [parseMessage(text, MAX_DEPTH)].flat().filter(isJsonObject);
  } catch (error) {
    log(`Left out what the server sent, as it cannot be read. ${messageOf(error)}`);
    return [];
  }
}
