import type { Excerpt, ListExcerpt } from "@/lib/contract/excerpt";
import type { Page } from "@/lib/contract/fields";
import type { Review } from "@/lib/contract/reviews";
import type { AttemptView, Card } from "@/lib/contract/timeline";
import { parseExact } from "@/lib/text/json";
import { asText, oneLine } from "@/lib/text/plain";
import { describeQuorums } from "@/lib/wording/approvers";
import { describeStatus, KIND_TEXT, REASON_TEXT, RISK_TEXT } from "@/lib/wording/labels";
import { segment } from "@/sdk/transport";
import { type ClientOptions, connect, connectAsAnyone } from "./connection";
import { messageOf, print, printJson, printTable, say, UsageError } from "./output";

type ListOptions = ClientOptions & { status: string; kind?: string; run?: string; limit?: string; cursor?: string };

export async function list(options: ListOptions): Promise<void> {
  const { status, kind = "", run = "", limit = "", cursor = "" } = options;
  const query = new URLSearchParams({ status: status.toLowerCase() === "all" ? "" : status, kind, run, limit, cursor });
  const page = await connectAsAnyone(options)<Page<Review>>("GET", `/reviews?${query}`);
  if (options.json) return printJson(page);
  if (page.items.length === 0) return say(status === "pending" ? "Nothing needs you." : "No reviews match.");
  printTable([
    ["ID", "KIND", "RISK", "STATUS", "AGENT", "REASON", "TITLE"],
    ...page.items.map((review) => [
      review.id,
      review.kind,
      review.risk,
      describeStatus(review),
      review.agent,
      oneLine(review.why, 50),
      oneLine(review.title, 60),
    ]),
  ]);
  if (page.next_cursor) say(`There are more: add --cursor ${page.next_cursor}`);
}

const more = (hidden: number) => (hidden ? `\n… ${hidden} more, in the dashboard` : "");
const text = (value: Excerpt | undefined) => (value ? value.text + more(value.hidden) : "");
const lines = (value: ListExcerpt | undefined) => (value ? value.items.map(text).join("\n") + more(value.hidden) : "");

function evidence({ pre, post, reported }: AttemptView): Record<string, string> {
  return {
    Asked: text(pre?.instruction),
    "Understood as": text(pre?.interpretation),
    Confidence: pre?.confidence ?? "",
    Approach: text(pre?.approach),
    "In scope": lines(pre?.scope_in),
    "Out of scope": lines(pre?.scope_out),
    Assumptions: lines(pre?.assumptions),
    "Tools planned": lines(pre?.tools_planned),
    "Tools used": lines(post?.tools_used),
    "Said it would": text(pre?.predicted_output),
    "Reports it did": text(post?.actual_output),
    Deviations: lines(post?.deviations),
    Unexpected: lines(post?.unexpected),
    Concerns: lines(post?.concerns),
    Decisions: lines(post?.decisions),
    Metadata: text(pre?.metadata),
    "It asks": text(reported?.question),
  };
}

export async function show(id: string, options: ClientOptions): Promise<void> {
  const api = connectAsAnyone(options);
  if (options.json) return printJson(await api("GET", `/reviews/${segment(id)}`));
  const { review, attempt, request_json } = await api<Card>("GET", `/reviews/${segment(id)}/card`);
  print(
    `${review.title}\n${[KIND_TEXT[review.kind], review.agent, RISK_TEXT[review.risk], describeStatus(review)].join(" · ")}\n`,
  );
  const fields = {
    "Why you": review.reasons.map((reason) => REASON_TEXT[reason]).join("\n"),
    ...(attempt ? evidence(attempt) : { Request: asText(parseExact(request_json)) }),
    ...(review.status === "pending"
      ? { Deadline: review.deadline, Actions: review.actions.join(", ") }
      : { "Agent is told": review.message }),
    Link: review.url,
  };
  for (const [label, value] of Object.entries(fields)) {
    if (value) print(label.padEnd(16) + value.replaceAll("\n", `\n${" ".repeat(16)}`));
  }
}

export async function decide(
  id: string,
  action: string,
  options: ClientOptions & { note?: string; answer?: string[]; edits?: string },
): Promise<void> {
  const body = {
    action,
    edits: options.edits && readEdits(options.edits),
    note: options.note,
    answers: options.answer?.map((answer) => [answer]),
  };
  const review = await connect(["token"], options)<Review>("POST", `/reviews/${segment(id)}/decision`, body);
  if (options.json) printJson(review);
  else if (review.status === "pending") print(`Your vote is in: ${describeProgress(review)}.`);
  else print(`${describeStatus(review)}. The agent is told: ${review.message}`);
}

/** A released server sends no `waiting_for`. */
function describeProgress({ votes, approvals_required, waiting_for = [] }: Review): string {
  const count = `${votes.length} of ${approvals_required} approvals`;
  return waiting_for.length > 0 ? `${count}. It waits for ${describeQuorums(waiting_for)}` : count;
}

function readEdits(text: string): unknown {
  try {
    return parseExact(text);
  } catch (error) {
    throw new UsageError(`--edits is not JSON. ${messageOf(error)}`);
  }
}
