export const MAX_BODY_BYTES = 8 * 1024 * 1024;
export const MAX_JSON_DEPTH = 128;
export const MAX_JSON_VALUES = 250_000;
export const MAX_ID_LENGTH = 256;
export const MAX_NOTE_LENGTH = 20_000;
export const MAX_WAIT_SECONDS = 55;
export const DEFAULT_TIMEOUT_SECONDS = 3_600;
export const MAX_TIMEOUT_SECONDS = 604_800;
export const DEFAULT_PAGE_SIZE = 100;
export const MAX_PAGE_SIZE = 500;
export const MAX_SENT_FILES = 2_000;

/** Of a checkout. Further worktrees, and those with longer paths, lie outside the workspace. */
export const MAX_WORKTREES = 100;
export const MAX_FOLDER_LENGTH = 1_024;

/** Of a proposal. A call that would make more of them is held. */
export const MAX_ABSENT_FILES = 100;

/** Of a supervisor's message to a running agent. */
export const MAX_MESSAGE_LENGTH = 2_000;
