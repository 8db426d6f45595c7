/** FNV-1a, since loading node:crypto would slow every call. It only has to tell the names of a few files apart. */
export function shortHash(text: string): string {
  let sum = 0x811c9dc5;
  for (let index = 0; index < text.length; index++) sum = Math.imul(sum ^ text.charCodeAt(index), 0x01000193);
  return (sum >>> 0).toString(36);
}
