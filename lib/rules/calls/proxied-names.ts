const PROXIED_NAME = /^mcp__(.+?)__(.+)$/;

/** How Claude Code and Codex, Gemini CLI, and Copilot CLI join a server's name and its tool's. */
const FORMS = [
  { prefix: "mcp__", between: "__" },
  { prefix: "mcp_", between: "_" },
  { prefix: "", between: "-" },
];

/** Harnesses replace the characters that their models' function names cannot have, and some count the hyphen among them. */
const spellingsOf = (name: string) => [name, name.replace(/[^\w-]/g, "_"), name.replace(/\W/g, "_")];

/**
 * Whether a hook's name can stand for the tool that the MCP proxy calls `mcp__server__tool`.
 * A proxy that has guessed its server's name cannot know what the harness calls that server.
 */
export function namesSameTool(atHook: string, atProxy: string, isServerGuessed: boolean): boolean {
  const [, server, tool] = PROXIED_NAME.exec(atProxy) ?? [];
  if (!server || !tool) return false;
  // Cursor leaves the server out.
  if (atHook === `MCP:${tool}`) return true;
  return FORMS.some(({ prefix, between }) =>
    spellingsOf(tool).some((spelt) => {
      if (!atHook.startsWith(prefix) || !atHook.endsWith(between + spelt)) return false;
      const serverAtHook = atHook.slice(prefix.length, -(between + spelt).length);
      return isServerGuessed || spellingsOf(server).includes(serverAtHook);
    }),
  );
}
