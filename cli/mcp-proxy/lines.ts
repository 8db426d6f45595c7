import type { Readable } from "node:stream";
import { MAX_MESSAGE_BYTES } from "./messages";

const NEW_LINE = 0x0a;

type Reader = { onLine(line: string): void; onTooLong(): void };

/** Unlike `node:readline`, this ends a line only at a line feed, and keeps no more of one than the limit. */
export function readLines(stream: Readable, { onLine, onTooLong }: Reader, maxBytes = MAX_MESSAGE_BYTES): void {
  let pieces: Buffer[] = [];
  let length = 0;

  function add(piece: Buffer): void {
    if (length > maxBytes) return;
    length += piece.length;
    pieces.push(piece);
    if (length <= maxBytes) return;
    pieces = [];
    onTooLong();
  }

  function endLine(): void {
    const line = Buffer.concat(pieces).toString().trim();
    [pieces, length] = [[], 0];
    if (line) onLine(line);
  }

  stream.on("end", endLine).on("data", (chunk: Buffer) => {
    let start = 0;
    for (let end = chunk.indexOf(NEW_LINE); end !== -1; end = chunk.indexOf(NEW_LINE, start)) {
      add(chunk.subarray(start, end));
      endLine();
      start = end + 1;
    }
    add(chunk.subarray(start));
  });
}
