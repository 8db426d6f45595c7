import { statSync } from "node:fs";
import type { OfflineNews, OfflinePolicy, WithOfflineNews } from "@/lib/contract/offline";
import { HoldpointError, hasCode } from "@/sdk/errors";
import { type Exchange, isNoConnection, type Reply } from "@/sdk/http";
import { type ConnectionOptions, type RequestOptions, Transport } from "@/sdk/transport";
import { type Confirmation, OfflineFolder, remove, save } from "./folder";

const CONNECT_MS = 2_000;
/** After connecting has timed out, the calls of the next minute do not wait as long. */
const [HASTY_CONNECT_MS, HASTY_FOR_MS] = [400, 60_000];

/** Replacing a file waits for the disk, so a confirmation this young is left as it is. The policy then expires that much sooner. */
const RECONFIRM_MS = 10_000;

/** For a request that the event does not depend on. It outlasts connecting, so that an absent server is still noticed. */
export const briefly = () => AbortSignal.timeout(CONNECT_MS + 500);

/** The writes whose reply has `offline`, unless the project is on `deny`. */
const BRINGS_NEWS =
  /^(?:PUT \/runs\/([^/]+)|POST \/runs\/([^/]+)\/(?:proposals|observations|episodes|end|offline-reports))$/;

/** Learns from the replies that the hook gets anyway, and throws `away` at once where a kept policy can take over. */
export class HookTransport extends Transport {
  readonly folder: OfflineFolder;
  readonly #runId: string;
  /** Once anything has accepted a connection, every failure of this event is a denial. */
  #hasConnected = false;
  #away: HoldpointError | undefined;

  constructor(options: ConnectionOptions, runId: string) {
    super(options);
    this.folder = new OfflineFolder(`${this.url} ${(options.key ?? process.env.HOLDPOINT_KEY)?.trim()}`);
    this.#runId = runId;
  }

  protected override async exchange(url: URL, request: Exchange): Promise<Reply> {
    if (this.#away) throw this.#away;
    const { folder } = this;
    const mayBeAway = !this.#hasConnected && folder.existed && folder.confirmation() !== undefined;
    const connectMs = mayBeAway ? this.#connectMs() : undefined;
    const reply = await super.exchange(url, { ...request, connectMs }).catch((error) => {
      this.#hasConnected ||= !isNoConnection(error);
      if (!mayBeAway || this.#hasConnected) throw error;
      if (error.code === "ETIMEDOUT" && connectMs === CONNECT_MS)
        this.#keep(() => save(folder.at("timed-out.json"), {}));
      const why = `Holdpoint at ${this.url} is away: ${error.message || error.code}.`;
      this.#away = new HoldpointError("away", why, { cause: error });
      throw this.#away;
    });
    this.#hasConnected = true;
    if (reply.status === 401) this.#voidPolicy();
    return reply;
  }

  #connectMs(): number {
    const timedOutAt = statSync(this.folder.at("timed-out.json"), { throwIfNoEntry: false })?.mtimeMs ?? 0;
    return Math.abs(Date.now() - timedOutAt) < HASTY_FOR_MS ? HASTY_CONNECT_MS : CONNECT_MS;
  }

  override async request<Result>(method: string, path: string, options?: RequestOptions): Promise<Result> {
    const [, ofPut, ofPost] = BRINGS_NEWS.exec(`${method} ${path}`) ?? [];
    const runId = decodeURIComponent(ofPut ?? ofPost ?? "");
    const outdated = runId && this.folder.existed ? (this.#keep(() => this.folder.notesOf(runId)) ?? []) : [];
    const reply = await super
      .request<Result & WithOfflineNews & { outcome?: unknown }>(method, path, options)
      .catch((error) => {
        if (hasCode(error, "stopped")) this.#noteStop();
        throw error;
      });
    if (reply.outcome === "stop" && method === "GET" && path.startsWith("/reviews/")) this.#noteStop();
    if (runId && reply.offline) await this.#learn(runId, reply.offline, outdated);
    else if (runId && this.folder.existed) this.#voidPolicy();
    return reply;
  }

  async #learn(runId: string, { stamp, run }: OfflineNews, outdated: string[]): Promise<void> {
    const { folder } = this;
    const isNoted = this.#keep(() => {
      folder.addNote(runId, run);
      for (const note of outdated) remove(note);
      return true;
    });
    if (!isNoted) return;
    const { stamp: kept, at = 0 } = folder.confirmation() ?? {};
    const current = kept === stamp ? stamp : await this.#fetchPolicy().catch(() => undefined);
    if (!current) return;
    const isFresh = kept === stamp && at <= Date.now() && Date.now() - at < RECONFIRM_MS;
    this.#keep(() => {
      if (!isFresh) save(folder.at("confirmed.json"), { stamp: current, at: Date.now() } satisfies Confirmation);
      remove(folder.at("timed-out.json"));
    });
  }

  /** Resolves to the stamp of what was kept. */
  async #fetchPolicy(): Promise<string | undefined> {
    this.#voidPolicy();
    const { policy } = await super.request<OfflinePolicy>("GET", "/offline-policy", { signal: briefly() });
    if (policy) (await import("./kept-policy")).keepPolicy(this.folder, policy);
    return policy?.stamp;
  }

  /** A review's answer brings no news, and the server may be gone before the next reply that does. */
  #noteStop(): void {
    if (this.folder.existed) this.#keep(() => this.folder.addNote(this.#runId, { status: "stopped" }));
  }

  /** A fault on this disk must not fail a call that the server has answered. It only ends passing calls offline. */
  #keep<Result>(work: () => Result): Result | undefined {
    try {
      return work();
    } catch {
      this.#voidPolicy();
      return undefined;
    }
  }

  #voidPolicy(): void {
    try {
      this.folder.voidPolicy();
    } catch {
      // No call passes offline from a folder that cannot be changed.
    }
  }
}
