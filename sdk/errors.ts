import type { Review } from "./types.ts";

/**
 * `code` is the server's, or one of the SDK's own: `unreachable`, `unreadable_reply`, `not_configured`,
 * `attempts_exhausted`, `output_not_kept`, `unreported`, `refused`, `stopped`.
 */
export class HoldpointError extends Error {
  override name = "HoldpointError";

  constructor(
    readonly code: string,
    message: string,
    readonly details: { status?: number; review?: Review; cause?: unknown; result?: unknown } = {},
  ) {
    super(message, details.cause === undefined ? undefined : { cause: details.cause });
  }
}

/** The agent must not go on: a person stopped it, nobody answered in time, or its run has ended. */
export class StoppedError extends HoldpointError {
  override name = "StoppedError";

  constructor(review: Review | null, message = "The run was stopped. Do no more work.") {
    super("stopped", (review?.outcome === "proceed" ? null : review?.message) ?? message, {
      review: review ?? undefined,
    });
  }
}

/** This call must not run, but the agent may go on. Give the model `message`. */
export class RefusedError extends HoldpointError {
  override name = "RefusedError";

  constructor(
    readonly reason: string,
    message: string,
    review?: Review,
  ) {
    super("refused", message, { review });
  }
}

/** Not by `instanceof`, which fails where a program holds two copies of the SDK. */
export function hasCode(error: unknown, code: string): error is HoldpointError {
  return error instanceof Error && "details" in error && "code" in error && error.code === code;
}

/** For a model. A person's note alone could read as the tool's own output. */
export function describeRefusal({ code, message, details }: HoldpointError): string {
  // When a yes was taken back, the message is the server's reason, and the note belongs to that yes.
  return code === "refused" && details.review?.decision?.note === message
    ? `A supervisor refused this call, and it did not run. Their note: ${message}`
    : message;
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));
