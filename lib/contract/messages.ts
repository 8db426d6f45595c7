import { z } from "zod";
import { Id, optional } from "./fields";
import { MAX_MESSAGE_LENGTH } from "./limits";

export const MessageInput = z.strictObject({
  text: z
    .string()
    .max(MAX_MESSAGE_LENGTH, `At most ${MAX_MESSAGE_LENGTH} characters.`)
    .regex(/\S/, "A message needs text."),
  request_id: optional(Id).describe("Repeat it in a retry, so that the message is not sent twice"),
});
export type MessageInput = z.output<typeof MessageInput>;

export const Message = z
  .object({
    id: z.string(),
    text: z.string(),
    author: z.string(),
    status: z
      .enum(["waiting", "handed_over", "delivered", "withdrawn", "run_ended"])
      .describe("`handed_over` becomes `delivered` only when the client confirms that the model got it"),
    created_at: z.string(),
    handed_over_at: z.string().nullable(),
    delivered_at: z.string().nullable(),
  })
  .meta({ id: "Message" });
export type Message = z.infer<typeof Message>;

/** `run_ended` is a waiting message of a run that has ended, and may be reopened. */
export type StoredMessageStatus = Exclude<Message["status"], "run_ended">;

export const HandedMessage = Message.pick({ id: true, text: true, author: true }).extend({
  guidance: z.string().describe("The message as the model should hear it"),
});
export type HandedMessage = z.infer<typeof HandedMessage>;

export const ReceiptInput = z.strictObject({
  ids: z.array(Id).min(1).max(500).describe("The messages that the model has got"),
});
export type ReceiptInput = z.output<typeof ReceiptInput>;
