import { createHash } from "node:crypto";
import { writing } from "./json";
import type { Steps } from "./steps";

/** A SHA-256 that is equal for equal content, in whatever order its keys came. */
export function* digesting(content: unknown): Steps<string> {
  const hash = createHash("sha256");
  yield* writing(content, { sortKeys: true }, (piece) => hash.update(piece));
  return hash.digest("hex");
}
