import { z } from "zod";
import * as contract from "@/lib/contract/contexts";
import { Id, PageQuery, pageOf } from "@/lib/contract/fields";
import {
  addInstruction,
  changeInstruction,
  leaseInstruction,
  listInstructions,
  popInstruction,
  removeInstructions,
} from "@/lib/server/contexts/queue";
import { getDiff, getSnapshot, getSummary, listContexts, listSnapshots } from "@/lib/server/contexts/read-snapshots";
import { deleteContext, pruneSnapshots } from "@/lib/server/contexts/remove";
import { saveSnapshot } from "@/lib/server/contexts/save-snapshot";
import { route } from "../route";

const params = z.object({ context: Id });
const ItemParams = params.extend({ id: Id });

export const contextRoutes = [
  route({
    method: "GET",
    path: "/contexts",
    summary: "List contexts, the latest to change first",
    query: PageQuery,
    reply: pageOf(contract.Context),
    handle: (ctx, { query }) => listContexts(ctx, query),
  }),
  route({
    method: "DELETE",
    path: "/contexts/{context}",
    summary: "Delete a context with its snapshots and instructions",
    params,
    reply: contract.Removed,
    handle: (ctx, call) => deleteContext(ctx, call.params.context),
  }),
  route({
    method: "POST",
    path: "/contexts/{context}/snapshots",
    summary: "Save a snapshot",
    params,
    body: contract.SnapshotInput,
    reply: contract.Snapshot,
    status: 201,
    handle: (ctx, call) => saveSnapshot(ctx, call.params.context, call.body),
  }),
  route({
    method: "GET",
    path: "/contexts/{context}/snapshots",
    summary: "List snapshots, newest first",
    params,
    query: PageQuery,
    reply: pageOf(contract.SnapshotLine),
    handle: (ctx, call) => listSnapshots(ctx, call.params.context, call.query),
  }),
  route({
    method: "GET",
    path: "/contexts/{context}/snapshots/{id}",
    summary: 'Load a snapshot; its id may be "latest"',
    params: ItemParams,
    reply: contract.Snapshot,
    handle: (ctx, call) => getSnapshot(ctx, call.params.context, call.params.id),
  }),
  route({
    method: "GET",
    path: "/contexts/{context}/diff",
    summary: "What changed between two snapshots; by default the last two",
    params,
    query: contract.DiffQuery,
    reply: contract.SnapshotDiff,
    handle: (ctx, call) => getDiff(ctx, call.params.context, call.query),
  }),
  route({
    method: "GET",
    path: "/contexts/{context}/summary",
    summary: "A snapshot as text for a model, within a limit of tokens",
    params,
    query: contract.SummaryQuery,
    reply: contract.Summary,
    handle: (ctx, call) => getSummary(ctx, call.params.context, call.query),
  }),
  route({
    method: "POST",
    path: "/contexts/{context}/prune",
    summary: "Remove all but the newest snapshots",
    params,
    body: contract.PruneInput,
    reply: contract.Removed,
    handle: (ctx, call) => pruneSnapshots(ctx, call.params.context, call.body.keep),
  }),
  route({
    method: "GET",
    path: "/contexts/{context}/instructions",
    summary: "List the queue: highest priority first, then oldest",
    params,
    query: PageQuery,
    reply: pageOf(contract.Instruction),
    handle: (ctx, call) => listInstructions(ctx, call.params.context, call.query),
  }),
  route({
    method: "POST",
    path: "/contexts/{context}/instructions",
    summary: "Queue an instruction",
    params,
    body: contract.InstructionInput,
    reply: contract.Instruction,
    status: 201,
    handle: (ctx, call) => addInstruction(ctx, call.params.context, call.body),
  }),
  route({
    method: "POST",
    path: "/contexts/{context}/instructions/pop",
    summary: "Take the next instruction",
    params,
    body: contract.PopInput,
    reply: contract.Popped,
    handle: (ctx, call) => popInstruction(ctx, call.params.context, call.body),
  }),
  route({
    method: "POST",
    path: "/contexts/{context}/instructions/{id}/lease",
    summary: "Renew the lease on an instruction, or give it back",
    params: ItemParams,
    body: contract.LeaseInput,
    reply: contract.Instruction,
    handle: (ctx, call) => leaseInstruction(ctx, call.params.context, call.params.id, call.body),
  }),
  route({
    method: "PATCH",
    path: "/contexts/{context}/instructions/{id}",
    summary: "Change an instruction's priority",
    params: ItemParams,
    body: contract.InstructionChange,
    reply: contract.Instruction,
    handle: (ctx, call) => changeInstruction(ctx, call.params.context, call.params.id, call.body),
  }),
  route({
    method: "DELETE",
    path: "/contexts/{context}/instructions/{id}",
    summary: "Remove an instruction",
    params: ItemParams,
    reply: contract.Removed,
    handle: (ctx, call) => removeInstructions(ctx, call.params.context, call.params.id),
  }),
  route({
    method: "DELETE",
    path: "/contexts/{context}/instructions",
    summary: "Clear the queue",
    params,
    reply: contract.Removed,
    handle: (ctx, call) => removeInstructions(ctx, call.params.context),
  }),
];
