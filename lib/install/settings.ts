import { z } from "zod";

const HttpUrl = z.url({ protocol: /^https?$/, error: "must be an http or https address" });
const Secret = z.string().min(32, "must be 32 characters or more");

const PostgresUrl = z.string().regex(/^postgres(ql)?:\/\//, "must start with postgres://");

const Count = z.coerce.number("must be a number").int("must be a whole number").min(1, "must be 1 or more");

const List = z
  .string()
  .default("")
  .transform((text) =>
    text
      .split(",")
      .map((item) => item.trim())
      .filter(Boolean),
  );

const ASSOCIATIONS = [
  "OWNER",
  "MEMBER",
  "COLLABORATOR",
  "CONTRIBUTOR",
  "FIRST_TIME_CONTRIBUTOR",
  "FIRST_TIMER",
  "MANNEQUIN",
  "NONE",
];

/** Whose comments on GitHub count as handoffs. */
export const TrustedAssociations = List.transform((names) =>
  names.length > 0 ? names.map((name) => name.toUpperCase()) : ["OWNER", "COLLABORATOR"],
).refine((names) => names.every((name) => ASSOCIATIONS.includes(name)), `must list some of ${ASSOCIATIONS.join(", ")}`);

const HEADERS_FORM = 'must be a JSON object of headers, such as {"X-Team": "shop"}';

/** Extra headers for a model's server. */
export const ModelHeaders = z.string().transform((text, context) => {
  try {
    return Object.fromEntries(new Headers(z.record(z.string(), z.string()).parse(JSON.parse(text))));
  } catch {
    context.addIssue(HEADERS_FORM);
    return z.NEVER;
  }
});

/** Every environment variable that the server reads. */
export const ServerSettings = z.object({
  DATABASE_URL: PostgresUrl.optional(),
  DATABASE_LISTEN_URL: PostgresUrl.optional(),
  HOLDPOINT_DATA_DIR: z.string().optional(),
  HOLDPOINT_URL: HttpUrl.refine((url) => !URL.canParse(url) || new URL(url).pathname === "/", "must have no path")
    .transform((url) => new URL(url).origin)
    .optional(),
  HOLDPOINT_SECRET: Secret.optional(),
  HOLDPOINT_INIT_ADMIN_TOKEN: Secret.optional(),
  HOLDPOINT_INIT_AGENT_KEY: Secret.optional(),
  HOLDPOINT_OIDC_ISSUER: HttpUrl.optional(),
  HOLDPOINT_OIDC_CLIENT_ID: z.string().optional(),
  HOLDPOINT_OIDC_CLIENT_SECRET: z.string().optional(),
  HOLDPOINT_OIDC_SCOPES: z
    .string()
    .regex(/\bopenid\b/, "must include openid")
    .default("openid profile email"),
  HOLDPOINT_OIDC_GROUPS_CLAIM: z.string().default("groups"),
  HOLDPOINT_OIDC_ALLOWED_DOMAINS: List,
  HOLDPOINT_OIDC_ADMIN_GROUPS: List,
  HOLDPOINT_ALLOW_PRIVATE_DESTINATIONS: z.stringbool("must be true or false").default(false),
  HOLDPOINT_SLACK_API_URL: HttpUrl.default("https://slack.com/api"),
  HOLDPOINT_SLACK_BOT_TOKEN: z
    .string()
    .regex(/^xoxb-[\w.-]+$/, "must be a bot token, which starts with xoxb-")
    .optional(),
  HOLDPOINT_SLACK_APP_TOKEN: z
    .string()
    .regex(/^xapp-[\w.-]+$/, "must be an app-level token, which starts with xapp-")
    .optional(),
  HOLDPOINT_MODEL_URL: HttpUrl.optional(),
  HOLDPOINT_MODEL_KEY: z.string().optional(),
  HOLDPOINT_MODEL_HEADERS: ModelHeaders.optional(),
  HOLDPOINT_MODEL: z.string().optional(),
  HOLDPOINT_MODEL_TIMEOUT: z.coerce
    .number("must be a number")
    .min(1, "must be 1 or more")
    .max(600, "must be at most 600")
    .default(30),
  HOLDPOINT_MODEL_MAX_CHARACTERS: z.coerce
    .number("must be a number")
    .int("must be a whole number")
    .min(1_000, "must be 1000 or more")
    .max(500_000, "must be at most 500000")
    .default(24_000),
  HOLDPOINT_GITHUB_API_URL: HttpUrl.default("https://api.github.com"),
  HOLDPOINT_GITHUB_TOKEN: z
    .string()
    .regex(/^[!-~]+$/, "holds characters that no token has")
    .optional(),
  HOLDPOINT_GITHUB_REPOS: List.refine(
    (repos) => repos.every((repo) => /^[\w.-]+\/([\w.-]+|\*)$/.test(repo)),
    "must list owner/name or owner/*, apart by commas",
  ),
  HOLDPOINT_GITHUB_TRUSTED: TrustedAssociations,
  HOLDPOINT_METRICS_TOKEN: Secret.optional(),
  HOLDPOINT_MAX_WAITING_PER_RUN: Count.default(200),
  HOLDPOINT_MAX_WAITING_PER_KEY: Count.default(10_000),
  HOLDPOINT_RETENTION_DAYS: z.coerce
    .number("must be a number")
    .int("must be a whole number")
    .min(1, "must be 1 or more")
    .max(36_500, "must be at most 36500")
    .optional(),
  HOLDPOINT_RATE_LIMIT: z.coerce
    .number("must be a number")
    .int("must be a whole number")
    .min(0, "cannot be negative")
    .default(1_000),
  HOLDPOINT_LOG_LEVEL: z
    .string()
    .toLowerCase()
    .pipe(z.enum(["debug", "info", "warn", "error", "silent"], "must be debug, info, warn, error or silent"))
    .default("info"),
});
export type ServerSettings = z.output<typeof ServerSettings>;

const TOGETHER = [
  ["HOLDPOINT_SLACK_BOT_TOKEN", "HOLDPOINT_SLACK_APP_TOKEN"],
  ["HOLDPOINT_MODEL_URL", "HOLDPOINT_MODEL"],
  ["HOLDPOINT_OIDC_ISSUER", "HOLDPOINT_OIDC_CLIENT_ID", "HOLDPOINT_OIDC_CLIENT_SECRET"],
] as const;

export function readSettings(env: Record<string, string | undefined>): ServerSettings {
  const result = ServerSettings.safeParse(Object.fromEntries(Object.entries(env).filter(([, value]) => value)));
  if (!result.success) {
    throw new Error(result.error.issues.map((issue) => `${issue.path.join(".")} ${issue.message}.`).join("\n"));
  }
  const settings = result.data;
  if (settings.HOLDPOINT_INIT_AGENT_KEY && settings.HOLDPOINT_INIT_AGENT_KEY === settings.HOLDPOINT_INIT_ADMIN_TOKEN) {
    throw new Error("HOLDPOINT_INIT_AGENT_KEY must differ from HOLDPOINT_INIT_ADMIN_TOKEN, or agents could decide.");
  }
  for (const names of TOGETHER) {
    const missing = names.filter((name) => !settings[name]);
    if (missing.length > 0 && missing.length < names.length)
      throw new Error(`${missing.join(" and ")} must be set too: ${names.join(", ")} go together.`);
  }
  return settings;
}
