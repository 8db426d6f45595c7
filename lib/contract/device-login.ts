// `holdpoint login` follows the device flow of RFC 8628, whose names these are.

import { z } from "zod";

export const DEVICE_GRANT = "urn:ietf:params:oauth:grant-type:device_code";

/** What a client adds to its interval each time that it is told to slow down. */
export const SLOW_DOWN_SECONDS = 5;

export const DeviceCodes = z.object({
  device_code: z.string(),
  user_code: z.string(),
  verification_uri: z.string(),
  verification_uri_complete: z.string(),
  expires_in: z.int(),
  interval: z.int(),
});
export type DeviceCodes = z.infer<typeof DeviceCodes>;

export const DeviceKey = z.object({
  access_token: z.string().describe("An agent key that the person who confirmed owns"),
  token_type: z.literal("Bearer"),
  key_id: z.string(),
  project: z.string(),
  owner: z.string(),
});
export type DeviceKey = z.infer<typeof DeviceKey>;

export const DeviceError = z.object({
  error: z.enum([
    "authorization_pending",
    "slow_down",
    "access_denied",
    "expired_token",
    "invalid_grant",
    "invalid_request",
    "unsupported_grant_type",
  ]),
  error_description: z.string(),
});
export type DeviceError = z.infer<typeof DeviceError>;

export const TypedCode = z.string().max(100);

/** What a person is shown before they confirm. */
export type WaitingLogin = { code: string; machine: string; address: string };
