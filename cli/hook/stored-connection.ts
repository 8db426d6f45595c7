import { readFileSync } from "node:fs";
import { decodeText } from "@/lib/formats/decode";

/** What `connect` keeps outside the project, so that no commit and no command of the agent carries the key. */
export type StoredConnection = { url: string; key: string };

export function readConnection(file: string, harnessName: string): StoredConnection {
  try {
    const { url, key } = JSON.parse(decodeText(readFileSync(file)));
    if (typeof url === "string" && typeof key === "string") return { url, key };
  } catch {
    // Every fault has the same remedy, and a parser's message would quote the key.
  }
  throw new Error(`${file} is missing or damaged. Run \`holdpoint connect ${harnessName}\` again.`);
}
