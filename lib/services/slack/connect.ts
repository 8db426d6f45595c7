import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { SocketModeClient } from "@slack/socket-mode";
import {
  type Logger,
  LogLevel,
  WebAPIHTTPError,
  WebAPIPlatformError,
  WebAPIRateLimitedError,
  WebClient,
} from "@slack/web-api";
import type { SlackConnection } from "@/lib/contract/slack";
import { type DeliveryError, tryAgain } from "../egress";
import type { SlackApp } from "./app";
import { refusedBySlack } from "./errors";

/** A click, a form or a command. Slack shows its sender an error unless `ack` is called within three seconds. */
export type Envelope = { type: string; body: unknown; ack(reply?: object): Promise<void> };

type Options = { apiUrl: string; botToken: string; appToken: string; closing: AbortSignal };

const CALL_TIMEOUT_MS = 15_000;
const HELLO_TIMEOUT_MS = 30_000;
const RECONNECT_SECONDS = [0.2, 1, 5, 15, 60];
/** A connection that ends sooner counts as a failure, so that a server which keeps hanging up is not hammered. */
const STEADY_MS = 10_000;

const ignore = () => {};
/** The libraries' own log would quote messages, and with them agents' text. */
const SILENT: Logger = {
  ...{ debug: ignore, info: ignore, warn: ignore, error: ignore, setLevel: ignore, setName: ignore },
  getLevel: () => LogLevel.ERROR,
};

function toDeliveryError(error: unknown, sent = ""): DeliveryError {
  if (error instanceof WebAPIPlatformError) return refusedBySlack(error.data.error, sent);
  if (error instanceof WebAPIRateLimitedError) return tryAgain("Slack asked to slow down.", error.retryAfter * 1_000);
  return tryAgain(
    error instanceof WebAPIHTTPError ? `Slack answered HTTP ${error.statusCode}.` : "Slack cannot be reached.",
  );
}

export function createSlackApp({ apiUrl, botToken, appToken, closing }: Options) {
  // The outbox does the retrying. By default the client would try for half an hour, with no timeout.
  const clientOptions = {
    slackApiUrl: apiUrl.replace(/\/?$/, "/"),
    timeout: CALL_TIMEOUT_MS,
    retryConfig: { retries: 0 },
    rejectRateLimitedCalls: true,
  };
  const web = new WebClient(botToken, { ...clientOptions, logger: SILENT });
  let connection: SlackConnection = { state: "connecting", workspace: null, error: null };
  let workspaceId: string | undefined;

  const app: SlackApp = {
    connection: () => connection,
    workspaceId: () => workspaceId,
    call: <Reply>(method: string, fields: Record<string, unknown>) =>
      web.apiCall(method, fields).then(
        (reply) => reply as Reply,
        (error) => Promise.reject(toDeliveryError(error, JSON.stringify(fields))),
      ),
  };

  /** Resolves when a connection that was made has ended. */
  async function connectOnce(onEnvelope: (envelope: Envelope) => void): Promise<void> {
    // The library's own reconnecting throws where nobody can catch it, for instance when the network is down.
    const socket = new SocketModeClient({ appToken, clientOptions, logger: SILENT, autoReconnectEnabled: false });
    socket.on("slack_event", onEnvelope);
    const over = new AbortController();
    const ended = new Promise((resolve) => {
      socket.once("disconnected", resolve);
      once(closing, "abort", { signal: over.signal }).then(resolve, ignore);
    });
    let token = "HOLDPOINT_SLACK_BOT_TOKEN";
    try {
      const { team, team_id } = await web.auth.test();
      if (closing.aborted) return;
      workspaceId = team_id;
      token = "HOLDPOINT_SLACK_APP_TOKEN";
      const tooSlow = sleep(HELLO_TIMEOUT_MS, undefined, { signal: over.signal }).then(() => Promise.reject());
      await Promise.race([socket.start(), tooSlow, ended.then(() => Promise.reject())]);
      connection = { state: "connected", workspace: team ?? null, error: null };
      await ended;
      connection = { ...connection, state: "connecting" };
    } catch (error) {
      const advice = error instanceof WebAPIPlatformError ? ` Check ${token}.` : "";
      connection = { ...connection, state: "failed", error: toDeliveryError(error).message + advice };
    } finally {
      over.abort();
      void socket.disconnect();
    }
  }

  /** Keeps a Socket Mode connection open until the server closes. */
  async function listen(onEnvelope: (envelope: Envelope) => void, onFailure: (error: string) => void): Promise<void> {
    for (let failures = 0; !closing.aborted; failures++) {
      const [began, before] = [Date.now(), connection.error];
      await connectOnce(onEnvelope);
      if (connection.error && connection.error !== before && !closing.aborted) onFailure(connection.error);
      if (!connection.error && Date.now() - began > STEADY_MS) failures = 0;
      const seconds = RECONNECT_SECONDS[Math.min(failures, RECONNECT_SECONDS.length - 1)] ?? 0;
      await sleep(seconds * 1_000, undefined, { signal: closing }).catch(ignore);
    }
  }

  return { app, listen };
}
