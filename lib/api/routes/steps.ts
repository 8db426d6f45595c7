import { z } from "zod";
import { Id, MAX_INTEGER, PageQuery, pageOf, queryInteger } from "@/lib/contract/fields";
import { PostInput, PreInput, ReconcileInput, Step, SuperviseInput } from "@/lib/contract/steps";
import { commitStep } from "@/lib/server/steps/commit-step";
import { getStep } from "@/lib/server/steps/get-step";
import { getLatestAttempt, getTrail } from "@/lib/server/steps/get-trail";
import { recordReconcile, recordSupervise } from "@/lib/server/steps/record-own-supervision";
import { reportStep } from "@/lib/server/steps/report-step";
import { RunParams, route } from "../route";

export const stepRoutes = [
  route({
    method: "POST",
    path: "/runs/{run}/steps/pre",
    summary: "Commit to a step",
    params: RunParams,
    body: PreInput,
    reply: Step,
    alwaysCommits: true,
    handle: (ctx, { params, body }) => commitStep(ctx, params.run, body),
  }),
  route({
    method: "POST",
    path: "/runs/{run}/steps/post",
    summary: "Report a step",
    params: RunParams,
    body: PostInput,
    reply: Step,
    alwaysCommits: true,
    handle: (ctx, { params, body }) => reportStep(ctx, params.run, body),
  }),
  route({
    method: "POST",
    path: "/runs/{run}/steps/reconcile",
    summary: "Record the findings of the agent's own supervisor",
    params: RunParams,
    body: ReconcileInput,
    reply: Step,
    handle: (ctx, { params, body }) => recordReconcile(ctx, params.run, body),
  }),
  route({
    method: "POST",
    path: "/runs/{run}/steps/supervise",
    summary: "Record the verdict of the agent's own supervisor",
    params: RunParams,
    body: SuperviseInput,
    reply: Step,
    handle: (ctx, { params, body }) => recordSupervise(ctx, params.run, body),
  }),
  route({
    method: "GET",
    path: "/runs/{run}/steps/{step_id}",
    summary: "Read a step's latest attempt, or an earlier one",
    params: RunParams.extend({ step_id: Id }),
    query: z.object({ attempt: queryInteger(1, MAX_INTEGER).optional() }),
    reply: Step,
    handle: (ctx, { params, query }) => getStep(ctx, params.run, params.step_id, query.attempt),
  }),
  route({
    method: "GET",
    path: "/runs/{run}/trail",
    summary: "List every attempt, oldest first",
    params: RunParams,
    query: PageQuery,
    reply: pageOf(Step),
    handle: (ctx, { params, query }) => getTrail(ctx, params.run, query),
  }),
  route({
    method: "GET",
    path: "/runs/{run}/trail/latest",
    summary: "Read the newest attempt of any step",
    params: RunParams,
    reply: Step,
    handle: (ctx, { params }) => getLatestAttempt(ctx, params.run),
  }),
];
