import { z } from "zod";
import { Name } from "./fields";

export const Account = z
  .object({
    id: z.string(),
    name: z.string(),
    email: z.string().nullable(),
    sso: z.boolean(),
    username: z.string().nullable().describe("What they sign in with, if they have set a password"),
    password_locked: z.boolean().describe("Changing or removing the password takes the current one"),
  })
  .meta({ id: "Account" });
export type Account = z.infer<typeof Account>;

export const RenameInput = z.strictObject({ name: Name });

const SIGN_IN_METHODS = ["sso", "link", "password"] as const;
export type SignInMethod = (typeof SIGN_IN_METHODS)[number];

export const Session = z
  .object({
    id: z.string(),
    device: z.string().nullable().describe("As the browser described itself, such as “Safari on iOS”"),
    method: z.enum(SIGN_IN_METHODS).nullable(),
    current: z.boolean().describe("This request came from it"),
    last_seen_at: z.string().nullable(),
    expires_at: z.string(),
  })
  .meta({ id: "Session" });
export type Session = z.infer<typeof Session>;

export const EndedSessions = z.object({ ended: z.int() });
export type EndedSessions = z.infer<typeof EndedSessions>;

export const PASSWORD_LENGTH = { min: 12, max: 200 };

const Username = z.string().trim().toLowerCase().max(320);
const Password = z.string().trim().max(PASSWORD_LENGTH.max);

export const PasswordSignIn = z.strictObject({ username: Username.regex(/^[^\p{Cc}\p{Cs}]+$/u), password: Password });
export type PasswordSignIn = z.output<typeof PasswordSignIn>;

export const CurrentPassword = Password.optional();

export const PasswordInput = z.strictObject({
  current: CurrentPassword,
  username: Username.regex(/^[^\s\p{C}]{2,}$/u, "Use at least two characters, and no spaces."),
  password: Password.min(PASSWORD_LENGTH.min, `Use at least ${PASSWORD_LENGTH.min} characters.`).refine(
    (password) => new Set(password).size >= 5,
    "Use at least five different characters.",
  ),
});
export type PasswordInput = z.output<typeof PasswordInput>;
