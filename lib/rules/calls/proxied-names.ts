const PROXIED_NAME = /^mcp__(.+?)__(.+)$/;

/** Harnesses replace the characters that their models' function names cannot have, and some count the hyphen among them. */
const spellingsOf = (name: string) => [name, name.replace(/[^\w-]/g, "_"), name.replace(/\W/g, "_")];

/** What a harness's hook may call the tool that the MCP proxy calls `mcp__server__tool`. */
export function namesAtHooks(proxiedName: string): string[] {
  const [, server, tool] = PROXIED_NAME.exec(proxiedName) ?? [];
  if (!server || !tool) return [];
  const names = [proxiedName, `mcp_${server}_${tool}`, `${server}-${tool}`].flatMap(spellingsOf);
  // A name without a hyphen or a prefix could be one of the harness's own tools.
  return [...new Set([...names.filter((name) => /^mcp_|-/.test(name)), `MCP:${tool}`])];
}
