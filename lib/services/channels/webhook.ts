import { Webhook } from "standardwebhooks";
import { postJson } from "../egress";
import { byAddress, channelType } from "./channel-type";

export const webhook = channelType({
  label: "Signed webhook",
  ...byAddress("webhook", { label: "Address", example: "https://example.com/hooks/holdpoint" }),
  signs: true,
  async send({ url, signingSecret = "" }, { id, notice }, egress) {
    const { type, heading: _heading, review, ...rest } = notice;
    const now = new Date();
    const body = JSON.stringify({ type, timestamp: now.toISOString(), data: { ...review, ...rest } });
    const headers = {
      "webhook-id": id,
      "webhook-timestamp": String(Math.floor(now.getTime() / 1_000)),
      "webhook-signature": new Webhook(signingSecret).sign(id, now, body),
    };
    await postJson(url, body, headers, egress);
  },
});
