import type { Message } from "./types.ts";

/** Call it once the text that came with it is in what the model reads. It never throws. */
export type Confirm = () => Promise<void>;

/** Supervisors' messages that the server has handed over, until there is a place in which the model can hear them. */
export class Inbox {
  readonly #seen = new Set<string>();
  readonly #kept: Message[] = [];
  readonly #sendReceipt: (ids: string[]) => Promise<unknown>;

  constructor(sendReceipt: (ids: string[]) => Promise<unknown>) {
    this.#sendReceipt = sendReceipt;
  }

  /** A repeated request brings its messages again, and they are kept once. */
  keep(messages: Message[] = []): void {
    this.#kept.push(...messages.filter(({ id }) => !this.#seen.has(id)));
    for (const { id } of messages) this.#seen.add(id);
  }

  /** Empties the inbox. `observed` is the reply to an observation, whose guidance holds its own messages already. */
  take(observed: { guidance?: string | null; messages?: Message[] } = {}): { text: string; confirm: Confirm } {
    const kept = this.#kept.splice(0);
    const ids = [...kept, ...(observed.messages ?? [])].map(({ id }) => id);
    return {
      text: [...kept.map(({ guidance }) => guidance), observed.guidance].filter(Boolean).join("\n\n"),
      confirm: async () => {
        // Without its receipt a message only shows as not confirmed, which is no reason to end the agent's work.
        if (ids.length > 0) await this.#sendReceipt(ids.splice(0)).catch(() => {});
      },
    };
  }
}
