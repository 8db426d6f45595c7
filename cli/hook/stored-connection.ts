import { readFileSync } from "node:fs";
import { decodeText } from "@/lib/formats/decode";

/** What `connect` keeps outside the project, so that no commit and no command of the agent carries the key. */
export type StoredConnection = {
  url: string;
  key: string;
  /** Set if the key came from `holdpoint login`, so that a later login to that project can replace it. */
  loginProject?: string;
};

export function connectionOrNothing(file: string): StoredConnection | undefined {
  try {
    const { url, key, loginProject } = JSON.parse(decodeText(readFileSync(file)));
    return typeof url === "string" && typeof key === "string" ? { url, key, loginProject } : undefined;
  } catch {
    // The cause is dropped, because a parser's message would quote the key. Connecting again mends any fault.
    return undefined;
  }
}

export function readConnection(file: string, harnessName: string): StoredConnection {
  const connection = connectionOrNothing(file);
  if (!connection) throw new Error(`${file} is missing or damaged. Run \`holdpoint connect ${harnessName}\` again.`);
  return connection;
}
