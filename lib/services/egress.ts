import { lookup } from "node:dns/promises";
import { request as plainRequest } from "node:http";
import { request as secureRequest } from "node:https";
import ipaddr from "ipaddr.js";
import type { JsonObject } from "@/lib/text/json";
import type { SlackApp } from "./slack/app";

type Advice = {
  /** Set if another try may work. */
  retryAfterMs?: number;
  /** The destination has said not to come back. */
  gone?: boolean;
  /** The HTTP status with which it was refused. */
  status?: number;
  /** Set if the message reached some of its recipients. The next try is given it. */
  receipt?: JsonObject;
};

/** Its message is stored and shown, and erasing does not reach it, so it must hold none of an agent's text. */
export class DeliveryError extends Error {
  override readonly name = "DeliveryError";

  constructor(
    message: string,
    readonly advice: Advice = {},
  ) {
    super(message);
  }
}

export const tryAgain = (message: string, retryAfterMs = 0) => new DeliveryError(message, { retryAfterMs });

export type Egress = { allowPrivate: boolean; slackApiUrl: string; slackApp?: SlackApp; signal: AbortSignal };

const GLOBAL_IPV6 = ipaddr.parseCIDR("2000::/3");

export function isPublicAddress(address: string): boolean {
  if (!ipaddr.isValid(address)) return false;
  const parsed = ipaddr.process(address);
  return parsed.range() === "unicast" && (parsed.kind() === "ipv4" || parsed.match(GLOBAL_IPV6));
}

/** The addresses to connect to. The caller must use these and not the name, which could resolve differently a second time. */
export async function checkedAddresses(hostname: string, { allowPrivate }: Pick<Egress, "allowPrivate">) {
  const addresses = await lookup(hostname.replace(/^\[|\]$/g, ""), { all: true }).catch(() =>
    Promise.reject(tryAgain(`${hostname} cannot be found.`)),
  );
  if (!allowPrivate && !addresses.every(({ address }) => isPublicAddress(address))) {
    throw new DeliveryError(
      `${hostname} is a private or local address. HOLDPOINT_ALLOW_PRIVATE_DESTINATIONS=true allows those.`,
    );
  }
  return addresses;
}

function retryAfterMs(header: string | undefined): number {
  return (/^\d+$/.test(header ?? "") ? Number(header) * 1_000 : Date.parse(header ?? "") - Date.now()) || 0;
}

/**
 * A reply that is a bare error code, and nothing of any other. Its text could be a page of another server, or
 * quote the message, and with it an agent's words.
 */
export function errorCodeIn(reply: string, sent: string): string | undefined {
  return /^[a-z_]{1,40}$/.test(reply) && !sent.toLowerCase().includes(reply) ? reply : undefined;
}

const MAX_REPLY_BYTES = 64 * 1024;

export const postJson = (address: string, body: string, headers: Record<string, string>, egress: Egress) =>
  post(address, body, { "Content-Type": "application/json; charset=utf-8", ...headers }, egress);

/** Posts a body and returns the reply's text. Only a 2xx succeeds, and no redirect is followed. */
export async function post(
  address: string,
  body: string | Buffer,
  headers: Record<string, string>,
  egress: Egress,
): Promise<string> {
  const url = new URL(address);
  const addresses = await checkedAddresses(url.hostname, egress);
  const reply = await new Promise<{ status: number; retryAfter?: string; text: string }>((resolve, reject) => {
    const fail = (error: NodeJS.ErrnoException) =>
      reject(
        tryAgain(
          egress.signal.aborted
            ? `${url.host} did not answer in time.`
            : `${url.host} cannot be reached (${error.code}).`,
        ),
      );
    const request = (url.protocol === "https:" ? secureRequest : plainRequest)(url, {
      method: "POST",
      agent: false,
      signal: egress.signal,
      headers: { "User-Agent": "Holdpoint", ...headers },
      lookup: (_name, { all }, done) =>
        all ? done(null, addresses) : done(null, addresses[0]?.address ?? "", addresses[0]?.family),
    });
    request.on("error", fail).end(body);
    request.on("response", (response) => {
      let text = "";
      const finish = () =>
        resolve({ status: response.statusCode ?? 0, retryAfter: response.headers["retry-after"], text });
      response.setEncoding("utf8").on("error", fail).on("end", finish);
      response.on("data", (chunk: string) => {
        text += chunk;
        if (text.length <= MAX_REPLY_BYTES) return;
        finish();
        request.destroy();
      });
    });
  });
  const { status, text } = reply;
  if (status >= 200 && status < 300) return text;
  const code = errorCodeIn(text, String(body));
  const said = `${url.host} answered HTTP ${status}${code ? ` (${code})` : ""}${status < 400 ? ", a redirect, which is not followed" : ""}.`;
  throw status >= 500 || status === 429 || status === 408
    ? tryAgain(said, retryAfterMs(reply.retryAfter))
    : new DeliveryError(said, { gone: status === 410, status });
}
