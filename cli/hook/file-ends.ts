import { closeSync, fstatSync, openSync, readSync } from "node:fs";

/** Up to `bytes` from one end of a file, and whether that is all of it. */
export function readEnd(path: string, end: "start" | "end", bytes: number): { text: string; isWhole: boolean } {
  const file = openSync(path, "r");
  try {
    const { size } = fstatSync(file);
    const part = Buffer.allocUnsafe(Math.min(size, bytes));
    const length = readSync(file, part, 0, part.length, end === "start" ? 0 : size - part.length);
    return { text: part.toString("utf8", 0, length), isWhole: part.length === size };
  } finally {
    closeSync(file);
  }
}

/** The whole lines among a file's last bytes. Transcripts grow to hundreds of megabytes, and the turn is at the end. */
export function readTail(path: string, bytes = 16 * 1024 * 1024): { text: string; isWhole: boolean } {
  const { text, isWhole } = readEnd(path, "end", bytes);
  return { text: isWhole ? text.trimStart() : text.slice(text.indexOf("\n") + 1), isWhole };
}
