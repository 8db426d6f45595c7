// Joins the hook's handlers to what they do while the server is away, which is loaded only then.
import { type Answer, type EventKind, PASS } from "@/cli/hook/events";
import type { Handler } from "@/cli/hook/session";
import { hasCode, messageOf } from "@/sdk/errors";
import type { HookTransport } from "./transport";

const whileAway = () => import("./while-away");
const spool = () => import("./spool");

const ifAway = (instead: () => Promise<Answer>) => (error: unknown) => {
  if (!hasCode(error, "away")) throw error;
  return instead().catch((why) => Promise.reject(new Error(`${error.message} ${messageOf(why)}`)));
};

export const orPassIfRoutine =
  (handler: Handler<"call">): Handler<"call"> =>
  (session, event) =>
    handler(session, event).catch(
      ifAway(async () => (await whileAway()).passIfRoutine(session, session.offline, event)),
    );

export const orSpoolResult =
  (handler: Handler<"result">): Handler<"result"> =>
  (session, event) => {
    const { offline, run } = session;
    async function later() {
      (await spool()).spoolResult(session, offline, event);
      return PASS;
    }
    // A result must not overtake its call.
    if (offline.existed && offline.hasSpooled(run.id, event.callId)) return later();
    return handler(session, event).catch(ifAway(later));
  };

export const orAnnounce =
  <Kind extends "sessionStart" | "prompt">(handler: Handler<Kind>): Handler<Kind> =>
  (session, event) =>
    handler(session, event).catch(ifAway(async () => (await whileAway()).announce(session, session.offline)));

/** A turn's report should have all of its calls, so its end may take longer than a tool call. */
const reportingMs = (kind: EventKind) => (kind === "turnEnd" || kind === "prompt" ? 3_000 : 400);

/** Reports what waits in the spool. The event goes on whatever becomes of that. */
export async function catchUp(transport: HookTransport, kind: EventKind): Promise<void> {
  const { folder } = transport;
  if (!folder.existed) return;
  try {
    if (kind === "sessionStart") (await import("./kept-policy")).sweepNotes(folder);
    if (folder.spooled().length > 0) await (await spool()).reportSpool(transport, reportingMs(kind));
  } catch {
    // The next event tries again.
  }
}
