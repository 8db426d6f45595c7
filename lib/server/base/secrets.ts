import { createCipheriv, createDecipheriv, hkdfSync, randomBytes } from "node:crypto";
import type { Services } from "./ctx";

const key = (ctx: Services) => Buffer.from(hkdfSync("sha256", ctx.secret, "", "holdpoint secrets", 32));

/** `owner` is bound in, so that one row's secret cannot be moved to another. */
export function encrypt(ctx: Services, value: unknown, owner: string): string {
  const nonce = randomBytes(12);
  const cipher = createCipheriv("aes-256-gcm", key(ctx), nonce).setAAD(Buffer.from(owner));
  const body = Buffer.concat([cipher.update(JSON.stringify(value)), cipher.final()]);
  return Buffer.concat([nonce, cipher.getAuthTag(), body]).toString("base64");
}

/** Returns nothing if the value was encrypted under another secret. */
export function decrypt<Value>(ctx: Services, text: string, owner: string): Value | undefined {
  try {
    const bytes = Buffer.from(text, "base64");
    const decipher = createDecipheriv("aes-256-gcm", key(ctx), bytes.subarray(0, 12))
      .setAAD(Buffer.from(owner))
      .setAuthTag(bytes.subarray(12, 28));
    return JSON.parse(Buffer.concat([decipher.update(bytes.subarray(28)), decipher.final()]).toString());
  } catch {
    return undefined;
  }
}
