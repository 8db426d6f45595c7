import { z } from "zod";
import { Id, integer, optional } from "@/lib/contract/fields";
import { ReceiptInput } from "@/lib/contract/messages";
import { QuestionsInput, type Review } from "@/lib/contract/reviews";
import { EndInput, RunInput } from "@/lib/contract/runs";
import { PostInput, PreInput, type Step } from "@/lib/contract/steps";
import { newId } from "@/lib/server/base/tokens";
import { confirmMessages } from "@/lib/server/messages/manage";
import { askQuestions } from "@/lib/server/questions/ask-questions";
import { waitForReview } from "@/lib/server/reviews/wait-for-review";
import { endRun } from "@/lib/server/run-control/end-run";
import { putRun } from "@/lib/server/run-control/put-run";
import { commitStep } from "@/lib/server/steps/commit-step";
import { reportStep } from "@/lib/server/steps/report-step";
import { mcpTool } from "./tool";

/** MCP clients give up on a call after 60 s. */
const WAIT_SECONDS = { usual: 25, most: 45 };

const ofRun = { run_id: Id.describe("An id that you choose once, and keep for this whole piece of work") };

function answerOf({ id, url, outcome, message, decision }: Review) {
  const pending =
    "A person must decide. Call wait_for_decision with this review_id, and do nothing else until it is no longer pending.";
  return {
    outcome: outcome ?? "pending",
    message: message ?? pending,
    answers: (outcome === "proceed" && decision?.answers) || undefined,
    review_id: id,
    url,
  };
}

function answerOfStep({ step_id, attempt, outcome, review }: Step) {
  if (review && review.outcome === outcome) return { step_id, attempt, ...answerOf(review) };
  return {
    step_id,
    attempt,
    outcome,
    message: outcome === "proceed" ? "Go on." : "The run was stopped. Do no more work.",
  };
}

function answerOfCommitment(step: Step) {
  const answer = answerOfStep(step);
  if (!step.messages) return answer;
  return {
    ...answer,
    message: `${answer.message} First read what your supervisors say in messages, and call confirm_messages with their ids.`,
    messages: step.messages.map(({ id, author, text }) => ({ id, author, text })),
  };
}

export const supervisionTools = [
  mcpTool({
    name: "start_run",
    description: "Say who you are and what this piece of work is for. It also reopens a run that you ended.",
    input: RunInput.extend(ofRun),
    idempotent: true,
    call: (ctx, { run_id, ...input }) => putRun(ctx, run_id, input),
  }),
  mcpTool({
    name: "commit_step",
    description:
      "Before a step of work, say what you were asked and what you understood. Set hold to have a person approve the plan first.",
    input: PreInput.extend(ofRun),
    call: (ctx, { run_id, ...input }) => commitStep(ctx, run_id, input).then(answerOfCommitment),
  }),
  mcpTool({
    name: "confirm_messages",
    description: "Say that you have read the messages that commit_step brought from your supervisors.",
    input: ReceiptInput.extend(ofRun),
    idempotent: true,
    call: (ctx, { run_id, ...input }) => confirmMessages(ctx, run_id, input),
  }),
  mcpTool({
    name: "report_step",
    description:
      "After a step, say truthfully what came of it. On the outcome revise, commit to the same step_id again and follow the message.",
    input: PostInput.extend(ofRun),
    call: (ctx, { run_id, ...input }) => reportStep(ctx, run_id, input).then(answerOfStep),
  }),
  mcpTool({
    name: "ask_person",
    description: "Ask a supervisor one or more questions. Then call wait_for_decision.",
    input: QuestionsInput.extend({
      ...ofRun,
      request_id: optional(Id).describe("Repeat it to get the same review again"),
    }),
    call: (ctx, { run_id, request_id = newId("ask"), ...input }) =>
      askQuestions(ctx, run_id, { ...input, request_id }).then(answerOf),
  }),
  mcpTool({
    name: "wait_for_decision",
    description:
      "Wait for a person's answer. The outcome is proceed, revise, stop, or pending; while it is pending, call this again.",
    input: z.strictObject({
      review_id: Id,
      wait_seconds: optional(integer(0, 3_600)).describe(`At most ${WAIT_SECONDS.most} are waited`),
    }),
    // It is not read-only, because it marks the answer as collected.
    idempotent: true,
    call: (ctx, { review_id, wait_seconds = WAIT_SECONDS.usual }, request) =>
      waitForReview(ctx, review_id, Math.min(wait_seconds, WAIT_SECONDS.most), request).then(answerOf),
  }),
  mcpTool({
    name: "end_run",
    description: "Say that this piece of work is over.",
    input: EndInput.extend(ofRun),
    idempotent: true,
    call: (ctx, { run_id, ...input }) => endRun(ctx, run_id, input),
  }),
];
