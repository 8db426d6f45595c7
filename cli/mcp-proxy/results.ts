import { fieldsOf, isJsonObject, stringifyExact } from "@/lib/text/json";
import { parse } from "@/sdk/json";
import type { Observation } from "@/sdk/types";
import { ERRORS, errorReply, type Message, versionInRequest } from "./messages";

/** A client checks any other result against the tool's output schema, so this one is marked as an error. */
export function notRun(call: Message, text: string): Message {
  // A client that asked for a task cannot read a tool's result here.
  if (fieldsOf(call.params).task) return errorReply(call.id, ERRORS.request, text);
  const resultType = versionInRequest(call) && "complete";
  return { jsonrpc: "2.0", id: call.id, result: { resultType, content: [{ type: "text", text }], isError: true } };
}

/** Nothing if the response has no place that a model reads. */
export function withRemark(response: Message, remark: string): Message | undefined {
  const { result, error } = response;
  const text = `Holdpoint: ${remark}`;
  if (isJsonObject(error)) return { ...response, error: { ...error, message: `${error.message}\n\n${text}` } };
  if (!isJsonObject(result) || result.task) return undefined;
  const content = [...(Array.isArray(result.content) ? result.content : []), { type: "text", text }];
  return { ...response, result: { ...result, content } };
}

/** Without a response, the client has cancelled the call. */
export function observationOf(response: Message | undefined): Omit<Observation, "call_id"> {
  if (!response) return { success: false, cancelled: true, err_summary: "The client cancelled the call while it ran." };
  if (response.error) return { success: false, err_summary: String(fieldsOf(response.error).message) };
  const { content, isError } = fieldsOf(response.result);
  const blocks = Array.isArray(content) ? content.map(fieldsOf) : [];
  const texts = blocks.flatMap(({ text }) => (typeof text === "string" ? [text] : []));
  const isOnlyText = texts.length > 0 && texts.length === blocks.length;
  return {
    success: isError !== true,
    output: isOnlyText ? texts.join("\n") : parse(stringifyExact(response.result)),
    err_summary: isError === true ? texts.join(" ").slice(0, 500) || "The tool reported an error." : undefined,
  };
}
