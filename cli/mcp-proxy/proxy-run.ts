import { refusePersonalToken } from "@/cli/login/personal-token";
import { findLogin } from "@/cli/login/stored-logins";
import type { ToolAnnotations } from "@/lib/contract/calls";
import { type JsonObject, parseExact, stringifyExact } from "@/lib/text/json";
import { RunRequests } from "@/sdk/run-requests";
import { segment, Transport } from "@/sdk/transport";
import type { Routing } from "@/sdk/types";

/** One try, and the time in which further ones may start. With the default wait, that is under a client's minute. */
const TRY_MS = 4_500;
const RETRY_MS = 3_000;
const END_MS = 2_000;

/** A proposal without its arguments. It is sent again unchanged until the call has run. */
export type Heading = { call_id: string; claim: string; tool: string; cwd: string; annotations: ToolAnnotations };

type Connection = { transport: Transport; requests: RunRequests };

/** The proxy's run in Holdpoint. It comes to be with the first call, since clients start servers that they never use. */
export class ProxyRun {
  #connection: Connection | undefined;
  #features: Promise<string[]> | undefined;
  #titled: Promise<unknown> | undefined;

  constructor(
    private readonly given: { id: string; serverName: string; isNameGuessed: boolean; project: string | undefined },
  ) {}

  /** Throws if there is no key. It looks again each time, so that a login needs no restart of the client. */
  #connect(): Connection {
    if (this.#connection) return this.#connection;
    refusePersonalToken("the MCP client");
    const stored = process.env.HOLDPOINT_KEY ? {} : findLogin({ project: this.given.project });
    if (!stored) throw new Error("There is no agent key. Run `holdpoint login`, or set HOLDPOINT_KEY.");
    const limits = { timeoutMs: TRY_MS, retryForMs: RETRY_MS };
    const transport = new Transport({ ...stored, ...limits, harness: "mcp-proxy", agentOnly: true });
    this.#connection = { transport, requests: new RunRequests(transport, { id: this.given.id, url: "" }) };
    return this.#connection;
  }

  get requests(): RunRequests {
    return this.#connect().requests;
  }

  /** Asked once, as the proxy starts, so that no call waits for it. A server that is too old to say has none. */
  async features(): Promise<string[]> {
    this.#features ??= this.#connect()
      .transport.request<{ features: string[] }>("GET", "/capabilities")
      .then(({ features }) => features)
      .catch((error) => {
        if (error.details?.status === 404) return [];
        this.#features = undefined;
        throw error;
      });
    return this.#features;
  }

  /** Not through the SDK's JSON, which would round a long decimal number in the arguments or in an edit. */
  async propose({ annotations, ...heading }: Heading, args: JsonObject): Promise<Routing> {
    const proxy = (await this.features()).includes("proxy")
      ? { annotations, name_guessed: this.given.isNameGuessed }
      : undefined;
    const body = stringifyExact({ ...heading, args, workspace: process.cwd(), editable: true, proxy });
    const send = async () =>
      parseExact(await this.#connect().transport.requestText("POST", `${this.#path}/proposals`, { body })) as Routing;
    const routing = await send();
    // An earlier proxy with the same --run has ended it. A run that a person stopped stays stopped.
    if (routing.reason === "run_ended" && (await this.requests.info()).status !== "stopped") {
      this.#titled = this.#put({});
      await this.#titled;
      return send();
    }
    if (routing.reason !== "run_ended") this.#titled ??= this.#giveTitle().catch(() => {});
    return routing;
  }

  /** This also withdraws the cards that are still open. */
  async end(status: "completed" | "failed" | "aborted"): Promise<void> {
    if (!this.#titled) return;
    const signal = AbortSignal.timeout(END_MS);
    // Giving the title would open the run again.
    await this.#titled.catch(() => {});
    await this.requests.end(status, { signal });
  }

  get #path(): string {
    return `/runs/${segment(this.given.id)}`;
  }

  #put(body: object, signal?: AbortSignal): Promise<unknown> {
    return this.#connect().transport.request("PUT", this.#path, { body, signal });
  }

  async #giveTitle(): Promise<void> {
    const signal = AbortSignal.timeout(END_MS);
    const { goal, status } = await this.requests.info({ signal });
    if (!goal && status === "running")
      await this.#put({ goal: `Calls to the MCP server ${this.given.serverName}` }, signal);
  }
}
