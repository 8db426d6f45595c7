import type { IncomingMessage } from "node:http";
import { text } from "node:stream/consumers";
import type { HttpBindings } from "@hono/node-server";
import { Hono } from "hono";
import { DEVICE_GRANT, type DeviceError } from "@/lib/contract/device-login";
import { Problem } from "@/lib/contract/problem";
import type { Services } from "@/lib/server/base/ctx";
import { waitOutBackup } from "@/lib/server/database/backup";
import { collectKey } from "@/lib/server/device-login/collect-key";
import { startLogin } from "@/lib/server/device-login/start-login";
import { createRateLimiter } from "./rate-limit";
import { expectedBytes } from "./read-body";
import { jsonReply } from "./replies";

const MAX_FORM_BYTES = 2_048;
const REQUESTS_PER_SECOND = 50;

/**
 * The two endpoints of RFC 8628. They are not in the table of routes, because they have no caller yet, take forms, and
 * answer with OAuth's errors.
 */
export function deviceLoginApi(services: Services): Hono<{ Bindings: HttpBindings }> {
  const takeRequest = createRateLimiter(REQUESTS_PER_SECOND, undefined, "Machines that are logging in");

  async function readForm(request: IncomingMessage, endpoint: string): Promise<URLSearchParams> {
    takeRequest(endpoint);
    if (expectedBytes(request) > MAX_FORM_BYTES)
      throw new Problem("too_big", `This form is at most ${MAX_FORM_BYTES} bytes, and must state its length.`);
    const form = await text(request).catch(() => "");
    await waitOutBackup(services);
    return new URLSearchParams(form);
  }

  return new Hono<{ Bindings: HttpBindings }>()
    .post("/code", async ({ env: { incoming, outgoing } }) => {
      const address = incoming.socket.remoteAddress?.replace(/^::ffff:/, "") ?? "unknown";
      const machine = (await readForm(incoming, "code")).get("machine") ?? "";
      return jsonReply(outgoing, await startLogin(services, { machine, address }));
    })
    .post("/token", async ({ env: { incoming, outgoing } }) => {
      const form = await readForm(incoming, "token");
      const reply = flawOf(form) ?? (await collectKey(services, form.get("device_code") ?? ""));
      return jsonReply(outgoing, reply, "error" in reply ? 400 : 200);
    });
}

function flawOf(form: URLSearchParams): DeviceError | undefined {
  if (!form.get("grant_type") || !form.get("device_code"))
    return { error: "invalid_request", error_description: "Send grant_type and device_code as a form." };
  if (form.get("grant_type") !== DEVICE_GRANT)
    return { error: "unsupported_grant_type", error_description: `The only grant_type is ${DEVICE_GRANT}.` };
  return undefined;
}
