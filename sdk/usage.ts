import { HoldpointError, hasCode } from "./errors.ts";
import type { RunRequests } from "./run-requests.ts";
import { segment, type Transport } from "./transport.ts";
import type { CallOptions, ModelUsage } from "./types.ts";

export type UsageOptions = CallOptions & { step_id?: string };

const COUNTS = ["input_tokens", "output_tokens", "cache_read_tokens", "cache_write_tokens"] as const;

const isCount = (value: number | undefined) => value === undefined || (Number.isSafeInteger(value) && value >= 0);

/** The server takes an attempt's totals, so that a request can be repeated. This keeps them. */
export class UsageTally {
  readonly #totals = new Map<string, Map<string, ModelUsage>>();
  #takesUsage: boolean | undefined;
  #last: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly run: RunRequests,
    private readonly transport: Transport,
  ) {}

  /** One at a time, or an older total could arrive after a newer one. */
  add(usage: ModelUsage[], options: UsageOptions): Promise<boolean> {
    // Checked here, since a bad count would stay in the totals and spoil every later request.
    if (!usage.every((each) => each.model && COUNTS.every((count) => isCount(each[count]))))
      throw new HoldpointError("invalid", "Usage needs a model's name, and counts that are whole numbers from 0.");
    const sent = this.#last.then(() => this.#send(usage, options));
    this.#last = sent.catch(() => {});
    return sent;
  }

  async #send(usage: ModelUsage[], { step_id, signal }: UsageOptions): Promise<boolean> {
    const { run, transport } = this;
    this.#takesUsage ??= await transport.request<{ features: string[] }>("GET", "/capabilities", { signal }).then(
      ({ features }) => features.includes("evidence"),
      (error) => (hasCode(error, "not_found") ? false : Promise.reject(error)),
    );
    const step = this.#takesUsage && (await (step_id ? run.getStep(step_id, { signal }) : run.latestStep({ signal })));
    if (!step) return false;
    const key = `${step.attempt} ${step.step_id}`;
    const totals = this.#totals.get(key) ?? new Map<string, ModelUsage>();
    this.#totals.set(key, totals);
    for (const spent of usage) {
      const model = spent.model.slice(0, 200);
      const total = totals.get(model) ?? { model };
      for (const count of COUNTS) total[count] = (total[count] ?? 0) + (spent[count] ?? 0);
      totals.set(model, total);
    }
    const body = { attempt: step.attempt, usage: [...totals.values()] };
    await transport.request("PUT", `/runs/${segment(run.id)}/steps/${segment(step.step_id)}/sightings`, {
      body,
      signal,
    });
    return true;
  }
}
