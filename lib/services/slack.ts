import { factsOf, type Notice } from "@/lib/contract/notice";
import { head } from "@/lib/contract/text";
import { DeliveryError, type Egress, postJson, tryAgain } from "./egress";

const MAX_SECTION = 3_000;

/** Escaped first and cut after, since escaping makes text up to five times as long. */
function fit(text: string, limit: number): string {
  const escaped = text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
  return escaped.length <= limit ? escaped : `${head(escaped, limit - 1).replace(/&[a-z]*$/, "")}…`;
}

/** Agents' words go in plain text, where they can neither ping nor link. The link is text too: a button needs an app to answer it. */
export function slackMessage(notice: Notice) {
  const plain = (text: string) => ({ type: "plain_text", text: fit(text, MAX_SECTION), emoji: false });
  const link = `<${notice.url}|Open in Holdpoint>`;
  return {
    text: `${fit(notice.heading, 200)}: ${fit(notice.title, 1_000)} ${link}`,
    unfurl_links: false,
    blocks: [
      { type: "context", elements: [plain(notice.heading)] },
      { type: "section", text: plain(notice.title || "Untitled") },
      { type: "context", elements: [plain(factsOf(notice).join("\n"))] },
      { type: "section", text: { type: "mrkdwn", text: link, verbatim: true } },
    ],
  };
}

const PASSING_ERRORS = /^(ratelimited|rate_limited|internal_error|fatal_error|service_unavailable|request_timeout)$/;

export type SlackRef = { channel: string; ts: string };

/** Posts a message, or with `replacing` rewrites one. */
export async function sendBySlackBot(
  bot: { token: string; channel: string },
  notice: Notice,
  replacing: SlackRef | undefined,
  egress: Egress,
): Promise<SlackRef> {
  const body = JSON.stringify({ channel: bot.channel, ...replacing, ...slackMessage(notice) });
  const text = await postJson(
    `${egress.slackApiUrl}/chat.${replacing ? "update" : "postMessage"}`,
    body,
    { Authorization: `Bearer ${bot.token}` },
    egress,
  );
  let reply: { ok?: boolean; error?: string } & SlackRef;
  try {
    reply = JSON.parse(text);
  } catch {
    throw tryAgain("Slack did not answer in JSON.");
  }
  if (reply.ok) return { channel: reply.channel, ts: reply.ts };
  // Slack reports most errors inside a 200.
  const said = `Slack refused it: ${head(String(reply.error), 100)}.`;
  throw PASSING_ERRORS.test(reply.error ?? "") ? tryAgain(said) : new DeliveryError(said);
}
