import { HEARTBEAT_MS, type LiveUpdate } from "@/lib/contract/projects";

export type StreamMessage = { update: LiveUpdate } | { lost: true };

const NAME = "holdpoint-stream";
export const SILENCE_MS = HEARTBEAT_MS * 2.5;

/** Keeps one EventSource open, and replaces one that has failed for good or gone silent. */
function openStream(emit: (message: StreamMessage) => void, signal: AbortSignal): void {
  let source: EventSource | undefined;
  let timer: ReturnType<typeof setTimeout> | undefined;
  const reopenIn = (ms: number) => {
    clearTimeout(timer);
    timer = setTimeout(open, ms);
  };
  function open() {
    source?.close();
    source = new EventSource("/api/v1/stream");
    source.onmessage = (event) => {
      reopenIn(SILENCE_MS);
      emit({ update: JSON.parse(event.data) });
    };
    source.onerror = () => {
      source?.close();
      reopenIn(1_500);
      emit({ lost: true });
    };
    reopenIn(SILENCE_MS);
  }
  open();
  signal.addEventListener("abort", () => {
    clearTimeout(timer);
    source?.close();
    emit({ lost: true });
  });
}

/** Without Web Locks, which plain HTTP does not get, the tab that last had the focus holds the stream. */
function leadByFocus(channel: BroadcastChannel, lead: (signal: AbortSignal) => void, signal: AbortSignal): void {
  let term: AbortController | undefined;
  const resign = () => {
    term?.abort();
    term = undefined;
  };
  const takeOver = () => {
    if (term) return;
    channel.postMessage("resign");
    term = new AbortController();
    lead(term.signal);
  };
  channel.addEventListener("message", ({ data }) => data === "resign" && resign(), { signal });
  addEventListener("focus", takeOver, { signal });
  signal.addEventListener("abort", resign);
  takeOver();
}

/** A browser has six connections to a site over HTTP/1.1, so one tab holds the stream and relays it to the rest. */
export function joinStream(onMessage: (message: StreamMessage) => void, signal: AbortSignal): void {
  const channel = new BroadcastChannel(NAME);
  let leadingLive = false;
  const lead = (until: AbortSignal) =>
    openStream((message) => {
      leadingLive = "update" in message;
      onMessage(message);
      channel.postMessage(message);
    }, until);

  channel.onmessage = ({ data }) => {
    if (data === "hello" && leadingLive) channel.postMessage({ update: { projects: {} } });
    else if (typeof data === "object") onMessage(data);
  };
  channel.postMessage("hello");
  // The channel is closed last, because the stream sends one more message through it as it ends.
  signal.addEventListener("abort", () => setTimeout(() => channel.close()));

  const holdUntilAborted = () =>
    new Promise((release) => {
      if (signal.aborted) return release(undefined);
      lead(signal);
      signal.addEventListener("abort", release);
    });
  if (navigator.locks) navigator.locks.request(NAME, { signal }, holdUntilAborted).catch(() => {});
  else leadByFocus(channel, lead, signal);
}
