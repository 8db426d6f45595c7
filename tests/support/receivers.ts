import { once } from "node:events";
import { simpleParser } from "mailparser";
import { SMTPServer } from "smtp-server";
import { localServer } from "./local-server";

const smtpError = (responseCode, message) => Object.assign(new Error(message), { responseCode });

/**
 * A real SMTP server that keeps what it gets. `refusals` maps a recipient to the code with which it is refused.
 * A mail whose subject has "spam" in it is refused by a reply that quotes the subject.
 */
export async function mailServer(wanted = "p@ss") {
  const [mails, refusals] = [[], {}];
  const server = new SMTPServer({
    allowInsecureAuth: true,
    authOptional: true,
    disabledCommands: ["STARTTLS"],
    disableReverseLookup: true,
    closeTimeout: 100,
    onAuth: ({ password }, _session, done) =>
      password === wanted ? done(null, { user: "u" }) : done(new Error("Wrong password")),
    onRcptTo: ({ address }, _session, done) =>
      done(refusals[address] && smtpError(refusals[address], "No such mailbox")),
    async onData(stream, { envelope }, done) {
      const mail = await simpleParser(stream);
      if (mail.subject.includes("spam")) return done(smtpError(554, `5.7.1 Refused: ${mail.subject}`));
      done(null, String(mails.push({ ...mail, recipients: envelope.rcptTo.map(({ address }) => address) })));
    },
  });
  server.on("error", () => {});
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.server.address();
  const destination = {
    type: "email",
    url: `smtp://u:p%40ss@127.0.0.1:${port}`,
    from: "holdpoint@example.com",
    to: ["oncall@example.com"],
  };
  return { mails, refusals, port, destination, close: () => server.close() };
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
    if (path === "/teams") {
      const { content, contentUrl } = body.attachments?.[0] ?? {};
      const isCard = content?.type === "AdaptiveCard" && contentUrl === null;
      return response.writeHead(text.length < 28_000 && isCard ? 202 : 400).end();
    }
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
