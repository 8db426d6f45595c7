const KEEP_WORKING = "Your work was not accepted. Keep working, and do this: ";

/** What a hook tells an agent whose turn a supervisor has sent back. */
export const correctionOf = (message: string): string => KEEP_WORKING + message;

/** Some harnesses pass a correction on as if it were a new prompt. Messages for the agent may stand before it. */
export const isCorrection = (prompt: string): boolean => `\n${prompt}`.includes(`\n${KEEP_WORKING}`);
