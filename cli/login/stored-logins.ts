import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";

export type Login = { url: string; key: string; keyId: string; project: string; owner: string };

/** The risk rules know this folder as Holdpoint's own, so an agent's look at it is held. */
export const configFolder = () => join(homedir(), ".config", "holdpoint");

export const loginsFile = () => join(configFolder(), "logins.json");

export const withoutEndSlash = (url: string) => url.replace(/\/+$/, "");

/** Newest first. Earlier ones stay until `logout`, since connected folders may still use them. */
export function readLogins(): Login[] {
  const file = loginsFile();
  if (!existsSync(file)) return [];
  try {
    const logins: Login[] = JSON.parse(readFileSync(file, "utf8"));
    if (logins.every(({ url, key }) => typeof url === "string" && typeof key === "string")) return logins;
  } catch {
    // A parser's message would quote a key.
  }
  throw new Error(`${file} is damaged. Delete it, revoke its keys on your account page, and run \`holdpoint login\`.`);
}

/** For a hook that was installed by hand, and so has no stored connection. */
export const loginUnlessKeyIsSet = () => (process.env.HOLDPOINT_KEY ? undefined : findLogin());

/** The newest login that fits. Its key goes only to its own server, whatever address the environment names. */
export function findLogin({ url = process.env.HOLDPOINT_URL, project }: { url?: string; project?: string } = {}) {
  return readLogins().find(
    (login) => (!url || login.url === withoutEndSlash(url)) && login.project === (project ?? login.project),
  );
}
