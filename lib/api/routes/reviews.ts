import { z } from "zod";
import { pageOf, TimeoutSeconds } from "@/lib/contract/fields";
import { DecisionInput, QuestionsInput, Review, ReviewQuery, WaitQuery } from "@/lib/contract/reviews";
import { askQuestions } from "@/lib/server/questions/ask-questions";
import { decideReview } from "@/lib/server/reviews/decide-review";
import { listReviews } from "@/lib/server/reviews/list-reviews";
import { renewReview } from "@/lib/server/reviews/renew-review";
import { waitForReview } from "@/lib/server/reviews/wait-for-review";
import { withdrawReview } from "@/lib/server/reviews/withdraw-review";
import { IdParams, RunParams, route } from "../route";

export const reviewRoutes = [
  route({
    method: "GET",
    path: "/reviews",
    summary: "List reviews",
    query: ReviewQuery,
    reply: pageOf(Review),
    handle: (ctx, { query }) => listReviews(ctx, query),
  }),
  route({
    method: "GET",
    path: "/reviews/{id}",
    summary: "Read a review, waiting for its answer if asked to",
    params: IdParams,
    query: WaitQuery,
    reply: Review,
    handle: (ctx, call) => waitForReview(ctx, call.params.id, call.query.wait, call),
  }),
  route({
    method: "POST",
    path: "/reviews/{id}/decision",
    summary: "A person decides a review",
    params: IdParams,
    body: DecisionInput,
    reply: Review,
    handle: (ctx, { params, body }) => decideReview(ctx, params.id, body),
  }),
  route({
    method: "POST",
    path: "/reviews/{id}/withdraw",
    summary: "The agent no longer waits",
    params: IdParams,
    body: z.strictObject({}),
    reply: Review,
    handle: (ctx, { params }) => withdrawReview(ctx, params.id),
  }),
  route({
    method: "POST",
    path: "/reviews/{id}/renew",
    summary: "Ask an expired review again",
    params: IdParams,
    body: z.strictObject({ timeout_seconds: TimeoutSeconds }),
    reply: Review,
    handle: (ctx, { params, body }) => renewReview(ctx, params.id, body.timeout_seconds),
  }),
  route({
    method: "POST",
    path: "/runs/{run}/questions",
    summary: "Ask a person",
    params: RunParams,
    body: QuestionsInput,
    reply: Review,
    handle: (ctx, { params, body }) => askQuestions(ctx, params.run, body),
  }),
];
