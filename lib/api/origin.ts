import { runtime } from "@/lib/server/runtime";

/** The public address, or whatever address the browser used to reach this server. */
export function isOwnOrigin(origin: string, host: string | undefined): boolean {
  return origin === runtime().publicUrl || (URL.canParse(origin) && new URL(origin).host === host);
}
