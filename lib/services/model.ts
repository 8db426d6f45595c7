import { readBounded } from "./read-bounded";

export type ModelServer = { url: string; key?: string; model: string };

export type Message = { role: "user" | "assistant"; content: string };

const MAX_REPLY_BYTES = 1024 * 1024;

/** The one JSON object in a model's text, which may also hold reasoning, a code fence or prose. */
export function findJsonObject(content: string): unknown {
  const text = content.slice(content.lastIndexOf("</think>") + 1);
  if (text.includes("<think>")) throw new Error("Its reply ended while it was still thinking.");
  const found = new Map<string, unknown>();
  for (
    let start = text.indexOf("{"), tries = 0;
    start !== -1 && tries < 50;
    start = text.indexOf("{", start + 1), tries++
  ) {
    for (
      let end = text.indexOf("}", start), ends = 0;
      end !== -1 && ends < 50;
      end = text.indexOf("}", end + 1), ends++
    ) {
      try {
        const value: unknown = JSON.parse(text.slice(start, end + 1));
        found.set(JSON.stringify(value), value);
        start = end;
        break;
      } catch {}
    }
  }
  // With two, one may be a quotation of what the agent wanted it to say.
  if (found.size !== 1)
    throw new Error(found.size ? "Its reply held more than one answer." : "Its reply held no JSON.");
  return [...found.values()][0];
}

type Completion = { error?: unknown; choices?: { finish_reason?: string; message?: { content?: unknown } }[] };

/** Asks an OpenAI-compatible server for one JSON object. Errors name the cause, and never quote the server. */
export async function askForJson(
  server: ModelServer,
  ask: { name: string; instructions: string; schema: object; history?: Message[]; message: string },
  signal: AbortSignal,
) {
  const send = (more: object) =>
    fetch(`${server.url.replace(/\/+$|\/chat\/completions$/g, "")}/chat/completions`, {
      method: "POST",
      signal,
      redirect: "error",
      headers: { "Content-Type": "application/json", ...(server.key && { Authorization: `Bearer ${server.key}` }) },
      body: JSON.stringify({
        model: server.model,
        messages: [
          { role: "system", content: ask.instructions },
          ...(ask.history ?? []),
          { role: "user", content: ask.message },
        ],
        ...more,
      }),
    }).catch(() =>
      Promise.reject(new Error(signal.aborted ? "It did not answer in time." : "Its server cannot be reached.")),
    );

  let response = await send({
    response_format: { type: "json_schema", json_schema: { name: ask.name, strict: true, schema: ask.schema } },
  });
  // Some servers refuse a schema. The instructions repeat it.
  if (response.status === 400) response = await send({});
  if (!response.ok) throw new Error(`Its server answered HTTP ${response.status}.`);

  const text = await readBounded(response, MAX_REPLY_BYTES);
  let completion: Completion | null;
  try {
    completion = JSON.parse(text);
  } catch {
    throw new Error("Its server did not answer in JSON.");
  }
  const choice = completion?.choices?.[0];
  // Once generation has begun, some servers report an error inside a 200.
  if (completion?.error || choice?.finish_reason === "error") throw new Error("Its server reported an error.");
  if (choice?.finish_reason === "length") throw new Error("Its reply was cut off.");
  if (typeof choice?.message?.content !== "string") throw new Error("Its reply was empty.");
  return findJsonObject(choice.message.content);
}
