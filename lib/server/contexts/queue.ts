import { and, desc, eq, inArray, isNull, lt, lte, or } from "drizzle-orm";
import { type ContextRow, dbNow, instructions } from "@/db/schema";
import type { EventType } from "@/lib/contract/audit";
import type {
  Instruction,
  InstructionChange,
  InstructionInput,
  LeaseInput,
  PopInput,
  Popped,
  Removed,
} from "@/lib/contract/contexts";
import { MAX_INTEGER, type Page, type PageQuery } from "@/lib/contract/fields";
import { Problem, usedRequestId } from "@/lib/contract/problem";
import { prioritiesToMove } from "@/lib/rules/instruction-order";
import { type Actor, requireWriter } from "@/lib/server/base/actor";
import type { Ctx } from "@/lib/server/base/ctx";
import { only, secondsFromNow, toPage } from "@/lib/server/base/queries";
import { digest, newId } from "@/lib/server/base/tokens";
import type { ActorTx } from "@/lib/server/base/transaction";
import { type Tx, transact } from "@/lib/server/base/transaction";
import { contextPks, lockContext, lockOrCreateContext } from "./load";

type Row = typeof instructions.$inferSelect;

const RETRIES_WITHIN_SECONDS = 86_400;
const IN_ORDER = [desc(instructions.priority), instructions.pk];

const inContext = ({ pk }: ContextRow) => eq(instructions.contextPk, pk);
const isQueued = eq(instructions.gone, false);

function toInstruction({ id, text, priority, addedBy, createdAt, leasedUntil }: Row): Instruction {
  const leased_until = leasedUntil && leasedUntil.getTime() > Date.now() ? leasedUntil.toISOString() : null;
  return { id, instruction: text, priority, added_by: addedBy, created_at: createdAt.toISOString(), leased_until };
}

const record = (tx: Tx, type: EventType, by: Actor, { projectPk, name }: ContextRow, data: object) =>
  tx.record({ type, by, projectPk, data: { context: name, ...data } });

/** It also finds an instruction that has left the queue. */
async function lockInstruction(tx: ActorTx, name: string, id: string): Promise<{ context?: ContextRow; row?: Row }> {
  const context = await lockContext(tx, name);
  if (!context) return {};
  const [row] = await tx.db
    .select()
    .from(instructions)
    .where(and(inContext(context), eq(instructions.id, id)));
  return { context, row };
}

/** In the order in which they will be popped. */
export async function listInstructions(
  ctx: Ctx,
  context: string,
  { limit, cursor = 0 }: PageQuery,
): Promise<Page<Instruction>> {
  const rows = await ctx.db
    .select()
    .from(instructions)
    .where(and(inArray(instructions.contextPk, contextPks(ctx, context)), isQueued))
    .orderBy(...IN_ORDER)
    .offset(cursor)
    .limit(limit + 1);
  return toPage(rows, limit, () => cursor + limit, toInstruction);
}

export async function addInstruction(ctx: Ctx, name: string, input: InstructionInput): Promise<Instruction> {
  const { actor } = ctx;
  requireWriter(actor);
  const { instruction: text, priority = 0, request_id: requestId } = input;
  return transact(ctx, async (tx) => {
    const context = await lockOrCreateContext(tx, name);
    const [earlier] = requestId
      ? await tx.db
          .select()
          .from(instructions)
          .where(and(inContext(context), eq(instructions.requestId, requestId)))
      : [];
    if (earlier && earlier.requestDigest !== digest(input))
      throw usedRequestId(
        "This request_id was used for another instruction.",
        "Your earlier try was queued after all, as it read then. Send this again to queue it as well.",
      );
    if (earlier) return toInstruction({ ...earlier, text });
    await tx.db
      .delete(instructions)
      .where(
        and(
          inContext(context),
          eq(instructions.gone, true),
          lt(instructions.changedAt, secondsFromNow(-RETRIES_WITHIN_SECONDS)),
        ),
      );
    const row = {
      id: newId("ins"),
      contextPk: context.pk,
      text,
      priority,
      addedBy: actor.name,
      requestId,
      requestDigest: digest(input),
    };
    record(tx, "instruction.added", actor, context, { instruction_id: row.id, digest: digest(text) });
    return toInstruction(only(await tx.db.insert(instructions).values(row).returning()));
  });
}

/** Among instructions of its new priority, it keeps the place that its age gives it. */
export async function changeInstruction(
  ctx: Ctx,
  name: string,
  id: string,
  { priority }: InstructionChange,
): Promise<Instruction> {
  requireWriter(ctx.actor);
  return transact(ctx, async (tx) => {
    tx.actsFor(ctx.actor);
    const { context, row } = await lockInstruction(tx, name, id);
    if (!context || !row) throw new Problem("not_found", "This context has no instruction with that id.");
    if (row.gone) throw new Problem("conflict", "This instruction has left the queue: it was taken or removed.");
    if (row.priority !== priority) {
      await tx.db.update(instructions).set({ priority }).where(eq(instructions.pk, row.pk));
      record(tx, "instruction.changed", ctx.actor, context, { instruction_id: id, priority });
    }
    return toInstruction({ ...row, priority });
  });
}

/** It names both instructions, so that a repeat, or the same move by a second person, changes nothing more. */
export async function moveInstruction(ctx: Ctx, name: string, id: string, aheadOf: string): Promise<void> {
  requireWriter(ctx.actor);
  await transact(ctx, async (tx) => {
    tx.actsFor(ctx.actor);
    const context = await lockContext(tx, name);
    if (!context) throw new Problem("not_found", "This project has no such context.");
    const queue = await tx.db
      .select({ pk: instructions.pk, id: instructions.id, priority: instructions.priority })
      .from(instructions)
      .where(and(inContext(context), isQueued))
      .orderBy(...IN_ORDER);
    const [from = -1, to = -1] = [id, aheadOf].map((wanted) => queue.findIndex((row) => row.id === wanted));
    if (from < 0 || to < 0)
      throw new Problem("conflict", "One of the two instructions has left the queue: it was taken or removed.");
    for (const { pk, id: instruction_id, priority } of prioritiesToMove(queue, from, to)) {
      if (priority > MAX_INTEGER)
        throw new Problem("conflict", "Nothing can go ahead of an instruction that has the highest possible priority.");
      await tx.db.update(instructions).set({ priority }).where(eq(instructions.pk, pk));
      record(tx, "instruction.changed", ctx.actor, context, { instruction_id, priority });
    }
  });
}

export async function popInstruction(
  ctx: Ctx,
  name: string,
  { request_id: takenBy = newId("pop"), lease_seconds }: PopInput,
): Promise<Popped> {
  requireWriter(ctx.actor);
  return transact(ctx, async (tx) => {
    const context = await lockContext(tx, name);
    if (!context) return { item: null };
    const [taken] = await tx.db
      .select()
      .from(instructions)
      .where(and(inContext(context), eq(instructions.takenBy, takenBy)));
    if (taken) return { item: toInstruction(taken) };

    const isFree = or(isNull(instructions.leasedUntil), lte(instructions.leasedUntil, dbNow));
    const [next] = await tx.db
      .select({ pk: instructions.pk })
      .from(instructions)
      .where(and(inContext(context), isQueued, isFree))
      .orderBy(...IN_ORDER)
      .limit(1);
    if (!next) return { item: null };
    const changes = {
      takenBy,
      gone: !lease_seconds,
      leasedUntil: lease_seconds ? secondsFromNow(lease_seconds) : null,
      changedAt: dbNow,
    };
    const row = only(await tx.db.update(instructions).set(changes).where(eq(instructions.pk, next.pk)).returning());
    record(tx, "instruction.popped", ctx.actor, context, { instruction_id: row.id });
    return { item: toInstruction(row) };
  });
}

/** Renews a lease, or gives the instruction back. */
export async function leaseInstruction(
  ctx: Ctx,
  name: string,
  id: string,
  { request_id, lease_seconds }: LeaseInput,
): Promise<Instruction> {
  requireWriter(ctx.actor);
  return transact(ctx, async (tx) => {
    const context = await lockContext(tx, name);
    const [row] = context
      ? await tx.db
          .update(instructions)
          .set({ leasedUntil: lease_seconds ? secondsFromNow(lease_seconds) : null })
          .where(and(inContext(context), isQueued, eq(instructions.id, id), eq(instructions.takenBy, request_id)))
          .returning()
      : [];
    if (!context || !row)
      throw new Problem("conflict", "This instruction was removed, or someone else has taken it. Stop working on it.");
    if (!lease_seconds) record(tx, "instruction.returned", ctx.actor, context, { instruction_id: id });
    return toInstruction(row);
  });
}

async function takeOffQueue(tx: ActorTx, context: ContextRow, id?: string): Promise<string[]> {
  const rows = await tx.db
    .update(instructions)
    .set({ gone: true, text: "", takenBy: null, changedAt: dbNow })
    .where(and(inContext(context), isQueued, id ? eq(instructions.id, id) : undefined))
    .returning({ id: instructions.id });
  if (rows.length > 0) record(tx, "instruction.removed", tx.actor, context, { instruction_id: id, count: rows.length });
  return rows.map((row) => row.id);
}

/** One instruction, or without `id` all of them. Safe to repeat: what has left the queue already is not listed. */
export async function removeInstructions(ctx: Ctx, name: string, id?: string): Promise<Removed> {
  requireWriter(ctx.actor);
  return transact(ctx, async (tx) => {
    const context = await lockContext(tx, name);
    return { removed: context ? await takeOffQueue(tx, context, id) : [] };
  });
}

/** Removes an instruction for a person who wants it not to be carried out, and so has to learn if that came too late. */
export async function cancelInstruction(ctx: Ctx, name: string, id: string): Promise<{ was_under_way: boolean }> {
  requireWriter(ctx.actor);
  return transact(ctx, async (tx) => {
    const { context, row } = await lockInstruction(tx, name, id);
    if (row?.gone && row.takenBy)
      throw new Problem(
        "conflict",
        "Too late: an agent has already taken this instruction, and may be carrying it out.",
      );
    if (!context || !row || row.gone)
      throw new Problem(
        "conflict",
        "This instruction had already left the queue. An agent finished it, or someone else removed it.",
      );
    await takeOffQueue(tx, context, id);
    // A lease that has run out counts too, since its agent had begun the work.
    return { was_under_way: row.leasedUntil !== null };
  });
}
