import { OfflinePolicy, OfflineReport, WithOfflineNews } from "@/lib/contract/offline";
import { withOfflineNews } from "@/lib/server/offline/news";
import { reportOffline } from "@/lib/server/offline/report";
import { getOfflinePolicy } from "@/lib/server/offline/terms";
import { RunParams, route } from "../route";

export const offlineRoutes = [
  route({
    method: "GET",
    path: "/offline-policy",
    summary: "What a key's hook needs to pass routine calls while the server is away",
    reply: OfflinePolicy,
    handle: async (ctx) => getOfflinePolicy(ctx),
  }),
  route({
    method: "POST",
    path: "/runs/{run}/offline-reports",
    summary: "Report a call or a result from the time when the server was away",
    params: RunParams,
    body: OfflineReport,
    reply: WithOfflineNews,
    alwaysCommits: true,
    handle: (ctx, { params, body }) => withOfflineNews(ctx, params.run, reportOffline(ctx, params.run, body)),
  }),
];
