import { z } from "zod";
import { MAX_NOTE_LENGTH } from "@/lib/contract/limits";
import { ACTIONS, type Action, REVIEW_KINDS, ReviewId, type ReviewKind } from "@/lib/contract/reviews";
import { head } from "@/lib/text/plain";
import { type BriefPart, refusalLabel, yesLabel } from "@/lib/wording/brief";
import { factsOf, type Notice } from "@/lib/wording/notice";
import type { SealedBrief } from "../channels/channel-type";

const MAX_SECTION = 3_000;
const MAX_INPUT = 3_000;

/** The text is escaped before it is cut, because escaping can make it five times as long. */
export function fit(text: string, limit = MAX_SECTION): string {
  const escaped = text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
  return escaped.length <= limit ? escaped : `${head(escaped, limit - 1).replace(/&[a-z]*$/, "")}…`;
}

const plain = (text: string) => ({ type: "plain_text", text: fit(text), emoji: false });

/**
 * Agents' words go in plain text, where they can neither ping nor link. The link is text too: a button needs an app to
 * answer it. `more` goes before the link.
 */
export function slackMessage(notice: Notice, more: object[] = []) {
  const link = `<${notice.url}|Open in Holdpoint>`;
  return {
    // Slack links the addresses in this text and may fetch them, so it has none of the agent's words.
    text: `${fit(notice.heading, 200)}: ${link}`,
    unfurl_links: false,
    unfurl_media: false,
    blocks: [
      { type: "context", elements: [plain(notice.heading)] },
      { type: "section", text: plain(notice.title || "Untitled") },
      { type: "context", elements: [plain(factsOf(notice).join("\n"))] },
      ...more,
      { type: "section", text: { type: "mrkdwn", text: link, verbatim: true } },
    ],
  };
}

/** What a button carries back. The form for a refusal's note carries it on. */
export const Choice = z.object({
  message: z.string().regex(/^msg_[\w-]{1,40}$/),
  review: ReviewId,
  kind: z.enum(REVIEW_KINDS),
  action: z.enum(ACTIONS),
  /** Only a yes has one. */
  seal: z.string().optional(),
});
export type Choice = z.infer<typeof Choice>;

/** Slack reads no markup in the text elements of rich text, and keeps their spaces and line breaks. */
function partBlock({ label, text, code }: BriefPart) {
  const body = { type: code ? "rich_text_preformatted" : "rich_text_section", elements: [{ type: "text", text }] };
  const caption = { type: "rich_text_section", elements: [{ type: "text", text: label, style: { bold: true } }] };
  return { type: "rich_text", elements: [caption, body] };
}

export function briefBlocks(
  brief: SealedBrief,
  about: { message: string; review: string; kind: ReviewKind },
): object[] {
  const { parts, yes, refusals, withheld, votes, seal } = brief;
  const button = (label: string, choice: { action: Action; seal?: string }, style?: string) => ({
    type: "button",
    action_id: choice.action,
    text: plain(label),
    value: JSON.stringify({ ...about, ...choice } satisfies Choice),
    style,
  });
  const buttons = [
    ...(yes ? [button(yesLabel(about.kind), { action: yes, seal }, "primary")] : []),
    // The dots say that a form follows.
    ...refusals.map((action) => button(`${refusalLabel(action, about.kind)}…`, { action })),
  ];
  const remarks = [votes, withheld].flatMap((remark) => (remark ? [plain(remark)] : []));
  return [
    ...parts.map(partBlock),
    ...(remarks.length > 0 ? [{ type: "context", elements: remarks }] : []),
    ...(buttons.length > 0 ? [{ type: "actions", elements: buttons }] : []),
  ];
}

export const NOTE_FIELD = "note";

/** A form's submission names no channel, so the form remembers where to answer. */
export const FormState = Choice.extend({ channel: z.string() });

/** It quotes nothing of the card, since erasing could not reach an open form. */
export function refusalForm(state: z.infer<typeof FormState>) {
  const endsRun = state.action === "stop" || state.action === "abort";
  return {
    type: "modal",
    callback_id: "refusal",
    private_metadata: JSON.stringify(state),
    title: plain(refusalLabel(state.action, state.kind)),
    submit: plain("Send"),
    close: plain("Cancel"),
    blocks: [
      {
        type: "input",
        block_id: NOTE_FIELD,
        optional: state.action !== "reject" && state.action !== "reorient",
        label: plain("Note to the agent"),
        hint: plain(endsRun ? "This ends the whole run." : "The agent does not go ahead, and gets your note."),
        element: {
          type: "plain_text_input",
          action_id: NOTE_FIELD,
          multiline: true,
          max_length: Math.min(MAX_INPUT, MAX_NOTE_LENGTH),
        },
      },
    ],
  };
}
