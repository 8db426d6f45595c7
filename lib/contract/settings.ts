import { z } from "zod";

const HttpUrl = z.url({ protocol: /^https?$/, error: "must be an http or https address" });
const Secret = z.string().min(32, "must be 32 characters or more");

/** Every environment variable that the server reads. */
export const ServerSettings = z.object({
  DATABASE_URL: z
    .string()
    .regex(/^postgres(ql)?:\/\//, "must start with postgres://")
    .optional(),
  HOLDPOINT_DATA_DIR: z.string().optional(),
  HOLDPOINT_URL: HttpUrl.refine((url) => !URL.canParse(url) || new URL(url).pathname === "/", "must have no path")
    .transform((url) => new URL(url).origin)
    .optional(),
  HOLDPOINT_SECRET: Secret.optional(),
  HOLDPOINT_INIT_ADMIN_TOKEN: Secret.optional(),
  HOLDPOINT_INIT_AGENT_KEY: Secret.optional(),
  HOLDPOINT_MODEL_URL: HttpUrl.optional(),
  HOLDPOINT_MODEL_KEY: z.string().optional(),
  HOLDPOINT_MODEL: z.string().optional(),
  HOLDPOINT_MODEL_TIMEOUT: z.coerce
    .number("must be a number")
    .min(1, "must be 1 or more")
    .max(600, "must be at most 600")
    .default(30),
  HOLDPOINT_RATE_LIMIT: z.coerce
    .number("must be a number")
    .int("must be a whole number")
    .min(0, "cannot be negative")
    .default(1_000),
  HOLDPOINT_LOG_LEVEL: z
    .enum(["debug", "info", "warn", "error", "silent"], "must be debug, info, warn, error or silent")
    .default("info"),
});
export type ServerSettings = z.output<typeof ServerSettings>;

export function readSettings(env: Record<string, string | undefined>): ServerSettings {
  const result = ServerSettings.safeParse(Object.fromEntries(Object.entries(env).filter(([, value]) => value)));
  if (!result.success) {
    throw new Error(result.error.issues.map((issue) => `${issue.path.join(".")} ${issue.message}.`).join("\n"));
  }
  const settings = result.data;
  if (settings.HOLDPOINT_INIT_AGENT_KEY && settings.HOLDPOINT_INIT_AGENT_KEY === settings.HOLDPOINT_INIT_ADMIN_TOKEN) {
    throw new Error("HOLDPOINT_INIT_AGENT_KEY must differ from HOLDPOINT_INIT_ADMIN_TOKEN, or agents could decide.");
  }
  if (Boolean(settings.HOLDPOINT_MODEL_URL) !== Boolean(settings.HOLDPOINT_MODEL)) {
    throw new Error("HOLDPOINT_MODEL_URL and HOLDPOINT_MODEL must be set together.");
  }
  return settings;
}
