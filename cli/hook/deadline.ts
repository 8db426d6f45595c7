import type { EventKind } from "./events";

/** Past the time for an answer, the hook gives up by itself. It is also all that an event gets that waits for nobody. */
export const GRACE_SECONDS = 15;

const WAITS_FOR_PEOPLE: EventKind[] = ["call", "questions", "permission", "turnEnd"];

/** How long the hook may take over an event. The harness must be set to wait longer. */
export const patienceFor = (kind: EventKind, waitSeconds: number): number =>
  GRACE_SECONDS + (WAITS_FOR_PEOPLE.includes(kind) ? waitSeconds : 0);
