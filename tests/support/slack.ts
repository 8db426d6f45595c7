import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { text as readText } from "node:stream/consumers";
import { WebSocketServer } from "ws";
import { localServer } from "./local-server";

export const SLACK_TOKENS = { botToken: "xoxb-good", appToken: "xapp-good" };
const ACK_MS = 3_000;

/** Every object at any depth. */
export const nodesOf = (value) =>
  value && typeof value === "object" ? [value, ...Object.values(value).flatMap(nodesOf)] : [];

export const buttonsOf = (message) => nodesOf(message.blocks).filter(({ type }) => type === "button");
export const wordsOf = (message) =>
  nodesOf(message.blocks)
    .flatMap(({ text }) => (typeof text === "string" ? text : []))
    .join("\n");

/** Whether blocks are inside Slack's documented limits. */
export function fitsSlack(blocks, most = 50) {
  const fits = ({ type, text, value, elements, max_length = 0 }) => {
    if (type === "button") return text.text.length <= 75 && value.length <= 2_000;
    if (type === "actions" || type === "context")
      return elements.length > 0 && elements.length <= (type === "actions" ? 25 : 10);
    return max_length <= 3_000 && (typeof text !== "string" || (text.length > 0 && text.length <= 3_000));
  };
  return blocks.length <= most && JSON.stringify(blocks).length <= 13_000 && nodesOf(blocks).every(fits);
}

/** Stands in for Slack's Web API and Socket Mode, for Slack's real clients. */
export async function slackStandIn() {
  const [messages, told, forms, sockets] = [[], [], [], []];
  const [triggers, acks, faults] = [new Map(), new Map(), {}];
  const socketServer = new WebSocketServer({ host: "127.0.0.1", port: 0 });
  await once(socketServer, "listening");
  socketServer.on("connection", (socket) => {
    sockets.push(socket);
    socket.on("error", () => {}).on("close", () => sockets.splice(sockets.indexOf(socket), 1));
    socket.on("message", (frame) => {
      const { envelope_id, payload } = JSON.parse(frame);
      acks.get(envelope_id)(payload);
    });
    socket.send(JSON.stringify({ type: "hello" }));
  });

  const methods = {
    "auth.test": () => ({ team: "Acme", team_id: "T1" }),
    "apps.connections.open": () => ({ url: `ws://127.0.0.1:${socketServer.address().port}` }),
    "chat.postMessage"({ channel, ...message }) {
      const place = { channel: channel.replace("#", "C-"), ts: `${messages.length + 1}.000100` };
      messages.push({ ...message, ...place });
      return place;
    },
    "chat.update"({ channel, ts, ...content }) {
      const index = messages.findIndex((message) => message.channel === channel && message.ts === ts);
      if (index < 0) return { error: "message_not_found" };
      messages[index] = { ...content, channel, ts };
      return { channel, ts };
    },
    "chat.postEphemeral": (message) => void told.push({ user: message.user, words: wordsOf(message) }),
    "views.open"({ trigger_id, view }) {
      const isFresh = Date.now() - triggers.get(trigger_id) < ACK_MS;
      triggers.delete(trigger_id);
      if (!isFresh) return { error: "expired_trigger_id" };
      const form = JSON.parse(view);
      if (form.title.text.length > 24 || form.private_metadata.length > 3_000 || !fitsSlack(form.blocks, 100))
        return { error: "invalid_arguments" };
      return void forms.push(form);
    },
  };
  const server = await localServer(async (request, response) => {
    const method = request.url.slice(1);
    const fields = Object.fromEntries(new URLSearchParams(await readText(request)));
    const blocks = fields.blocks && JSON.parse(fields.blocks);
    const token = method === "apps.connections.open" ? SLACK_TOKENS.appToken : SLACK_TOKENS.botToken;
    const error =
      (await faults[method]?.(fields)) ||
      (request.headers.authorization !== `Bearer ${token}` && "invalid_auth") ||
      (blocks && !(fields.text && fitsSlack(blocks)) && "invalid_blocks");
    const reply = error ? { error } : methods[method]({ ...fields, blocks });
    response.setHeader("Content-Type", "application/json").end(JSON.stringify({ ok: !reply?.error, ...reply }));
  });

  /** Resolves to the acknowledgement's payload, and fails as Slack would if that takes three seconds. */
  function deliver(type, payload, socket = 0) {
    const envelope_id = randomUUID();
    return new Promise((resolve, reject) => {
      acks.set(envelope_id, resolve);
      setTimeout(() => reject(new Error("Not acknowledged within three seconds")), ACK_MS).unref();
      sockets[socket].send(JSON.stringify({ type, envelope_id, accepts_response_payload: true, payload }));
    });
  }

  return {
    ...{ url: server.url, messages, told, forms, sockets },
    /** By method, a function that runs first, with the call's fields. It may hold the call, or return an error code. */
    faults,
    env: {
      HOLDPOINT_SLACK_API_URL: server.url,
      HOLDPOINT_SLACK_BOT_TOKEN: SLACK_TOKENS.botToken,
      HOLDPOINT_SLACK_APP_TOKEN: SLACK_TOKENS.appToken,
    },
    click(id, message, label, { team_id = "T1", socket = 0 } = {}) {
      const { action_id, value } = buttonsOf(message).find(({ text }) => text.text.startsWith(label));
      const trigger_id = randomUUID();
      triggers.set(trigger_id, Date.now());
      const where = { channel: { id: message.channel }, message: { ts: message.ts }, team: { id: "T1" } };
      const press = { type: "block_actions", user: { id, team_id }, trigger_id, actions: [{ action_id, value }] };
      return deliver("interactive", { ...press, ...where }, socket);
    },
    submit(id, form, value, { socket = 0 } = {}) {
      const view = { ...form, state: { values: { note: { note: { type: "plain_text_input", value } } } } };
      return deliver("interactive", { type: "view_submission", user: { id, team_id: "T1" }, view }, socket);
    },
    command(user_id, line) {
      const [command, ...words] = line.split(" ");
      const from = { team_id: "T1", user_id, user_name: user_id.toLowerCase(), channel_id: "C-general" };
      return deliver("slash_commands", { command, text: words.join(" "), ...from });
    },
    close() {
      for (const socket of [...sockets]) socket.terminate();
      socketServer.close();
      server.close();
    },
  };
}
