import { once } from "node:events";
import { simpleParser } from "mailparser";
import { SMTPServer } from "smtp-server";
import { localServer } from "./local-server";

/** A real SMTP server that keeps what it gets. */
export async function mailServer() {
  const mails = [];
  const server = new SMTPServer({
    allowInsecureAuth: true,
    disableReverseLookup: true,
    closeTimeout: 100,
    onAuth: ({ password }, _session, done) =>
      password === "p@ss" ? done(null, { user: "u" }) : done(new Error("Wrong password")),
    onData: (stream, _session, done) => simpleParser(stream).then((mail) => done(null, String(mails.push(mail)))),
  });
  server.on("error", () => {});
  await once(server.listen(0, "127.0.0.1"), "listening");
  const destination = {
    type: "email",
    url: `smtp://u:p%40ss@127.0.0.1:${server.server.address().port}`,
    from: "holdpoint@example.com",
    to: ["oncall@example.com"],
  };
  return { mails, destination, close: () => server.close() };
}

/** What Slack refuses, by its documented limits. */
function slackObjection({ text, blocks = [] }) {
  const texts = blocks.flatMap((block) => [block.text ?? [], block.elements ?? []].flat());
  if (!text || text.length > 40_000 || blocks.length > 50) return "invalid_payload";
  return texts.some((each) => each.text.length < 1 || each.text.length > 3_000) ||
    JSON.stringify(blocks).length > 13_000
    ? "invalid_blocks"
    : undefined;
}

/** Stands in for Slack (/slack, /api/chat.*), Teams (/teams) and any other receiver. `faults` are played first, one for each request. */
export async function receiver() {
  const [requests, faults] = [[], []];
  const server = await localServer(async (request, response) => {
    const text = Buffer.concat(await request.toArray()).toString();
    const { url: path, headers } = request;
    const body = JSON.parse(text);
    requests.push({ path, headers, text, body });
    if (faults.length > 0) return faults.shift()(response);
    if (path === "/slack")
      return response.writeHead(slackObjection(body) ? 400 : 200).end(slackObjection(body) ?? "ok");
    if (path === "/teams")
      return response
        .writeHead(text.length < 28_000 && body.attachments?.[0].content.type === "AdaptiveCard" ? 202 : 400)
        .end();
    if (!path.startsWith("/api/")) return response.end();
    const known = path === "/api/chat.postMessage" || (body.channel === "C1" && body.ts === "1.000100");
    const error =
      headers.authorization !== "Bearer xoxb-good"
        ? "invalid_auth"
        : known
          ? slackObjection(body)
          : "message_not_found";
    response.end(JSON.stringify(error ? { ok: false, error } : { ok: true, channel: "C1", ts: "1.000100" }));
  });
  return { ...server, requests, faults };
}
