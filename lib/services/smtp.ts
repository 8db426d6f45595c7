import { isIP, Socket } from "node:net";
import { createTransport, type SendMailOptions } from "nodemailer";
import { oneLine } from "@/lib/text/plain";
import { checkedAddresses, DeliveryError, type Egress, tryAgain } from "./egress";

const TIMEOUT_MS = 8_000;

type Server = { host: string; port: number; secure: boolean; username?: string; password?: string };

type SmtpError = Error & {
  code?: string;
  command?: string;
  response?: string;
  responseCode?: number;
  recipient?: string;
  rejectedErrors?: SmtpError[];
};

/** A server that has read the mail may quote it in its reply, so of such a reply only the codes are repeated. */
function describe({ command = "", response, message, code }: SmtpError): string {
  if (!response) return oneLine(message);
  if (/^(AUTH|MAIL FROM|RCPT TO|STARTTLS)/.test(command)) return oneLine(response, 160);
  return /^\d{3}([ -]\d\.\d{1,3}\.\d{1,3}\b)?/.exec(response)?.[0] ?? `an unreadable reply, ${code}`;
}

const isTemporary = ({ responseCode = 0 }: SmtpError) => responseCode < 500;

const toRefusal = (error: SmtpError) => ({
  recipient: error.recipient ?? "",
  said: describe(error),
  isTemporary: isTemporary(error),
});

/** Resolves to the recipients that the server refused. Any other failure is thrown. */
export async function sendBySmtp(server: Server, mail: SendMailOptions, egress: Egress) {
  const { port, secure, username, password = "" } = server;
  const addresses = await checkedAddresses(server.host, egress);
  const host = (addresses.find(({ family }) => family === 4) ?? addresses[0])?.address;
  const isLocal = /^(127\.|::1$)/.test(host ?? "");
  // A socket of our own, since nodemailer's limits are for each step and a send must end within its lease.
  const socket = new Socket({ signal: egress.signal }).on("error", () => {});
  try {
    egress.signal.throwIfAborted();
    const sent = await createTransport({
      socket,
      host,
      port,
      secure,
      // A password crosses a network only under TLS. A relay on this machine rarely has a certificate.
      requireTLS: Boolean(username) && !isLocal,
      ignoreTLS: isLocal,
      tls: { servername: isIP(server.host) ? undefined : server.host },
      auth: username ? { user: username, pass: password } : undefined,
      connectionTimeout: TIMEOUT_MS,
      greetingTimeout: TIMEOUT_MS,
      socketTimeout: TIMEOUT_MS,
    }).sendMail(mail);
    return ((sent as Pick<SmtpError, "rejectedErrors">).rejectedErrors ?? []).map(toRefusal);
  } catch (thrown) {
    const error = thrown as SmtpError;
    if (error.rejectedErrors) return error.rejectedErrors.map(toRefusal);
    const said = `${server.host}:${port} did not take the mail: ${describe(error)}`;
    throw isTemporary(error) ? tryAgain(said) : new DeliveryError(said);
  }
}
