// What a coding agent keeps in its harness's own folder. Its scratch files lie in a temporary folder.

const NOTES =
  /\/\.(claude\/(plans|todos|agent-memory(-local)?|projects\/[^/]+\/memory)|codex\/memories|cursor\/plans|gemini\/tmp\/[^/]+\/([^/]+\/)?plans|copilot\/session-state\/[^/]+\/(plan\.md|files))(\/[^/.][^/]*)*$/i;

/** Its plans and memory, and their folders. */
export const isAgentNote = (path: string) => NOTES.test(path);
