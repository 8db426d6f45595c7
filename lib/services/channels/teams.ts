import { factsOf, type Notice } from "@/lib/wording/notice";
import { postJson } from "../egress";
import { byAddress, channelType } from "./channel-type";

/** A text run, unlike a text block, is not read as Markdown, so agents' words cannot hide a link in it. */
const line = (text: string, style: object = {}) => ({
  type: "RichTextBlock",
  inlines: [{ type: "TextRun", text, ...style }],
});

function teamsMessage(notice: Notice) {
  const content = {
    type: "AdaptiveCard",
    version: "1.4",
    body: [
      line(notice.heading, { isSubtle: true }),
      line(notice.title, { weight: "Bolder", size: "Medium" }),
      ...factsOf(notice).map((fact) => line(fact)),
    ],
    actions: [{ type: "Action.OpenUrl", title: "Open in Holdpoint", url: notice.url }],
  };
  // Some flows fail on an attachment that has no `contentUrl`, after Teams has already answered 202.
  const attachment = { contentType: "application/vnd.microsoft.card.adaptive", contentUrl: null, content };
  return { type: "message", attachments: [attachment] };
}

export const teams = channelType({
  label: "Microsoft Teams",
  ...byAddress("teams", { label: "The workflow's address", example: "https://….api.powerplatform.com/…" }),
  async send({ url }, { notice }, egress) {
    await postJson(url, JSON.stringify(teamsMessage(notice)), {}, egress);
  },
});
