import { z } from "zod";
import { AuditEvent, AuditQuery, ErasureInput } from "@/lib/contract/audit";
import { pageOf } from "@/lib/contract/fields";
import { auditPublicKey, exportChain, exportCsv, listEvents } from "@/lib/server/audit/read";
import { spoolBackup } from "@/lib/server/database/backup";
import { erasePayload } from "@/lib/server/erasure/erase";
import { download } from "../replies";
import { installRoute, RunParams, route } from "../route";

export const auditRoutes = [
  installRoute({
    method: "GET",
    path: "/backup",
    summary: "Download the whole database",
    reply: "application/gzip",
    async handle(ctx, { onHangUp }) {
      const backup = await spoolBackup(ctx);
      onHangUp(() => backup.destroy());
      return download(backup, "holdpoint-backup.jsonl.gz", "application/gzip");
    },
  }),
  route({
    method: "GET",
    path: "/audit",
    summary: "List events, newest first",
    query: AuditQuery,
    reply: pageOf(AuditEvent),
    handle: (ctx, { query }) => listEvents(ctx, query),
  }),
  route({
    method: "GET",
    path: "/audit/export.jsonl",
    summary: "Seal what is outstanding, and download the whole chain",
    reply: "application/jsonl",
    handle: async (ctx) =>
      download(await exportChain(ctx), `${ctx.actor.project.slug}-audit.jsonl`, "application/jsonl"),
  }),
  route({
    method: "GET",
    path: "/audit/export.csv",
    summary: "Download what a filter finds, for a spreadsheet",
    query: AuditQuery,
    reply: "text/csv",
    handle: async (ctx, { query }) =>
      download(await exportCsv(ctx, query), `${ctx.actor.project.slug}-audit.csv`, "text/csv; charset=utf-8"),
  }),
  installRoute({
    method: "GET",
    path: "/audit/public-key",
    summary: "The key against which an export is verified",
    reply: z.object({ public_key: z.string() }),
    handle: async (ctx) => auditPublicKey(ctx),
  }),
  route({
    method: "POST",
    path: "/runs/{run}/erasures",
    summary: "Erase a payload everywhere that it was stored",
    params: RunParams,
    body: ErasureInput,
    reply: z.object({ digests: z.array(z.string()) }),
    handle: (ctx, { params, body }) => erasePayload(ctx, params.run, body),
  }),
];
