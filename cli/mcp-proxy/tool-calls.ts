import { messageOf } from "@/cli/output";
import { fieldsOf, isJsonObject } from "@/lib/text/json";
import type { Review } from "@/sdk/types";
import type { Asking, Consents, Verdict } from "./consents";
import { ERRORS, errorReply, log, type Message, metaOf, pick } from "./messages";
import type { ProxyRun } from "./proxy-run";
import { notRun, observationOf, withRemark } from "./results";
import { isLaterRound, Rounds } from "./rounds";
import type { ServedFolder } from "./served";
import type { ServerLink } from "./server-link";
import type { ToolList } from "./tool-list";

/** Any other field is left out, since a server that ignores case would take `Arguments` for the arguments. */
const CALL_FIELDS = ["name", "_meta", "task", "requestState"];
const PROGRESS_MS = 10_000;
/** A result is held back this long at most, for the advice and messages that recording it brings. */
const RECORDING_MS = 3_000;

const waitingText = ({ url }: Review) =>
  `This call has not run yet: it is waiting for a person's decision in Holdpoint, at ${url}. This is no refusal. Make exactly the same call again to go on waiting; once it is allowed, it runs once. Do not try to reach the same end another way.`;
const REPLACED =
  "This call was not run, because an identical one came while it waited for a person, and took its place.";
const NO_SUCH_ROUND =
  "This call was not run, because it does not continue a call with the same arguments. Make it again from the start.";

export type CallParts = {
  serverName: string;
  waitMs: number;
  folder: ServedFolder;
  tools: ToolList;
  server: ServerLink;
  run: ProxyRun;
  consents: Consents;
  toClient(message: Message): void;
  /** Aborted when the client or the server has gone. */
  closing: AbortSignal;
};

/** The only way by which `tools/call` reaches the server. */
export class ToolCalls {
  readonly #rounds = new Rounds();

  constructor(private readonly parts: CallParts) {}

  /** Resolves to nothing for a call that was cancelled. */
  async answer(call: Message, cancelled: AbortSignal): Promise<Message | undefined> {
    const { serverName, waitMs, folder, tools, server } = this.parts;
    const params = fieldsOf(call.params);
    const args = params.arguments ?? {};
    if (typeof params.name !== "string" || !params.name || !isJsonObject(args))
      return errorReply(call.id, ERRORS.params, "A tool call needs a name, and its arguments must be an object.");
    const round = isLaterRound(params) ? this.#rounds.take(params) : undefined;
    if (isLaterRound(params) && !round) return notRun(call, NO_SUCH_ROUND);

    const overdue = new AbortController();
    const timer = setTimeout(() => overdue.abort(), waitMs);
    const { annotations, inputSchema } = await tools.describe(call, server);
    const heading = round?.heading ?? {
      call_id: crypto.randomUUID(),
      claim: crypto.randomUUID(),
      tool: `mcp__${serverName}__${params.name}`,
      cwd: folder.path,
      annotations,
    };
    const asking = { heading, args, isRound: round !== undefined, cancelled, overdue: overdue.signal };
    const { verdict, progressSent } = await this.#ask(call, asking);
    clearTimeout(timer);
    if (verdict.kind === "cancelled") return undefined;
    if (verdict.kind === "waiting") return notRun(call, waitingText(verdict.review));
    if (verdict.kind !== "allowed") return notRun(call, verdict.kind === "refused" ? verdict.message : REPLACED);

    const allowed = { ...pick(params, CALL_FIELDS), arguments: verdict.args, inputResponses: round?.inputResponses };
    const response = await server.ask({ ...call, params: allowed }, { signal: cancelled, inputSchema, progressSent });
    const result = fieldsOf(response?.result);
    if (result.resultType !== "input_required") return this.#record(verdict, response);
    this.#rounds.expect(params, verdict.heading, result);
    return response;
  }

  /** Reports progress while the call is held, if the client has asked for it. */
  async #ask(call: Message, asking: Omit<Asking, "onWaiting">): Promise<{ verdict: Verdict; progressSent: number }> {
    const { consents, toClient, closing } = this.parts;
    const { progressToken } = metaOf(call);
    let progressSent = 0;
    let ticking: NodeJS.Timeout | undefined;

    function onWaiting({ url }: Review): void {
      const message = `Waiting for a person's decision in Holdpoint: ${url}`;
      log(message);
      if (progressToken === undefined || ticking) return;
      const params = () => ({ progressToken, progress: progressSent++, message });
      const report = () => toClient({ jsonrpc: "2.0", method: "notifications/progress", params: params() });
      ticking = setInterval(report, PROGRESS_MS);
      report();
    }

    const verdict = await consents
      .obtain({ ...asking, cancelled: AbortSignal.any([asking.cancelled, closing]), onWaiting })
      .catch((error): Verdict => {
        const message = `Holdpoint could not check this call, so it was not run. ${messageOf(error)}`;
        log(message);
        return { kind: "refused", message };
      });
    clearInterval(ticking);
    if (verdict.kind !== "cancelled" || asking.cancelled.aborted) return { verdict, progressSent };
    return { verdict: { kind: "refused", message: `This call was not run. ${closing.reason}` }, progressSent };
  }

  /** The call has run, so its result goes to the client even if Holdpoint cannot record it. */
  async #record({ heading, remark }: Extract<Verdict, { kind: "allowed" }>, response: Message | undefined) {
    const { requests } = this.parts.run;
    const observed = await requests
      .observe({ call_id: heading.call_id, ...observationOf(response) }, { signal: AbortSignal.timeout(RECORDING_MS) })
      .catch((error) => void log(`Holdpoint could not record a result. ${messageOf(error)}`));
    const { text, confirm } = requests.inbox.take(observed);
    const remarks = [remark, text].filter(Boolean).join("\n\n");
    const told = response && remarks && withRemark(response, remarks);
    if (!told) return response;
    void confirm();
    return told;
  }
}
