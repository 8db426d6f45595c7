import type { Logger } from "pino";
import type { Db } from "@/db/database";
import type { ReviewKind } from "@/lib/contract/reviews";
import type { ServerSettings } from "@/lib/install/settings";
import type { ModelServer } from "@/lib/services/model";
import type { SlackApp } from "@/lib/services/slack/app";
import type { GitHubApi } from "@/lib/tickets/github-api";
import type { Actor } from "./actor";
import type { Bus } from "./bus";
import type { Callers } from "./callers";
import type { Presence } from "./presence";
import type { ReviewHooks } from "./review-hooks";
import type { Waiters } from "./waiters";

/** What operations depend on. `startRuntime` makes it, and entry points hand it down. */
export type Services = {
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
  /** Set if the install has a Slack app. */
  slack?: SlackApp;
  db: Db;
  bus: Bus;
  waiters: Waiters;
  presence: Presence;
  callers: Callers;
  reviewHooks: Record<ReviewKind, ReviewHooks>;
  log: Logger;
  /** `version` is the latest count of changes to access that this process knows to have been committed. */
  access: { version: number };
  /** How many backups this process is making. */
  backups: { underWay: number };
  /** Aborted when the server begins to shut down. */
  closing: AbortSignal;
};

/** The first argument of an operation: the services, and whoever asks for it. */
export type Ctx<Who = Actor> = Services & {
  actor: Who;
  /** The request carries so much that others' writes should not wait for it to be stored. */
  isBulky?: boolean;
};

/** What a pure plan may know of the server and its caller. It has no way to reach the database. */
export type PlanCtx = Pick<Ctx, "actor" | "publicUrl" | "dataFolder" | "model">;
