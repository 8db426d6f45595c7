import { z } from "zod";
import { Id, PageQuery, pageOf } from "@/lib/contract/fields";
import { Message, MessageInput, ReceiptInput } from "@/lib/contract/messages";
import { confirmMessages, listMessages, sendMessage, withdrawMessage } from "@/lib/server/messages/manage";
import { RunParams, route } from "../route";

export const messageRoutes = [
  route({
    method: "POST",
    path: "/runs/{run}/messages",
    summary: "A person tells a running agent something",
    params: RunParams,
    body: MessageInput,
    reply: Message,
    handle: (ctx, { params, body }) => sendMessage(ctx, params.run, body),
  }),
  route({
    method: "GET",
    path: "/runs/{run}/messages",
    summary: "List what people told a run's agent, newest first",
    params: RunParams,
    query: PageQuery,
    reply: pageOf(Message),
    handle: (ctx, { params, query }) => listMessages(ctx, params.run, query),
  }),
  route({
    method: "DELETE",
    path: "/runs/{run}/messages/{id}",
    summary: "A person withdraws a message that still waits",
    params: RunParams.extend({ id: Id }),
    reply: Message,
    handle: (ctx, { params }) => withdrawMessage(ctx, params.run, params.id),
  }),
  route({
    method: "POST",
    path: "/runs/{run}/receipts",
    summary: "Confirm that the model has got messages",
    params: RunParams,
    body: ReceiptInput,
    reply: z.object({ confirmed: z.int() }),
    handle: (ctx, { params, body }) => confirmMessages(ctx, params.run, body),
  }),
];
