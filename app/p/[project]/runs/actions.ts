"use server";

import { z } from "zod";
import { inProject } from "@/app/_server/action";
import { ErasureInput } from "@/lib/contract/audit";
import { Id } from "@/lib/contract/fields";
import { MessageInput } from "@/lib/contract/messages";
import { parseInput } from "@/lib/contract/problem";
import { RUN_CONTROLS, type RunControl } from "@/lib/contract/runs";
import { erasePayload } from "@/lib/server/erasure/erase";
import * as messages from "@/lib/server/messages/manage";
import { setBrake as brake } from "@/lib/server/run-control/brake";
import { controlRun as control } from "@/lib/server/run-control/control-run";

const Flag = z.boolean().optional();

export async function controlRun(project: string, run: string, what: RunControl, release?: boolean) {
  return inProject(project, async (ctx) => {
    const [id, input] = [parseInput(Id, run), { release: parseInput(Flag, release) }];
    return (await control(ctx, id, parseInput(z.enum(RUN_CONTROLS), what), input)).released;
  });
}

export async function sendMessage(project: string, run: string, input: MessageInput) {
  return inProject(project, (ctx) => messages.sendMessage(ctx, parseInput(Id, run), parseInput(MessageInput, input)));
}

export async function withdrawMessage(project: string, run: string, id: string) {
  return inProject(project, (ctx) => messages.withdrawMessage(ctx, parseInput(Id, run), parseInput(Id, id)));
}

export async function setBrake(project: string, paused: boolean, keyId: string | null, release?: boolean) {
  return inProject(project, (ctx) =>
    brake(ctx, {
      paused: parseInput(z.boolean(), paused),
      keyId: parseInput(Id.nullable(), keyId) ?? undefined,
      release: parseInput(Flag, release),
    }),
  );
}

export async function erase(project: string, run: string, target: ErasureInput) {
  return inProject(project, (ctx) => erasePayload(ctx, parseInput(Id, run), parseInput(ErasureInput, target)));
}
