export type Test = (text: string) => boolean;

/** A test for a pattern in which `*` stands for any text. Not a regular expression, so that no pattern can be slow. */
export function wildcard(pattern: string): Test {
  const [first = "", ...pieces] = pattern.split("*");
  const last = pieces.pop();
  if (last === undefined) return (text) => text === first;
  return (text) => {
    if (!text.startsWith(first) || !text.endsWith(last)) return false;
    let at = first.length;
    for (const piece of pieces) {
      const found = text.indexOf(piece, at);
      if (found === -1) return false;
      at = found + piece.length;
    }
    return text.length - last.length >= at;
  };
}
