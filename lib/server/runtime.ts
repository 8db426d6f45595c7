// Only entry points import this file: the server's start, pages and server actions. Operations take a `ctx`.
import type { Services } from "./base/ctx";

// On globalThis, because Next evaluates this module several times.
const holder = globalThis as { holdpointRuntime?: Services };

export function setRuntime(value: Services): void {
  holder.holdpointRuntime = value;
}

export function runtime(): Services {
  if (!holder.holdpointRuntime) throw new Error("Start Holdpoint with `holdpoint serve`, not with `next`.");
  return holder.holdpointRuntime;
}
