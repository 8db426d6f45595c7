import type { Mode } from "@/lib/contract/modes";
import type { Run } from "@/sdk/run";
import type { Transport } from "@/sdk/transport";
import type { Answer, EventKind, Events, Origin } from "./events";
import type { Harness } from "./harness";
import type { OfflineFolder } from "./offline/folder";

export type Session = {
  harness: Harness;
  origin: Origin;
  run: Run;
  transport: Transport;
  /** What is kept for the time when the server is away. */
  offline: OfflineFolder;
  workspace: string | undefined;
  unattended: boolean;
  /** Whether each prompt asks the agent to say what it understood. */
  commitment: boolean;
  /** The mode in which a new run starts. */
  mode: Mode | undefined;
  /** How long people have to answer. */
  timeout_seconds: number;
  /** Makes sure that this review does not outlive the hook. */
  onWaiting(review: { id: string }): void;
};

export type Handler<Kind extends EventKind> = (session: Session, event: Events[Kind]) => Promise<Answer>;
