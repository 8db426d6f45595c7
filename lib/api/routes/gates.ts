import { z } from "zod";
import { pageOf } from "@/lib/contract/fields";
import { GateInput, GateQuery, OutsideAnswerInput } from "@/lib/contract/gates";
import { Review } from "@/lib/contract/reviews";
import { openGate } from "@/lib/server/gates/open-gate";
import { listGates } from "@/lib/server/gates/read-gates";
import { recordOutsideAnswer } from "@/lib/server/gates/record-outside-answer";
import { RunParams, route } from "../route";

export const gateRoutes = [
  route({
    method: "POST",
    path: "/runs/{run}/gates",
    summary: "Wait at a gate between two stages",
    params: RunParams,
    body: GateInput,
    reply: Review,
    handle: (ctx, { params, body }) => openGate(ctx, params.run, body),
  }),
  route({
    method: "GET",
    path: "/runs/{run}/gates",
    summary: "List a run's gates, newest first",
    params: RunParams,
    query: GateQuery,
    reply: pageOf(Review),
    handle: (ctx, { params, query }) => listGates(ctx, params.run, query),
  }),
  route({
    method: "POST",
    path: "/runs/{run}/gates/responses",
    summary: "Report a response file. It never decides a review.",
    params: RunParams,
    body: OutsideAnswerInput,
    reply: z.object({ verified: z.boolean().describe("It says what Holdpoint answered"), contradicts: z.boolean() }),
    handle: (ctx, { params, body }) => recordOutsideAnswer(ctx, params.run, body),
  }),
];
