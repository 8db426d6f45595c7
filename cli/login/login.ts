import { mkdirSync, rmSync } from "node:fs";
import { hostname } from "node:os";
import { serverUrl } from "@/cli/connection";
import { writeAtomically } from "@/cli/files";
import { HARNESS_NAMES } from "@/cli/harnesses";
import { projectOfKey } from "@/cli/hook/connect";
import { connectionFiles } from "@/cli/hook/connection-files";
import { connectionOrNothing } from "@/cli/hook/stored-connection";
import { messageOf, print, say, UsageError } from "@/cli/output";
import { plural } from "@/lib/text/plain";
import { hasCode } from "@/sdk/errors";
import { Transport } from "@/sdk/transport";
import { askForCodes, waitForKey } from "./device-flow";
import { configFolder, findLogin, type Login, loginsFile, readLogins, withoutEndSlash } from "./stored-logins";

function storeLogins(logins: Login[]): void {
  mkdirSync(configFolder(), { recursive: true, mode: 0o700 });
  if (logins.length > 0) writeAtomically(loginsFile(), JSON.stringify(logins), 0o600);
  else rmSync(loginsFile(), { force: true });
}

/** Gives the new key to the folders whose own, from an earlier login to the same project, was revoked. */
async function reconnectFolders({ url, key, project }: Login): Promise<number> {
  let count = 0;
  for (const file of HARNESS_NAMES.flatMap(connectionFiles)) {
    const stored = connectionOrNothing(file);
    if (stored?.url !== url || stored.loginProject !== project || (await projectOfKey(stored))) continue;
    writeAtomically(file, JSON.stringify({ ...stored, key }), 0o600);
    count++;
  }
  return count;
}

export async function login(given: string | undefined, options: { name?: string }): Promise<void> {
  // Read first, so that a damaged file stops the command before it makes a key.
  const last = findLogin();
  const url = withoutEndSlash(given ?? last?.url ?? serverUrl());
  if (!/^https?:\/\//i.test(url) || !URL.canParse(url))
    throw new UsageError(`"${url}" is not an address. Give one such as https://holdpoint.example.com.`);
  const codes = await askForCodes(url, (options.name ?? hostname()).slice(0, 100));
  print(`Open ${codes.verification_uri_complete}`);
  print(
    `and confirm the code ${codes.user_code}. It expires in ${plural(Math.round(codes.expires_in / 60), "minute")}.`,
  );

  const { access_token: key, key_id: keyId, project, owner } = await waitForKey(url, codes);
  const made = { url, key, keyId, project, owner };
  storeLogins([made, ...readLogins()]);
  print(`This machine now has an agent key of ${owner} in project ${project}. It is kept in ${loginsFile()}.`);
  const reconnected = await reconnectFolders(made);
  if (reconnected > 0) print(`Gave it to ${plural(reconnected, "connected folder")}. Start new agent sessions there.`);
  else
    print(
      "Next, run `holdpoint connect claude-code` in your project's folder, or name codex, gemini, copilot or cursor.",
    );
  if (process.env.HOLDPOINT_KEY) say("HOLDPOINT_KEY is set here, and is used in place of this key. Unset it.");
}

async function revoke({ url, key, keyId }: Login): Promise<void> {
  await new Transport({ url, key, retryForMs: 2_000 }).request("DELETE", `/keys/${keyId}`).catch((error) => {
    if (!hasCode(error, "unauthenticated")) throw error;
  });
}

export async function logout(): Promise<void> {
  const logins = readLogins();
  if (logins.length === 0) return print("This machine is not logged in.");
  for (const each of logins) {
    const named = `key of ${each.owner} in project ${each.project} at ${each.url}`;
    try {
      await revoke(each);
      storeLogins(readLogins().filter(({ keyId }) => keyId !== each.keyId));
      print(`The ${named} is revoked. Folders connected with it deny every call until you log in again.`);
    } catch (error) {
      say(`The ${named} was not revoked, and is kept so that you can try again. ${messageOf(error)}`);
      process.exitCode = 1;
    }
  }
}
