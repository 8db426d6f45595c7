import { setTimeout as sleep } from "node:timers/promises";
import {
  DEVICE_GRANT,
  type DeviceCodes,
  type DeviceError,
  type DeviceKey,
  SLOW_DOWN_SECONDS,
} from "@/lib/contract/device-login";

const TIMEOUT_MS = 10_000;

type Reply<Body> = { status: number; body: Partial<Body & { detail: string }> };

/** Nothing, if the server gave no answer. */
async function postForm<Body>(url: string, form: Record<string, string>): Promise<Reply<Body> | undefined> {
  const response = await fetch(url, {
    method: "POST",
    body: new URLSearchParams({ client_id: "holdpoint", ...form }),
    redirect: "manual",
    signal: AbortSignal.timeout(TIMEOUT_MS),
  }).catch(() => undefined);
  return response && { status: response.status, body: (await response.json().catch(() => undefined)) ?? {} };
}

export async function askForCodes(url: string, machine: string): Promise<DeviceCodes> {
  const reply = await postForm<DeviceCodes>(`${url}/api/v1/device/code`, { machine });
  if (!reply) throw new Error(`Holdpoint at ${url} gave no answer. Give its address: holdpoint login URL`);
  const { status, body } = reply;
  if (body.device_code && body.interval && body.expires_in) return body as DeviceCodes;
  if (status !== 404 && body.detail) throw new Error(body.detail);
  throw new Error(`${url} answered HTTP ${status}. It is not Holdpoint's address, or that version has no login.`);
}

export async function waitForKey(url: string, codes: DeviceCodes): Promise<DeviceKey> {
  const giveUpAt = Date.now() + codes.expires_in * 1_000;
  const form = { grant_type: DEVICE_GRANT, device_code: codes.device_code };
  let { interval } = codes;
  while (Date.now() < giveUpAt) {
    await sleep(interval * 1_000);
    const reply = await postForm<DeviceKey & DeviceError>(`${url}/api/v1/device/token`, form);
    const { access_token, error, error_description = error } = reply?.body ?? {};
    if (access_token) return reply?.body as DeviceKey;
    // A server that is away or busy gives no OAuth error, and is also asked less often.
    if (!error || error === "slow_down") interval += SLOW_DOWN_SECONDS;
    else if (error !== "authorization_pending") throw new Error(`${error_description} Run \`holdpoint login\` again.`);
  }
  throw new Error("The code expired before the login was finished. Run `holdpoint login` again.");
}
