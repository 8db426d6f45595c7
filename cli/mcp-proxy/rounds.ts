// A server can answer a call with `input_required`. The client then repeats the call under a new id, with the answers.
import { fieldsOf, type JsonObject } from "@/lib/text/json";
import { digestOf } from "./consents";
import { pick } from "./messages";
import type { Heading } from "./proxy-run";

type Round = { key: string; heading: Heading; asked: string[] };

export const isLaterRound = (params: JsonObject) => params.requestState != null || params.inputResponses != null;

const keyOfRound = (params: JsonObject, requestState: unknown) =>
  digestOf(params.name, params.arguments ?? {}, requestState ?? null);

/** A server may trust its own state over the arguments, so each state is good once, and only with the call that got it. */
export class Rounds {
  readonly #open: Round[] = [];

  expect(params: JsonObject, heading: Heading, { requestState, inputRequests }: JsonObject): void {
    this.#open.push({ key: keyOfRound(params, requestState), heading, asked: Object.keys(fieldsOf(inputRequests)) });
  }

  /** The call that these parameters continue, and the answers to what the server asked. */
  take(params: JsonObject): { heading: Heading; inputResponses: JsonObject | undefined } | undefined {
    const key = keyOfRound(params, params.requestState);
    const at = this.#open.findIndex((round) => round.key === key);
    const [round] = at === -1 ? [] : this.#open.splice(at, 1);
    if (!round) return undefined;
    const inputResponses = params.inputResponses ? pick(fieldsOf(params.inputResponses), round.asked) : undefined;
    return { heading: round.heading, inputResponses };
  }
}
