import type { Services } from "@/lib/server/base/ctx";
import { followChanges } from "@/lib/server/live/follow-changes";
import type { Caller } from "@/lib/server/reviews/wait-for-review";

const encoder = new TextEncoder();
const MAX_UNREAD_UPDATES = 100;

export function liveStream(ctx: Services, { reauthenticate, onHangUp }: Caller): Response {
  const stop = new AbortController();
  onHangUp(() => stop.abort());
  let cancelled = false;
  const body = new ReadableStream({
    start(controller) {
      const send = (update: unknown) => {
        // A reader that has stalled is dropped rather than buffered for; it catches up when it reconnects.
        if ((controller.desiredSize ?? 0) < -MAX_UNREAD_UPDATES) stop.abort();
        if (!stop.signal.aborted)
          controller.enqueue(encoder.encode(`retry: 1000\ndata: ${JSON.stringify(update)}\n\n`));
      };
      const end = () => {
        stop.abort();
        if (!cancelled) controller.close();
      };
      followChanges(ctx, reauthenticate, send, stop.signal).then(end, end);
    },
    cancel() {
      cancelled = true;
      stop.abort();
    },
  });
  // The last two ask proxies not to compress or buffer. Where one does anyway, the browser notices and polls.
  const headers = {
    "Content-Type": "text/event-stream",
    "Cache-Control": "no-store, no-transform",
    "X-Accel-Buffering": "no",
  };
  return new Response(body, { headers });
}
