import { setTimeout as sleep } from "node:timers/promises";
import { type GuardOptions, type Holdpoint, RefusedError, type Review, type Run, type RunOptions } from "@/sdk";
import { segment, type Transport } from "@/sdk/transport";
import { type FileChange, toSentFile } from "./changes";

export type Scene = { details: RunOptions; play(stage: Stage): Promise<void> };

type StageParts = { holdpoint: Holdpoint; transport: Transport; run: Run; say(line: string): void };
type Result = { output: string; error?: string };
type Push = { target: string; commits: { id: string; subject: string }[]; changes: FileChange[] };

export const WORKSPACE = "/srv/shop";
const THINKING_MS = 150;

/** What a scene acts with. Every call is really proposed and really waits, and none is executed. */
export class Stage {
  readonly holdpoint: Holdpoint;
  readonly run: Run;
  readonly say: (line: string) => void;
  readonly #transport: Transport;

  constructor({ holdpoint, transport, run, say }: StageParts) {
    this.holdpoint = holdpoint;
    this.run = run;
    this.say = say;
    this.#transport = transport;
  }

  readonly onWaiting = (review: Review): void => this.say(`Waiting for you: ${review.url}`);

  /** Resolves to the arguments that were allowed, which a person may have edited, or to nothing after a refusal. */
  async call<Args>(tool: string, args: Args, result: Result, options: GuardOptions<string> = {}) {
    await sleep(THINKING_MS);
    let allowed: Args | undefined;
    const pretend = (approved: Args) => {
      allowed = approved;
      return result.output;
    };
    const defaults = { failure: () => result.error, onWaiting: this.onWaiting };
    await this.run.guard(tool, args, pretend, { ...defaults, ...options }).catch((error) => {
      if (!(error instanceof RefusedError)) throw error;
    });
    return allowed;
  }

  /** Resolves to whether the command was allowed. */
  async shell(command: string, result: Result, options: GuardOptions<string> = {}): Promise<boolean> {
    return (
      (await this.call("Bash", { command }, result, { cwd: WORKSPACE, editable: false, ...options })) !== undefined
    );
  }

  /** Sends the card a preview of the push, as a hook would. */
  push(command: string, { changes, ...push }: Push): Promise<boolean> {
    const body = { kind: "push", default_branch: false, files: changes.map(toSentFile), ...push };
    const onWaiting = (review: Review) =>
      void this.#transport
        .request("PUT", `/reviews/${review.id}/preview`, { body })
        // A person who answers before the preview arrives has it refused, and the scene goes on.
        .catch(() => {})
        .then(() => this.onWaiting(review));
    return this.shell(command, { output: `* [new branch] ${push.target}` }, { onWaiting });
  }

  /** Reports how the working tree differs from the start of the step, as a hook would. */
  async showTree(stepId: string, changes: FileChange[]): Promise<void> {
    const path = `/runs/${segment(this.run.id)}/steps/${segment(stepId)}/sightings`;
    await this.#transport.request("PUT", path, { body: { tree: { files: changes.map(toSentFile) } } });
  }
}
