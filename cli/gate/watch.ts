import { createHash } from "node:crypto";
import { realpathSync, statSync } from "node:fs";
import { basename } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { type ClientOptions, connectAsAgent } from "@/cli/connection";
import { messageOf, say } from "@/cli/output";
import type { Page } from "@/lib/contract/fields";
import { MAX_TIMEOUT_SECONDS } from "@/lib/contract/limits";
import type { Review } from "@/lib/contract/reviews";
import type { Run } from "@/lib/contract/runs";
import type { GateResponse } from "@/lib/formats/gate-files";
import { parseExact, sameJson, stringifyExact } from "@/lib/text/json";
import { oneLine } from "@/lib/text/plain";
import { hasCode } from "@/sdk/errors";
import { segment, type Transport } from "@/sdk/transport";
import { responseTo } from "./answer";
import { GateFolder, hasSettled, type Request } from "./folder";

const POLL_MS = 300;
const QUIET_MS = 500;
/** A file that cannot be read after this long is broken, and not half-written. */
const BROKEN_MS = 3_000;

/** It keeps nothing that a restart would lose: a request's name is its review's `request_id`. */
class Bridge {
  /** For each request, the state of its files that has been dealt with. */
  readonly #done = new Map<string, string>();
  readonly #reviews = new Map<string, { id: string; mtimeMs: number }>();
  readonly #complaints = new Map<string, string>();

  constructor(
    readonly folder: GateFolder,
    readonly transport: Transport,
    readonly runId: string,
    readonly timeout_seconds: number,
  ) {}

  async #send<Reply>(method: string, path: string, body?: object): Promise<Reply> {
    return parseExact(
      await this.transport.requestText(method, path, { body: body && stringifyExact(body), holdMs: 1_000 }),
    ) as Reply;
  }

  #ofRun = (path = "") => `/runs/${segment(this.runId)}${path}`;

  /** Also reopens it, since a new request after an abort means that the pipeline was resumed. */
  openRun = () =>
    this.#send<Run>("PUT", this.#ofRun(), {
      agent: "Pipeline",
      goal: `Stage gates of ${basename(realpathSync(this.folder.repo))}`,
    });

  findRun = () =>
    this.#send<Run>("GET", this.#ofRun()).catch((error) =>
      hasCode(error, "not_found") ? this.openRun() : Promise.reject(error),
    );

  async poll(): Promise<void> {
    for (const request of this.folder.requests()) {
      try {
        const state = request.responsePath ? `answered ${statSync(request.responsePath).mtimeMs}` : request.state;
        if (this.#done.get(request.stem) !== state)
          this.#done.set(request.stem, (await this.#handle(request)) ? state : "");
        this.#complaints.delete(request.stem);
      } catch (error) {
        if (hasCode(error, "unauthenticated") || hasCode(error, "forbidden")) throw error;
        if (this.#complaints.get(request.stem) !== messageOf(error)) say(`${request.stem}: ${messageOf(error)}`);
        this.#complaints.set(request.stem, messageOf(error));
        if (hasCode(error, "unreachable")) return;
      }
    }
  }

  /** Resolves to whether nothing is left to do for it. */
  #handle(request: Request): Promise<boolean> {
    if (request.responsePath) return this.#reportResponse(request, request.responsePath);
    return request.state === "dead" ? this.#withdraw(request) : this.#carryAnswer(request);
  }

  async #reportResponse({ stem, stage, phase }: Request, path: string): Promise<boolean> {
    let [action, edits]: [string, object?] = ["unreadable"];
    try {
      ({ action, edits } = this.folder.readResponse(path));
    } catch {
      if (!hasSettled(path, BROKEN_MS)) return false;
    }
    const { verified, contradicts } = await this.#send<Record<string, boolean>>(
      "POST",
      this.#ofRun("/gates/responses"),
      { request_id: (await this.#findReview(stem)).id, stage, phase, action, edits },
    );
    if (!verified)
      say(`${stem}: something else answered ${action}${contradicts ? ", against the answer in Holdpoint" : ""}`);
    return true;
  }

  /** A request that changed after it was shown is asked again under a numbered id. */
  async #findReview(stem: string): Promise<{ review?: Review; id: string; nextId: string }> {
    let found: { review?: Review; id: string } = { id: stem };
    for (let count = 1; ; count++) {
      const id = count === 1 ? stem : `${stem}~${count}`;
      const [review] = (
        await this.#send<Page<Review>>("GET", this.#ofRun(`/gates?request_id=${encodeURIComponent(id)}`))
      ).items;
      if (!review) return { ...found, nextId: id };
      found = { review, id };
    }
  }

  async #withdraw({ stem }: Request): Promise<boolean> {
    const { review } = await this.#findReview(stem);
    if (review?.status === "pending") {
      await this.#send("POST", `/reviews/${review.id}/withdraw`);
      say(`${stem}: withdrawn, since the pipeline no longer waits for it`);
    }
    return true;
  }

  /** The review that shows this request as its file now is. */
  async #reviewFor(request: Request): Promise<string | undefined> {
    const { stem, path } = request;
    const { mtimeMs } = statSync(path);
    const cached = this.#reviews.get(stem);
    if (cached?.mtimeMs === mtimeMs) return cached.id;
    if (!hasSettled(path, QUIET_MS)) return undefined;
    const gate = this.folder.read(request);
    const { review: known, nextId } = await this.#findReview(stem);
    const isShown =
      known &&
      // An erased request cannot be compared, so it counts as shown unless its file has been seen to change.
      (known.request.erased
        ? !cached
        : Object.entries(gate).every(([name, value]) => name === "actions" || sameJson(known.request[name], value)) &&
          gate.actions.every((action) => known.actions.includes(action)));
    let review = isShown ? known : undefined;
    if (!review || review.status === "withdrawn") {
      await this.openRun();
      const { timeout_seconds } = this;
      review = await (review
        ? this.#send<Review>("POST", `/reviews/${review.id}/renew`, { timeout_seconds })
        : this.#send<Review>("POST", this.#ofRun("/gates"), {
            ...gate,
            request_id: nextId,
            bridged: true,
            timeout_seconds,
          }));
      say(`${stem}: waiting at ${review.url}`);
    }
    this.#reviews.set(stem, { id: review.id, mtimeMs });
    return review.id;
  }

  async #carryAnswer(request: Request): Promise<boolean> {
    const { stem } = request;
    if ((await this.#send<Run>("GET", this.#ofRun())).status === "stopped")
      return this.#respond(stem, { action: "abort", reason: "A supervisor stopped this run." });
    const id = await this.#reviewFor(request);
    if (!id) return false;
    const review = await this.#send<Review>("GET", `/reviews/${id}?wait=1`);
    const { status } = review;
    // A withdrawn review has not answered the request. If the request still waits, it is asked again.
    if (status === "withdrawn") this.#reviews.delete(stem);
    if (status === "pending" || status === "withdrawn" || (await this.#reviewFor(request)) !== id) return false;
    return this.#respond(stem, responseTo(review));
  }

  #respond(stem: string, response: GateResponse): boolean {
    const waits = this.folder.requests().some((request) => request.stem === stem && request.state === "waiting");
    if (waits && this.folder.respond(stem, response)) say(`${stem}: answered ${response.action}`);
    return false;
  }
}

export async function watch(repo: string, options: ClientOptions & { run?: string; timeout?: number }): Promise<void> {
  const folder = new GateFolder(repo);
  const real = realpathSync(repo);
  const runId =
    options.run ??
    `gates-${oneLine(basename(real), 100)}-${createHash("sha256").update(real).digest("hex").slice(0, 8)}`;
  const bridge = new Bridge(folder, connectAsAgent(options, 2_000), runId, options.timeout ?? MAX_TIMEOUT_SECONDS);
  say(`Watching ${folder.path} for the run ${(await bridge.findRun()).url}`);
  for (;;) {
    await bridge.poll();
    await sleep(POLL_MS);
  }
}
