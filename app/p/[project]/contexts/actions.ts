"use server";

import { inProject } from "@/app/_server/action";
import { InstructionInput } from "@/lib/contract/contexts";
import { Id } from "@/lib/contract/fields";
import { parseInput } from "@/lib/contract/problem";
import * as queue from "@/lib/server/contexts/queue";
import * as removal from "@/lib/server/contexts/remove";

export async function addInstruction(project: string, context: string, input: InstructionInput) {
  return inProject(project, (ctx) =>
    queue.addInstruction(ctx, parseInput(Id, context), parseInput(InstructionInput, input)),
  );
}

export async function moveInstruction(project: string, context: string, id: string, aheadOf: string) {
  return inProject(project, (ctx) =>
    queue.moveInstruction(ctx, parseInput(Id, context), parseInput(Id, id), parseInput(Id, aheadOf)),
  );
}

export async function removeInstruction(project: string, context: string, id: string) {
  return inProject(project, (ctx) => queue.cancelInstruction(ctx, parseInput(Id, context), parseInput(Id, id)));
}

export async function pruneSnapshots(project: string, context: string) {
  return inProject(project, (ctx) => removal.pruneSnapshots(ctx, parseInput(Id, context)));
}

export async function deleteContext(project: string, context: string) {
  return inProject(project, (ctx) => removal.deleteContext(ctx, parseInput(Id, context)));
}
