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
    handle: (actor, { query }) => listReviews(actor, query),
  }),
  route({
    method: "GET",
    path: "/reviews/{id}",
    summary: "Read a review, waiting for its answer if asked to",
    params: IdParams,
    query: WaitQuery,
    reply: Review,
    handle: (actor, call) => waitForReview(actor, call.params.id, call.query.wait, call),
  }),
  route({
    method: "POST",
    path: "/reviews/{id}/decision",
    summary: "A person decides a review",
    params: IdParams,
    body: DecisionInput,
    reply: Review,
    handle: (actor, { params, body }) => decideReview(actor, params.id, body),
  }),
  route({
    method: "POST",
    path: "/reviews/{id}/withdraw",
    summary: "The agent no longer waits",
    params: IdParams,
    body: z.strictObject({}),
    reply: Review,
    handle: (actor, { params }) => withdrawReview(actor, params.id),
  }),
  route({
    method: "POST",
    path: "/reviews/{id}/renew",
    summary: "Ask an expired review again",
    params: IdParams,
    body: z.strictObject({ timeout_seconds: TimeoutSeconds }),
    reply: Review,
    handle: (actor, { params, body }) => renewReview(actor, params.id, body.timeout_seconds),
  }),
  route({
    method: "POST",
    path: "/runs/{run}/questions",
    summary: "Ask a person",
    params: RunParams,
    body: QuestionsInput,
    reply: Review,
    handle: (actor, { params, body }) => askQuestions(actor, params.run, body),
  }),
];
