import type { Consent } from "./guard.ts";
import type { WaitOptions } from "./reviews.ts";
import type { Proposal } from "./types.ts";

type Described = Partial<Omit<Proposal, "call_id" | "tool" | "args" | "claim">>;

/** What every framework adapter takes. Fields of a proposal go with every call; those under `tools`, with that tool's. */
export type AdapterOptions = WaitOptions & Described & { tools?: Record<string, Described> };

export function optionsFor(tool: string, { tools, ...common }: AdapterOptions, signal?: AbortSignal) {
  const signals = [common.signal, signal].filter((each) => each !== undefined);
  return { ...common, ...tools?.[tool], signal: signals.length > 0 ? AbortSignal.any(signals) : undefined };
}

/** A person's note or edit, and advice after a failure: what the model must hear besides a tool's own result. */
export class Remarks {
  #said: string[] = [];

  readonly add = (text: Consent["remark"]): void => {
    if (text) this.#said.push(text);
  };

  get any(): boolean {
    return this.#said.length > 0;
  }

  after(result: string): string {
    return [result, ...this.#said].join("\n\n");
  }
}
