// What a coding agent keeps in its harness's own folder. Its scratch files lie in a temporary folder.

const NOTES =
  /\/\.(claude\/(plans|todos|agent-memory(-local)?|projects\/[^/]+\/memory)|codex\/memories|cursor\/plans|gemini\/tmp\/[^/]+\/([^/]+\/)?plans)(\/[^/.][^/]*)*$/i;

/** Its plans and memory, and their folders. */
export const isAgentNote = (path: string) => NOTES.test(path);

/** Programs that the harness runs by itself, and about which nobody is asked. */
export const isHarnessHook = (path: string) => /\/\.(claude|codex|gemini|cursor)\/hooks\/./i.test(path);
