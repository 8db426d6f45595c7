import { oneLine } from "@/lib/text/plain";

/** What a client says of itself. Whatever it leaves out is empty. */
export type ClientName = { harness: string; machine: string; version: string };

/** The header only labels a client, so a bad one is cleaned and never fails the call. */
export function readClientHeader(header: string): ClientName {
  const fields = new URLSearchParams(header);
  return {
    harness: oneLine(fields.get("harness"), 40),
    machine: oneLine(fields.get("machine"), 100),
    version: oneLine(fields.get("version"), 40),
  };
}
