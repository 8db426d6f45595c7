/** "WebSearch", "web_search" and "web-search" are one tool. */
export function toolKey(name: string): string {
  return name.toLowerCase().replace(/[\s_.-]/g, "");
}
