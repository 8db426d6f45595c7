import { z } from "zod";
import { EpisodeInput, LoggedCall, ObservationInput, ProposalInput, Routing } from "@/lib/contract/calls";
import { anyCase, PageQuery, pageOf } from "@/lib/contract/fields";
import { Grant, GrantQuery } from "@/lib/contract/grants";
import { WithOfflineNews } from "@/lib/contract/offline";
import { Counters, Episode, Observed, PersistedRecovery, RecoveryView } from "@/lib/contract/recovery";
import { getCallLog } from "@/lib/server/calls/get-call-log";
import { observeCall } from "@/lib/server/calls/observe-call";
import { proposeCall } from "@/lib/server/calls/propose-call";
import { getCounters, getPersistedRecovery, getRecovery } from "@/lib/server/episodes/read-recovery";
import { startEpisode } from "@/lib/server/episodes/start-episode";
import { withOfflineNews } from "@/lib/server/offline/news";
import { listGrants, revokeGrant } from "@/lib/server/policy/grants";
import { IdParams, RunParams, route } from "../route";

export const callRoutes = [
  route({
    method: "POST",
    path: "/runs/{run}/proposals",
    summary: "Ask before a tool call",
    params: RunParams,
    body: ProposalInput,
    reply: Routing.extend(WithOfflineNews.shape),
    alwaysCommits: true,
    handle: (ctx, { params, body }) => withOfflineNews(ctx, params.run, proposeCall(ctx, params.run, body)),
  }),
  route({
    method: "POST",
    path: "/runs/{run}/observations",
    summary: "Report a tool call's result",
    params: RunParams,
    body: ObservationInput,
    reply: Observed.extend(WithOfflineNews.shape),
    alwaysCommits: true,
    handle: (ctx, { params, body }) => withOfflineNews(ctx, params.run, observeCall(ctx, params.run, body)),
  }),
  route({
    method: "POST",
    path: "/runs/{run}/episodes",
    summary: "Start a new episode",
    params: RunParams,
    body: EpisodeInput,
    reply: Episode.extend(WithOfflineNews.shape),
    handle: (ctx, { params, body }) => withOfflineNews(ctx, params.run, startEpisode(ctx, params.run, body)),
  }),
  route({
    method: "GET",
    path: "/runs/{run}/recovery",
    summary: "Each task's failures, and how near its limits they are",
    params: RunParams,
    query: z.object({ view: anyCase(["live", "persisted"]).default("live") }),
    reply: z.union([RecoveryView, PersistedRecovery]),
    handle: (ctx, { params, query }) =>
      (query.view === "persisted" ? getPersistedRecovery : getRecovery)(ctx, params.run),
  }),
  route({
    method: "GET",
    path: "/runs/{run}/call-log",
    summary: "List a run's tool calls with their exact arguments",
    params: RunParams,
    query: PageQuery,
    reply: pageOf(LoggedCall),
    handle: (ctx, { params, query }) => getCallLog(ctx, params.run, query),
  }),
  route({
    method: "GET",
    path: "/grants",
    summary: "List grants, newest first",
    query: GrantQuery,
    reply: pageOf(Grant),
    handle: (ctx, { query }) => listGrants(ctx, query),
  }),
  route({
    method: "DELETE",
    path: "/grants/{id}",
    summary: "Revoke a grant",
    params: IdParams,
    reply: Grant,
    handle: (ctx, { params }) => revokeGrant(ctx, params.id),
  }),
  route({
    method: "GET",
    path: "/counters",
    summary: "The project's recovery counters",
    reply: Counters,
    handle: (ctx) => getCounters(ctx),
  }),
];
