import { makeLocalProof } from "@/lib/install/local-proof";
import { parseExact, stringifyExact } from "@/lib/text/json";
import { Transport } from "@/sdk/transport";
import { addressFile, readIfThere, secretFile } from "./environment";
import { findLogin } from "./login/stored-logins";

export type ClientOptions = { project?: string; json?: boolean };

const BEARERS = {
  token: { read: () => process.env.HOLDPOINT_TOKEN, advice: "set HOLDPOINT_TOKEN to a personal token" },
  key: { read: () => process.env.HOLDPOINT_KEY, advice: "set HOLDPOINT_KEY to an agent key, or run `holdpoint login`" },
  secret: {
    read() {
      const secret = process.env.HOLDPOINT_SECRET || readIfThere(secretFile());
      return secret && makeLocalProof(secret);
    },
    advice: "run this where the server runs, with the same HOLDPOINT_DATA_DIR",
  },
};

const localUrl = () => readIfThere(addressFile()) || "http://127.0.0.1:3000";

export const serverUrl = () => process.env.HOLDPOINT_URL || localUrl();

export type Api = <Reply>(method: string, path: string, body?: unknown) => Promise<Reply>;

type Accepted = (keyof typeof BEARERS)[];

/** The first of `accepted` that is at hand, or else a login's key, and the server to show it to. */
function choose(accepted: Accepted, project?: string): { bearer: { read(): string | undefined }; url: string } {
  const bearer = accepted.map((name) => BEARERS[name]).find(({ read }) => read());
  const login = !bearer && accepted.includes("key") && findLogin({ project });
  if (login) return { bearer: { read: () => login.key }, url: login.url };
  if (!bearer)
    throw new Error(
      `This command needs to know who you are: ${accepted.map((name) => BEARERS[name].advice).join(", or ")}.`,
    );
  // A proof made from the data folder's secret goes only to that folder's server, whatever address a .env names.
  const url = bearer === BEARERS.secret && !process.env.HOLDPOINT_SECRET ? localUrl() : serverUrl();
  return { bearer, url };
}

export function connect(accepted: Accepted, { project }: ClientOptions = {}): Api {
  const { bearer, url } = choose(accepted, project);
  return async <Reply>(method: string, path: string, body?: unknown) => {
    // Made for each call, since a proof of the secret lasts only a minute.
    const transport = new Transport({
      url,
      key: bearer.read(),
      project,
      harness: "cli",
      retryForMs: 3_000,
      timeoutMs: 120_000,
    });
    const text = await transport.requestText(method, path, {
      body: body === undefined ? undefined : stringifyExact(body),
    });
    try {
      return parseExact(text) as Reply;
    } catch {
      throw new Error(`${transport.url} did not answer in JSON. Is it a Holdpoint server?`);
    }
  };
}

export const connectAsAnyone = (options: ClientOptions) => connect(["token", "key", "secret"], options);

/** For a reply that may not fit in memory. */
export async function openDownload(
  path: string,
  { project }: ClientOptions,
  { bearer, url } = choose(["token", "secret"]),
): Promise<AsyncIterable<Uint8Array>> {
  const headers = { Authorization: `Bearer ${bearer.read()}`, ...(project && { "Holdpoint-Project": project }) };
  const response = await fetch(`${url.replace(/\/+$/, "")}/api/v1${path}`, { headers }).catch(() =>
    Promise.reject(new Error(`Holdpoint at ${url} gave no answer.`)),
  );
  if (response.ok && response.body) return response.body as unknown as AsyncIterable<Uint8Array>;
  throw new Error((await response.json().catch(() => undefined))?.detail ?? `${url} answered HTTP ${response.status}.`);
}

/** The server that has this data folder open, whatever its public address. */
export const serverOfDataFolder = () => ({ bearer: choose(["secret", "token"]).bearer, url: localUrl() });

/** For a command that acts as an agent and may wait: under a key, or else a supervisor's token. */
export function connectAsAgent({ project }: ClientOptions, retryForMs = 10_000): Transport {
  const { bearer, url } = choose(["key", "token"], project);
  return new Transport({ url, key: bearer.read(), project, retryForMs, harness: "cli" });
}
