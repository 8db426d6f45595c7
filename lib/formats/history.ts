import type { ImportedAttempt, ImportedCall, ImportInput, ImportSource } from "@/lib/contract/imports";
import type { RunDetails } from "@/lib/contract/runs";

/** What one file says of one run. */
export type History = {
  source: ImportSource;
  runId: string | undefined;
  details: RunDetails;
  attempts: ImportedAttempt[];
  calls: ImportedCall[];
  failures?: ImportInput["failures"];
  warnings: string[];
};

/** The file began as a format does, and turned out to be something else. */
export class WrongFormatError extends Error {}
