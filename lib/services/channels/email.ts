import { unescape as percentDecode } from "node:querystring";
import { z } from "zod";
import { anyCase, integer, optional } from "@/lib/contract/fields";
import type { JsonObject } from "@/lib/text/json";
import { oneLine, plural } from "@/lib/text/plain";
import { factsOf } from "@/lib/wording/notice";
import { DeliveryError } from "../egress";
import { sendBySmtp } from "../smtp";
import { channelType } from "./channel-type";

const Address = z.email("Expected an e-mail address.");

const Host = z
  .string()
  .max(253)
  .refine(
    (host) => z.hostname().safeParse(host).success || z.ipv6().safeParse(host).success || /^\w[\w.-]*$/.test(host),
    "Expected only the server's name, such as mail.example.com.",
  );

const SmtpUrl = z
  .url({ protocol: /^smtps?$/, error: "Expected smtp://user:password@host:port, or smtps://…", abort: true })
  .max(4_096)
  // A "#", "/" or "?" ends an address's password early, and the user's name would then be taken for the server.
  .refine(
    (url) => !/^[^/]*\/\/[^/?#]*[/?#].*@/.test(url),
    "This password cannot stand in an address. Send host, username and password as separate fields.",
  );

const Fields = z.strictObject({
  type: z.literal("email"),
  host: optional(Host),
  port: optional(integer(1, 65_535)).describe("By default 587, or 465 with tls"),
  security: optional(anyCase(["starttls", "tls"])).describe("By default tls on port 465, and starttls on any other"),
  username: optional(z.string().min(1).max(4_096)),
  password: optional(z.string().min(1).max(4_096)),
  url: optional(SmtpUrl).describe("In place of the five fields before it"),
  from: Address,
  to: z.array(Address, "Name at least one recipient.").min(1, "Name at least one recipient.").max(50),
});
type Fields = z.output<typeof Fields>;

const Destination = Fields.refine(({ host, url }) => host || url, { path: ["host"], error: "Name the mail server." })
  .refine(
    ({ url, host, port, security, username, password }) => !url || !(host ?? port ?? security ?? username ?? password),
    {
      path: ["url"],
      error: "Give either url or the separate fields, not both.",
    },
  )
  .refine(({ username, password }) => username || !password, {
    path: ["username"],
    error: "A password needs a user name.",
  });

function upgrade(fields: JsonObject): JsonObject {
  const { url, ...rest } = fields;
  const address = SmtpUrl.safeParse(url).data;
  if (!address || rest.host) return fields;
  const { hostname, port, protocol, username, password } = new URL(address);
  return {
    host: hostname.replace(/^\[|\]$/g, ""),
    port: Number(port) || undefined,
    security: protocol === "smtps:" ? "tls" : "starttls",
    // Unlike decodeURIComponent, this leaves a "%" that starts no escape as it is.
    username: percentDecode(username) || undefined,
    password: (username && percentDecode(password)) || undefined,
    ...rest,
  };
}

function serverOf({ host = "", port, security, username, password }: Fields) {
  const secure = security ? security === "tls" : port === 465;
  return { host, port: port ?? (secure ? 465 : 587), secure, username, password };
}

export const email = channelType<Fields, { accepted: string[] }>({
  label: "E-mail",
  schema: Destination,
  form: [
    { name: "host", label: "SMTP server", example: "mail.example.com" },
    { name: "port", label: "Port", example: "587", takes: "number", optional: true },
    {
      name: "security",
      label: "Encryption",
      optional: true,
      options: { "": "TLS on port 465, else STARTTLS", starttls: "STARTTLS", tls: "TLS" },
    },
    // Some providers use a token as the user name.
    { name: "username", label: "User name", secret: true, optional: true },
    { name: "password", label: "Password", takes: "password", secret: true, optional: true, onlyFor: "host" },
    { name: "from", label: "From", example: "holdpoint@example.com" },
    { name: "to", label: "To, separated by commas", example: "oncall@example.com", takes: "list" },
  ],
  upgrade,
  leadsTo: ({ to }) => to.join(", "),
  identity(destination) {
    const { host, port } = serverOf(destination);
    return [host, port, ...new Set(destination.to.map((address) => address.toLowerCase()).sort())]
      .join(" ")
      .toLowerCase();
  },
  toPerson(destination, address) {
    if (!Address.safeParse(address).success) throw new DeliveryError("A person's e-mail address is not valid.");
    return { ...destination, to: [address] };
  },
  reaches: ({ to }, approvers, address) => [...to, ...approvers].some((other) => sameAddress(other, address)),
  async send(destination, { id, notice, earlier, approvers = [] }, egress) {
    const { from } = destination;
    // An SSO provider may have sent anything as an address.
    const all = [...destination.to, ...approvers.filter((address) => Address.safeParse(address).success)];
    const to = all.filter((address, index) => all.findIndex((other) => sameAddress(address, other)) === index);
    const recipients = to.filter((address) => !earlier?.accepted.includes(address));
    if (recipients.length === 0) return earlier;
    const server = serverOf(destination);
    const mail = {
      from,
      to,
      messageId: `<${id}@${new URL(notice.url).hostname}>`,
      headers: { "Auto-Submitted": "auto-generated" },
      subject: oneLine(`[Holdpoint] ${notice.heading}: ${notice.title}`, 150),
      // Plain text only, with the link first, so that no address in an agent's words can pass for it.
      text: [notice.heading, notice.url, "", notice.title, "", ...factsOf(notice), ""].join("\n"),
    };
    const refusals = await sendBySmtp(server, { ...mail, envelope: { from, to: recipients } }, egress);
    if (refusals.length === 0) return undefined;

    // The receipt keeps a further try from mailing those who already have the message.
    const accepted = to.filter((address) => !refusals.some(({ recipient }) => sameAddress(recipient, address)));
    const refused = refusals.map(({ recipient, said }) => `${recipient} (${said})`).join(", ");
    throw new DeliveryError(
      `It reached ${accepted.length} of ${plural(to.length, "recipient")}. ${server.host} refused ${refused}.`,
      {
        retryAfterMs: refusals.some(({ isTemporary }) => isTemporary) ? 0 : undefined,
        receipt: accepted.length > 0 ? { accepted } : undefined,
      },
    );
  },
});

const sameAddress = (one: string, other: string) => one.toLowerCase() === other.toLowerCase();
