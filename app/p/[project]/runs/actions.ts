"use server";

import { z } from "zod";
import { inProject } from "@/app/_server/action";
import { Id } from "@/lib/contract/fields";
import { parseInput } from "@/lib/contract/problem";
import { RUN_CONTROLS, type RunControl } from "@/lib/contract/runs";
import { controlRun as control } from "@/lib/server/runs/control-run";

export async function controlRun(project: string, run: string, what: RunControl) {
  return inProject(
    project,
    async (actor) => void (await control(actor, parseInput(Id, run), parseInput(z.enum(RUN_CONTROLS), what))),
  );
}
