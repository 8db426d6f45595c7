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
    async handle(principal, { onHangUp }) {
      const backup = await spoolBackup(principal);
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
    handle: (actor, { query }) => listEvents(actor, query),
  }),
  route({
    method: "GET",
    path: "/audit/export.jsonl",
    summary: "Seal what is outstanding, and download the whole chain",
    reply: "application/jsonl",
    handle: async (actor) =>
      download(await exportChain(actor), `${actor.project.slug}-audit.jsonl`, "application/jsonl"),
  }),
  route({
    method: "GET",
    path: "/audit/export.csv",
    summary: "Download what a filter finds, for a spreadsheet",
    query: AuditQuery,
    reply: "text/csv",
    handle: async (actor, { query }) =>
      download(await exportCsv(actor, query), `${actor.project.slug}-audit.csv`, "text/csv; charset=utf-8"),
  }),
  installRoute({
    method: "GET",
    path: "/audit/public-key",
    summary: "The key against which an export is verified",
    reply: z.object({ public_key: z.string() }),
    handle: async () => auditPublicKey(),
  }),
  route({
    method: "POST",
    path: "/runs/{run}/erasures",
    summary: "Erase a payload everywhere that it was stored",
    params: RunParams,
    body: ErasureInput,
    reply: z.object({ digests: z.array(z.string()) }),
    handle: (actor, { params, body }) => erasePayload(actor, params.run, body),
  }),
];
