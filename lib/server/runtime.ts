import type { Logger } from "pino";
import type { Db } from "@/db/database";
import type { ServerSettings } from "@/lib/install/settings";
import type { ModelServer } from "@/lib/services/model";
import type { GitHubApi } from "@/lib/tickets/github-api";
import type { Bus } from "./base/bus";
import type { Waiters } from "./base/waiters";

export type Runtime = {
  settings: ServerSettings;
  secret: string;
  /** The address that people use. */
  publicUrl: string;
  /** The address at which this process listens. */
  localUrl: string;
  dataFolder: string | undefined;
  model: ModelServer | undefined;
  migrationsFolder: string;
  github: GitHubApi | undefined;
  db: Db;
  bus: Bus;
  waiters: Waiters;
  log: Logger;
  /** See `knownAccessVersion`. */
  accessVersion?: number;
  /** Aborted when the server begins to shut down. */
  closing: AbortSignal;
};

// On globalThis, because Next evaluates this module several times.
const holder = globalThis as { holdpointRuntime?: Runtime };

export function setRuntime(value: Runtime): void {
  holder.holdpointRuntime = value;
}

export function runtime(): Runtime {
  if (!holder.holdpointRuntime) throw new Error("Start Holdpoint with `holdpoint serve`, not with `next`.");
  return holder.holdpointRuntime;
}
