import { pageOf } from "@/lib/contract/fields";
import { ImportInput, ImportResult } from "@/lib/contract/imports";
import { WithOfflineNews } from "@/lib/contract/offline";
import {
  ControlledRun,
  EndInput,
  ResumeInput,
  RUN_CONTROLS,
  Run,
  type RunControl,
  RunInput,
  RunQuery,
} from "@/lib/contract/runs";
import { exportRun } from "@/lib/server/imports/export-run";
import { importHistory } from "@/lib/server/imports/import-history";
import { withOfflineNews } from "@/lib/server/offline/news";
import { controlRun } from "@/lib/server/run-control/control-run";
import { endRun } from "@/lib/server/run-control/end-run";
import { putRun } from "@/lib/server/run-control/put-run";
import { getRun, listRuns } from "@/lib/server/runs/read-runs";
import { download } from "../replies";
import { RunParams, route } from "../route";

const CONTROL_SUMMARIES: Record<RunControl, string> = {
  pause: "A person pauses a run: everything that it reports opens a review",
  resume: "A person lifts a pause",
  stop: "A person stops a run",
  reopen: "A person reopens a run that has ended",
};

export const runRoutes = [
  route({
    method: "GET",
    path: "/runs",
    summary: "List runs, newest first",
    query: RunQuery,
    reply: pageOf(Run),
    handle: (ctx, { query }) => listRuns(ctx, query),
  }),
  route({
    method: "PUT",
    path: "/runs/{run}",
    summary: "Create, describe or reopen a run",
    params: RunParams,
    body: RunInput,
    reply: Run.extend(WithOfflineNews.shape),
    handle: (ctx, { params, body }) => withOfflineNews(ctx, params.run, putRun(ctx, params.run, body)),
  }),
  route({
    method: "GET",
    path: "/runs/{run}",
    summary: "Read a run",
    params: RunParams,
    reply: Run,
    handle: (ctx, { params }) => getRun(ctx, params.run),
  }),
  route({
    method: "POST",
    path: "/runs/{run}/end",
    summary: "End a run",
    params: RunParams,
    body: EndInput,
    reply: Run.extend(WithOfflineNews.shape),
    handle: (ctx, { params, body }) => withOfflineNews(ctx, params.run, endRun(ctx, params.run, body)),
  }),
  ...RUN_CONTROLS.map((control) =>
    route({
      method: "POST",
      path: `/runs/{run}/${control}`,
      summary: CONTROL_SUMMARIES[control],
      params: RunParams,
      body: control === "resume" ? ResumeInput : undefined,
      reply: ControlledRun,
      handle: (ctx, { params, body }) => controlRun(ctx, params.run, control, body),
    }),
  ),
  route({
    method: "GET",
    path: "/runs/{run}/export",
    summary: "Download a run as step files",
    params: RunParams,
    reply: "application/zip",
    handle: async (ctx, { params }) =>
      download(await exportRun(ctx, params.run), `${params.run}.zip`, "application/zip"),
  }),
  route({
    method: "POST",
    path: "/imports",
    summary: "Import a batch of history",
    body: ImportInput,
    reply: ImportResult,
    handle: (ctx, { body }) => importHistory(ctx, body),
  }),
];
