import { createHash } from "node:crypto";
import { hasCode, messageOf, RefusedError } from "./errors.ts";
import { type GuardOptions, guardCall, previewOf } from "./guard.ts";
import type { Confirm } from "./inbox.ts";
import { stringify } from "./json.ts";
import type { WaitOptions } from "./reviews.ts";
import type { Run } from "./run.ts";
import { type InputSchema, readEdit, type ToolInput } from "./tool-input.ts";
import type { ModelUsage, Proposal } from "./types.ts";
import type { UsageOptions } from "./usage.ts";

type Described = Partial<Omit<Proposal, "call_id" | "tool" | "args" | "claim">>;

/** What every framework adapter takes. Fields of a proposal go with every call; those under `tools`, with that tool's. */
export type AdapterOptions = WaitOptions & Described & { tools?: Record<string, Described> };

export function optionsFor(tool: string, { tools, ...common }: AdapterOptions, signal?: AbortSignal) {
  const signals = [common.signal, signal].filter((each) => each !== undefined);
  return { ...common, ...tools?.[tool], signal: signals.length > 0 ? AbortSignal.any(signals) : undefined };
}

/**
 * An id that a replay of the call arrives at again, so that it rejoins its card and never runs twice. Some providers
 * number their calls from 0 in each reply, so `context` says what else tells this call from another.
 */
export function callIdFor(frameworkId: string | undefined, context: unknown[]): string {
  if (!frameworkId) return crypto.randomUUID();
  const hash = createHash("sha256").update(stringify([frameworkId, ...context]));
  return `call-${hash.digest("hex").slice(0, 32)}`;
}

/** A person's note, edit or message, and advice after a failure: what the model must hear besides a tool's own result. */
export class Remarks {
  #said: string[] = [];
  #confirm: Confirm | undefined;

  readonly add = (text: string | null, confirm?: Confirm): void => {
    if (text) this.#said.push(text);
    this.#confirm ??= confirm;
  };

  get text(): string {
    return this.#said.join("\n\n");
  }

  /** The text, for what the model reads. The messages in it then count as delivered. */
  deliver(): string {
    void this.#confirm?.();
    return this.text;
  }

  after(result: string): string {
    return this.text ? `${result}\n\n${this.deliver()}` : result;
  }

  /** A failure must not swallow them. */
  onto(error: unknown): unknown {
    return this.text && error instanceof Error ? new Error(this.after(error.message), { cause: error }) : error;
  }
}

type ToolCall<Result> = {
  tool: string;
  input: ToolInput;
  schema: InputSchema;
  execute(input: ToolInput): Result | Promise<Result>;
  remarks: Remarks;
};

/** Guards one call of a framework's tool. */
export function guardToolCall<Result>(
  run: Run,
  { tool, input, schema, execute, remarks }: ToolCall<Result>,
  options: GuardOptions<Result>,
): Promise<Result> {
  let started = false;
  return guardCall(
    run,
    { tool, args: input.args, value: input, readEdit: (edits) => readEdit(schema, input, edits) },
    (allowed, { remark }) => {
      started = true;
      remarks.add(remark);
      return execute(allowed);
    },
    {
      editable: true,
      ...options,
      preview: previewOf(options.preview, input.args, input.value),
      onGuidance: remarks.add,
    },
  ).catch((error) => {
    if (started || !hasCode(error, "conflict")) throw error;
    // A default such as the time of day makes a replay differ from what the first card showed.
    throw new RefusedError("replay_differs", "This call was proposed before and may have run, so it was not run now.");
  });
}

/** For a framework's callback, where an error would end the agent's work over a matter of bookkeeping. */
export async function noteUsage(run: Run, usage: ModelUsage[], options: UsageOptions): Promise<void> {
  const spent = usage.filter(({ input_tokens, output_tokens }) => input_tokens || output_tokens);
  if (spent.length === 0) return;
  await run.addUsage(spent, options).catch((error) => {
    process.emitWarning(`Usage could not be reported. ${messageOf(error)}`, { code: "HOLDPOINT_USAGE_NOT_REPORTED" });
  });
}
