import { hostname } from "node:os";

/** The version in package.json, which the SDK's build cannot reach. A test keeps the two alike. */
export const VERSION = "0.2.0";

/** The value of the `Holdpoint-Client` header, from which the Agents page knows what calls from where. */
export function nameClient(harness: string, machine = hostname()): string {
  return new URLSearchParams({ harness, version: VERSION, machine }).toString();
}
