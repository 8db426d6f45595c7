import { z } from "zod";
import { ConversationPage, ConversationQuery } from "@/lib/contract/conversation";
import { Id, MAX_INTEGER, pageOf, queryInteger } from "@/lib/contract/fields";
import { FleetRun } from "@/lib/contract/fleet";
import { Insights, InsightsQuery } from "@/lib/contract/insights";
import { PilotReport } from "@/lib/contract/pilot";
import { Overview } from "@/lib/contract/projects";
import { QueuePage, QueueQuery } from "@/lib/contract/reviews";
import { RunQuery } from "@/lib/contract/runs";
import { SearchQuery, SearchResult } from "@/lib/contract/search";
import { Spend } from "@/lib/contract/spend";
import { AttemptView, CallQuery, CallRow, CallView, Card, Outline, Positions, StepLine } from "@/lib/contract/timeline";
import { getInsights } from "@/lib/server/insights/get-insights";
import { getPilotReport } from "@/lib/server/insights/get-pilot-report";
import { getSpend } from "@/lib/server/insights/get-spend";
import { getOverview } from "@/lib/server/overview/get-overview";
import { listReviewSummaries } from "@/lib/server/reviews/list-reviews";
import { search } from "@/lib/server/search/search";
import { getAttempt, getAttemptField } from "@/lib/server/timeline/get-attempt";
import { getCard } from "@/lib/server/timeline/get-card";
import { getConversation } from "@/lib/server/timeline/get-conversation";
import { getOutline } from "@/lib/server/timeline/get-outline";
import { listFleet } from "@/lib/server/timeline/list-fleet";
import { getCall, getCallField, listCalls } from "@/lib/server/timeline/read-calls";
import { listStepLines } from "@/lib/server/timeline/step-lines";
import { getWords } from "@/lib/server/timeline/words";
import { download } from "../replies";
import { IdParams, installRoute, RunParams, route } from "../route";
import { liveStream } from "../stream";

const Position = queryInteger(1, MAX_INTEGER);
const AttemptParams = RunParams.extend({ position: Position });
const CallParams = RunParams.extend({ call_id: Id });

/** Reads whose replies are bounded, whatever an agent has sent. */
export const dashboardRoutes = [
  installRoute({
    method: "GET",
    path: "/stream",
    summary: "Server-sent events with the ids of what changes",
    reply: "text/event-stream",
    handle: async (ctx, call) => liveStream(ctx, call),
  }),
  route({
    method: "GET",
    path: "/overview",
    summary: "Counts for the project",
    reply: Overview,
    handle: (ctx) => getOverview(ctx),
  }),
  route({
    method: "GET",
    path: "/insights",
    summary: "Figures for a period, and rules that would spare cards",
    query: InsightsQuery,
    reply: Insights,
    handle: (ctx, { query }) => getInsights(ctx, query.days),
  }),
  route({
    method: "GET",
    path: "/pilot",
    summary: "What the latest pilot would have asked or denied, and rules that would spare cards",
    reply: PilotReport,
    handle: (ctx) => getPilotReport(ctx),
  }),
  route({
    method: "GET",
    path: "/spend",
    summary: "Tokens and cost for a period, by day, agent and run",
    query: InsightsQuery,
    reply: Spend,
    handle: (ctx, { query }) => getSpend(ctx, query.days),
  }),
  route({
    method: "GET",
    path: "/search",
    summary: "Search runs, steps, calls and reviews, newest first",
    query: SearchQuery,
    reply: pageOf(SearchResult),
    handle: (ctx, { query }) => search(ctx, query),
  }),
  route({
    method: "GET",
    path: "/queue",
    summary: "List reviews without their requests",
    query: QueueQuery,
    reply: QueuePage,
    handle: (ctx, { query }) => listReviewSummaries(ctx, query),
  }),
  route({
    method: "GET",
    path: "/reviews/{id}/card",
    summary: "A review with its evidence and history",
    params: IdParams,
    reply: Card,
    handle: (ctx, { params }) => getCard(ctx, params.id),
  }),
  route({
    method: "GET",
    path: "/fleet",
    summary: "List runs with what each is doing now",
    query: RunQuery,
    reply: pageOf(FleetRun),
    handle: (ctx, { query }) => listFleet(ctx, query),
  }),
  route({
    method: "GET",
    path: "/runs/{run}/conversation",
    summary: "A page of a run's story: prompts, words, calls, decisions and reports",
    params: RunParams,
    query: ConversationQuery,
    reply: ConversationPage,
    handle: (ctx, { params, query }) => getConversation(ctx, params.run, query),
  }),
  route({
    method: "GET",
    path: "/runs/{run}/words/{position}",
    summary: "Download all that the agent said during an attempt",
    params: AttemptParams,
    reply: "text/plain",
    handle: async (ctx, { params: { run, position } }) =>
      download(await getWords(ctx, run, position), `${run}-${position}-words.txt`),
  }),
  route({
    method: "GET",
    path: "/runs/{run}/outline",
    summary: "A mark for each attempt, and what happened between them",
    params: RunParams,
    reply: Outline,
    handle: (ctx, { params }) => getOutline(ctx, params.run),
  }),
  route({
    method: "GET",
    path: "/runs/{run}/attempts",
    summary: "One line for each attempt at the given positions",
    params: RunParams,
    query: z.object({ at: Positions }),
    reply: pageOf(StepLine),
    handle: (ctx, { params, query }) => listStepLines(ctx, params.run, query.at),
  }),
  route({
    method: "GET",
    path: "/runs/{run}/attempts/{position}",
    summary: "An attempt, in excerpts",
    params: AttemptParams,
    reply: AttemptView,
    handle: (ctx, { params }) => getAttempt(ctx, params.run, params.position),
  }),
  route({
    method: "GET",
    path: "/runs/{run}/attempts/{position}/{field}",
    summary: "Download one field of an attempt, whole",
    params: AttemptParams.extend({ field: Id }),
    reply: "text/plain",
    handle: async (ctx, { params: { run, position, field } }) =>
      download(await getAttemptField(ctx, run, position, field), `${run}-${position}-${field}.txt`),
  }),
  route({
    method: "GET",
    path: "/runs/{run}/calls",
    summary: "List a run's tool calls",
    params: RunParams,
    query: CallQuery,
    reply: pageOf(CallRow),
    handle: (ctx, { params, query }) => listCalls(ctx, params.run, query),
  }),
  route({
    method: "GET",
    path: "/runs/{run}/calls/{call_id}",
    summary: "A tool call, in excerpts",
    params: CallParams,
    reply: CallView,
    handle: (ctx, { params }) => getCall(ctx, params.run, params.call_id),
  }),
  route({
    method: "GET",
    path: "/runs/{run}/calls/{call_id}/{field}",
    summary: "Download a call's arguments or output, whole",
    params: CallParams.extend({ field: z.enum(["args", "edited_args", "error", "output"]) }),
    reply: "text/plain",
    handle: async (ctx, { params: { run, call_id, field } }) =>
      download(await getCallField(ctx, run, call_id, field), `${call_id}-${field}.txt`),
  }),
];
