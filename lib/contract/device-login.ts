// `holdpoint login` follows the device flow of RFC 8628, whose names these are.

import { z } from "zod";

export const DEVICE_GRANT = "urn:ietf:params:oauth:grant-type:device_code";

/** What a client adds to its interval each time that it is told to slow down. */
export const SLOW_DOWN_SECONDS = 5;

export type DeviceCodes = {
  device_code: string;
  user_code: string;
  verification_uri: string;
  verification_uri_complete: string;
  expires_in: number;
  interval: number;
};

export type DeviceKey = { access_token: string; token_type: "Bearer"; key_id: string; project: string; owner: string };

export type DeviceError = {
  error:
    | "authorization_pending"
    | "slow_down"
    | "access_denied"
    | "expired_token"
    | "invalid_grant"
    | "invalid_request"
    | "unsupported_grant_type";
  error_description: string;
};

export const TypedCode = z.string().max(100);

/** What a person is shown before they confirm. */
export type WaitingLogin = { code: string; machine: string; address: string };
