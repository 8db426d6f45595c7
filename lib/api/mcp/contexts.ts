import { z } from "zod";
import {
  DiffQuery,
  InstructionInput,
  PopInput,
  PruneInput,
  SnapshotId,
  SnapshotInput,
  SummaryQuery,
} from "@/lib/contract/contexts";
import { Id, PageQuery } from "@/lib/contract/fields";
import { addInstruction, listInstructions, popInstruction, removeInstructions } from "@/lib/server/contexts/queue";
import { getDiff, getSnapshot, getSummary, listSnapshots } from "@/lib/server/contexts/read-snapshots";
import { pruneSnapshots } from "@/lib/server/contexts/remove";
import { saveSnapshot } from "@/lib/server/contexts/save-snapshot";
import { mcpTool } from "./tool";

const inContext = { context: Id.describe("The name of your working memory, such as the project's folder") };

export const contextTools = [
  mcpTool({
    name: "save_snapshot",
    description: "Save your working state. What you leave out carries over from the snapshot before.",
    input: SnapshotInput.extend(inContext),
    call: (ctx, { context, ...input }) => saveSnapshot(ctx, context, input),
  }),
  mcpTool({
    name: "load_snapshot",
    description: "Get your whole working state back.",
    input: z.strictObject({ ...inContext, id: SnapshotId.default("latest") }),
    readOnly: true,
    call: (ctx, { context, id }) => getSnapshot(ctx, context, id),
  }),
  mcpTool({
    name: "summarise_snapshot",
    description: "Your working state in at most 500, 1,000, 2,000 or 4,000 tokens, for example to brief a sub-agent.",
    input: SummaryQuery.extend(inContext).strict(),
    readOnly: true,
    call: (ctx, { context, ...query }) => getSummary(ctx, context, query),
  }),
  mcpTool({
    name: "diff_snapshots",
    description: "What changed between two snapshots; by default the last two.",
    input: DiffQuery.extend(inContext).strict(),
    readOnly: true,
    call: (ctx, { context, ...query }) => getDiff(ctx, context, query),
  }),
  mcpTool({
    name: "list_snapshots",
    description: "List snapshots, newest first.",
    input: PageQuery.extend(inContext).strict(),
    readOnly: true,
    call: (ctx, { context, ...query }) => listSnapshots(ctx, context, query),
  }),
  mcpTool({
    name: "prune_snapshots",
    description: "Remove all but the newest snapshots, for good.",
    input: PruneInput.extend(inContext),
    destructive: true,
    idempotent: true,
    call: (ctx, { context, keep }) => pruneSnapshots(ctx, context, keep),
  }),
  mcpTool({
    name: "list_instructions",
    description: "List the instructions that are queued for you.",
    input: PageQuery.extend(inContext).strict(),
    readOnly: true,
    call: (ctx, { context, ...query }) => listInstructions(ctx, context, query),
  }),
  mcpTool({
    name: "add_instruction",
    description: "Queue an instruction for later, or for another agent.",
    input: InstructionInput.extend(inContext),
    call: (ctx, { context, ...input }) => addInstruction(ctx, context, input),
  }),
  mcpTool({
    name: "pop_instruction",
    description: "Take the next instruction off the queue. Nobody else gets it.",
    input: PopInput.omit({ lease_seconds: true }).extend(inContext),
    call: (ctx, { context, ...input }) => popInstruction(ctx, context, input),
  }),
  mcpTool({
    name: "clear_instructions",
    description: "Remove every queued instruction, for good.",
    input: z.strictObject(inContext),
    destructive: true,
    idempotent: true,
    call: (ctx, { context }) => removeInstructions(ctx, context),
  }),
];
