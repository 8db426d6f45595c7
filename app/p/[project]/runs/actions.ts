"use server";

import { z } from "zod";
import { inProject } from "@/app/_server/action";
import { ErasureInput } from "@/lib/contract/audit";
import { Id } from "@/lib/contract/fields";
import { parseInput } from "@/lib/contract/problem";
import { RUN_CONTROLS, type RunControl } from "@/lib/contract/runs";
import { erasePayload } from "@/lib/server/audit/erase";
import { setBrake as brake } from "@/lib/server/projects/brake";
import { controlRun as control } from "@/lib/server/runs/control-run";

export async function controlRun(project: string, run: string, what: RunControl) {
  return inProject(
    project,
    async (actor) => void (await control(actor, parseInput(Id, run), parseInput(z.enum(RUN_CONTROLS), what))),
  );
}

export async function setBrake(project: string, paused: boolean, keyId: string | null) {
  return inProject(project, (actor) =>
    brake(actor, parseInput(z.boolean(), paused), parseInput(Id.nullable(), keyId) ?? undefined),
  );
}

export async function erase(project: string, run: string, target: ErasureInput) {
  return inProject(project, (actor) => erasePayload(actor, parseInput(Id, run), parseInput(ErasureInput, target)));
}
