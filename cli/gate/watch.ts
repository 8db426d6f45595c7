import { createHash } from "node:crypto";
import { realpathSync, statSync } from "node:fs";
import { basename } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { type ClientOptions, connectAsAgent } from "@/cli/connection";
import { messageOf, say } from "@/cli/output";
import type { Page } from "@/lib/contract/fields";
import { parseExact, stringifyExact } from "@/lib/contract/json";
import { MAX_TIMEOUT_SECONDS } from "@/lib/contract/limits";
import type { Review } from "@/lib/contract/reviews";
import type { Run } from "@/lib/contract/runs";
import { oneLine } from "@/lib/contract/text";
import { asGateAction, type GateResponse } from "@/lib/formats/gate-files";
import { hasCode } from "@/sdk/errors";
import { segment, type Transport } from "@/sdk/transport";
import { GateFolder, hasSettled, type Request } from "./folder";

const POLL_MS = 300;
const QUIET_MS = 500;
/** A file that cannot be read after this long is broken, and not half-written. */
const BROKEN_MS = 3_000;

/** It keeps nothing that a restart would lose: a request's name is its review's `request_id`. */
class Bridge {
  /** For each request, the state of its files that has been dealt with. */
  readonly #done = new Map<string, string>();
  readonly #reviews = new Map<string, string>();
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

  async poll(): Promise<void> {
    for (const request of this.folder.requests()) {
      try {
        const state = request.responsePath ? `answered ${statSync(request.responsePath).mtimeMs}` : request.state;
        if (this.#done.get(request.stem) !== state && (await this.#handle(request)))
          this.#done.set(request.stem, state);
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
    let action = "unreadable";
    try {
      action = this.folder.readResponse(path).action;
    } catch {
      if (!hasSettled(path, BROKEN_MS)) return false;
    }
    const { verified, contradicts } = await this.#send<Record<string, boolean>>(
      "POST",
      this.#ofRun("/gates/responses"),
      { request_id: stem, stage, phase, action },
    );
    if (!verified)
      say(`${stem}: something else answered ${action}${contradicts ? ", against the answer in Holdpoint" : ""}`);
    return true;
  }

  async #findReview(stem: string): Promise<Review | undefined> {
    return (await this.#send<Page<Review>>("GET", this.#ofRun(`/gates?request_id=${encodeURIComponent(stem)}`)))
      .items[0];
  }

  async #withdraw({ stem }: Request): Promise<boolean> {
    const review = await this.#findReview(stem);
    if (review?.status === "pending") {
      await this.#send("POST", `/reviews/${review.id}/withdraw`);
      say(`${stem}: withdrawn, since the pipeline no longer waits for it`);
    }
    return true;
  }

  async #ask(request: Request): Promise<string | undefined> {
    const known = await this.#findReview(request.stem);
    if (known) return known.id;
    if (!hasSettled(request.path, QUIET_MS)) return undefined;
    const gate = {
      ...this.folder.read(request),
      request_id: request.stem,
      bridged: true,
      timeout_seconds: this.timeout_seconds,
    };
    await this.openRun();
    const { id, url } = await this.#send<Review>("POST", this.#ofRun("/gates"), gate);
    say(`${request.stem}: waiting at ${url}`);
    return id;
  }

  async #carryAnswer(request: Request): Promise<boolean> {
    const { stem } = request;
    const id =
      this.#reviews.get(stem) ??
      (await this.#ask(request).catch((error) => (hasCode(error, "stopped") ? null : Promise.reject(error))));
    if (id === null) return this.#respond(stem, { action: "abort", reason: "A supervisor stopped this run." });
    if (!id) return false;
    this.#reviews.set(stem, id);
    const { status, decision, message } = await this.#send<Review>("GET", `/reviews/${id}?wait=1`);
    if (status === "pending") return false;
    // A withdrawal is no answer, unless it came of a person's stopping the run.
    if (status === "withdrawn" && (await this.#send<Run>("GET", this.#ofRun())).status !== "stopped") return true;
    const reason = (decision ? decision.note : message) ?? undefined;
    return this.#respond(stem, {
      action: asGateAction(decision?.action) ?? "abort",
      reason,
      edits: decision?.edits ?? undefined,
    });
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
  say(`Watching ${folder.path} for the run ${(await bridge.openRun()).url}`);
  for (;;) {
    await bridge.poll();
    await sleep(POLL_MS);
  }
}
