import type { Services } from "@/lib/server/base/ctx";

/** The public address, or whatever address the browser used to reach this server. */
export function isOwnOrigin({ publicUrl }: Services, origin: string, host: string | undefined): boolean {
  return origin === publicUrl || (URL.canParse(origin) && new URL(origin).host === host);
}
