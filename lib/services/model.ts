import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import { APICallError, defaultSettingsMiddleware, generateText, RetryError, wrapLanguageModel } from "ai";
import { z } from "zod";
import { isJsonObject } from "@/lib/text/json";
import { findJsonObject } from "./find-json";
import { readBounded } from "./read-bounded";

export type ModelServer = { url: string; key?: string; headers?: Record<string, string>; model: string };

export type Message = { role: "user" | "assistant"; content: string };

type Ask = { name: string; instructions: string; schema: z.ZodObject; history?: Message[]; message: string };

const MAX_REPLY_BYTES = 1024 * 1024;
/** The AI SDK honours a `Retry-After` below this. Given a longer one, it would retry early. */
const LONGEST_WAIT_MS = 60_000;

export class ModelServerError extends Error {
  constructor(
    readonly status: number,
    readonly isBusy: boolean,
  ) {
    super(`Its server ${isBusy ? "is busy, and " : ""}answered HTTP ${status}.`);
  }
}

/** Strict servers want every field required, and no other. */
export function jsonSchemaOf(schema: z.ZodObject): object {
  const { properties = {} } = z.toJSONSchema(schema, { io: "input" });
  return { type: "object", properties, required: Object.keys(properties), additionalProperties: false };
}

/** How long a refusal asks us to wait, or nothing if it does not ask for another try. */
function waitAskedBy({ status, headers }: Response): number | undefined {
  const after = headers.get("retry-after");
  if (after === null) return status === 429 ? 0 : undefined;
  return Number(after) * 1_000 || Date.parse(after) - Date.now() || 0;
}

/** An agent is waiting, so the AI SDK gets to retry only what the server says will pass, and before the deadline. */
const fetchBefore =
  (deadline: number): typeof fetch =>
  async (url, init) => {
    // A redirect would take the key to another server.
    const response = await fetch(url, { ...init, redirect: "error" }).catch(() =>
      Promise.reject(new Error("Its server cannot be reached.")),
    );
    const body = await readBounded(response, MAX_REPLY_BYTES);
    const wait = waitAskedBy(response);
    if (!response.ok && (wait === undefined || wait >= Math.min(LONGEST_WAIT_MS, deadline - Date.now())))
      throw new ModelServerError(response.status, wait !== undefined);
    return new Response(body || null, response);
  };

function modelAt({ url, key, headers, model }: ModelServer, deadline: number) {
  const { origin, pathname, searchParams } = new URL(url);
  // Azure takes an API key in a header of its own.
  const isAzure = searchParams.has("api-version") || origin.endsWith(".azure.com");
  return createOpenAICompatible({
    name: "model",
    baseURL: origin + pathname.replace(/(\/chat\/completions)?\/*$/, ""),
    queryParams: Object.fromEntries(searchParams),
    headers: { ...(key && { authorization: `Bearer ${key}` }), ...(key && isAzure && { "api-key": key }), ...headers },
    supportsStructuredOutputs: true,
    fetch: fetchBefore(deadline),
  })(model);
}

const reportsError = (body: unknown) => isJsonObject(body) && Boolean(body.error);

/** The AI SDK's errors quote the server, whose words may hold a key or an agent's text. */
function inOurWords(error: unknown): Error {
  if (RetryError.isInstance(error)) return inOurWords(error.lastError);
  if (error instanceof ModelServerError || (error instanceof Error && error.name === "Error")) return error;
  if (!APICallError.isInstance(error) || !error.statusCode) return new Error("Its reply could not be read.");
  if (error.statusCode >= 300) return new ModelServerError(error.statusCode, true);
  return new Error(
    /^\s*\{.*"error"\s*:/s.test(error.responseBody ?? "")
      ? "Its server reported an error."
      : "Its server did not answer in JSON of the expected form.",
  );
}

/** Asks an OpenAI-compatible server for one JSON object. `tokensRead` is the prompt's size as the server counted it. */
export async function askForJson(
  server: ModelServer,
  { name, instructions, schema, history = [], message }: Ask,
  { signal, timeoutMs }: { signal: AbortSignal; timeoutMs: number },
): Promise<{ reply: unknown; tokensRead: number | undefined }> {
  const timeout = AbortSignal.timeout(timeoutMs);
  const plain = modelAt(server, Date.now() + timeoutMs);
  // Not `Output.object`, which would refuse an answer with reasoning or prose around it.
  const responseFormat = { type: "json", name, schema: jsonSchemaOf(schema) } as const;
  const held = wrapLanguageModel({
    model: plain,
    middleware: defaultSettingsMiddleware({ settings: { responseFormat } }),
  });
  const generate = (model: typeof plain) =>
    generateText({
      model,
      system: instructions,
      messages: [...history, { role: "user", content: message }],
      abortSignal: AbortSignal.any([signal, timeout]),
    }).catch((error) => Promise.reject(timeout.aborted ? new Error("It did not answer in time.") : inOurWords(error)));

  const { text, finishReason, rawFinishReason, response, usage } = await generate(held).catch((error) =>
    // Some servers refuse a schema. The instructions repeat it.
    error instanceof ModelServerError && error.status === 400 ? generate(plain) : Promise.reject(error),
  );
  // Once generation has begun, some servers report an error inside a 200.
  if (reportsError(response.body) || rawFinishReason === "error") throw new Error("Its server reported an error.");
  if (finishReason === "length" || finishReason === "content-filter") throw new Error("Its reply was cut off.");
  if (!text) throw new Error("Its reply was empty.");
  return { reply: findJsonObject(text), tokensRead: usage.inputTokens };
}
