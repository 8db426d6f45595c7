import { createHmac, timingSafeEqual } from "node:crypto";

const PREFIX = "hp_local_";
const LIFETIME_MS = 60_000;

const sign = (secret: string, expires: number) =>
  `${PREFIX}${expires}.${createHmac("sha256", secret).update(`local-proof:${expires}`).digest("base64url")}`;

/** A bearer value that proves for a minute that its sender can read the server's secret, without sending the secret. */
export function makeLocalProof(secret: string, now = Date.now()): string {
  return sign(secret, now + LIFETIME_MS);
}

export function isLocalProof(bearer: string, secret: string, now = Date.now()): boolean {
  if (!bearer.startsWith(PREFIX)) return false;
  const expires = Number.parseInt(bearer.slice(PREFIX.length), 10);
  const [given, expected] = [Buffer.from(bearer), Buffer.from(sign(secret, expires))];
  return expires > now && given.length === expected.length && timingSafeEqual(given, expected);
}
