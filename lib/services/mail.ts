import { isIP, Socket } from "node:net";
import { createTransport } from "nodemailer";
import { factsOf, type Notice } from "@/lib/contract/notice";
import { oneLine } from "@/lib/contract/text";
import { checkedAddresses, DeliveryError, type Egress, tryAgain } from "./egress";

const TIMEOUT_MS = 8_000;

/** Plain text only, with the link first, so that no address in an agent's words can pass for it. */
export async function sendMail(
  server: { url: string; from: string; to: string[] },
  notice: Notice,
  id: string,
  egress: Egress,
): Promise<void> {
  const url = new URL(server.url);
  const addresses = await checkedAddresses(url.hostname, egress);
  const host = (addresses.find(({ family }) => family === 4) ?? addresses[0])?.address;
  const secure = url.protocol === "smtps:";
  const isLocal = /^(127\.|::1$)/.test(host ?? "");
  // A socket of our own, since nodemailer's limits are for each step and a send must end within its lease.
  const socket = new Socket({ signal: egress.signal }).on("error", () => {});
  try {
    egress.signal.throwIfAborted();
    await createTransport({
      socket,
      host,
      port: Number(url.port) || (secure ? 465 : 587),
      secure,
      // A password crosses a network only under TLS. A relay on this machine rarely has a certificate.
      requireTLS: Boolean(url.username) && !isLocal,
      ignoreTLS: isLocal,
      tls: { servername: isIP(url.hostname) ? undefined : url.hostname },
      auth: url.username
        ? { user: decodeURIComponent(url.username), pass: decodeURIComponent(url.password) }
        : undefined,
      connectionTimeout: TIMEOUT_MS,
      greetingTimeout: TIMEOUT_MS,
      socketTimeout: TIMEOUT_MS,
    }).sendMail({
      from: server.from,
      to: server.to,
      messageId: `<${id}@${new URL(notice.url).hostname}>`,
      headers: { "Auto-Submitted": "auto-generated" },
      subject: oneLine(`[Holdpoint] ${notice.heading}: ${notice.title}`, 150),
      text: [notice.heading, notice.url, "", notice.title, "", ...factsOf(notice), ""].join("\n"),
    });
  } catch (error) {
    const { responseCode = 0, message } = error as Error & { responseCode?: number };
    const said = `${url.host} did not take the mail: ${oneLine(message)}`;
    throw responseCode >= 500 ? new DeliveryError(said) : tryAgain(said);
  }
}
