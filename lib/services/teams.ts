import { factsOf, type Notice } from "@/lib/contract/notice";

/** A text run, unlike a text block, is not read as Markdown, so agents' words cannot hide a link in it. */
const line = (text: string, style: object = {}) => ({
  type: "RichTextBlock",
  inlines: [{ type: "TextRun", text, ...style }],
});

export function teamsMessage(notice: Notice) {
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
  return { type: "message", attachments: [{ contentType: "application/vnd.microsoft.card.adaptive", content }] };
}
