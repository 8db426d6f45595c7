"use server";

import { z } from "zod";
import { inProject } from "@/app/_server/action";
import type { CommandTrial } from "@/lib/client/action-types";
import { type Policy, PolicyInput, TrialInput } from "@/lib/contract/policy";
import { RestoreInput, VersionNumber } from "@/lib/contract/policy-versions";
import { parseInput } from "@/lib/contract/problem";
import { putPolicy, requireMatchable, setPilot as switchPilot } from "@/lib/server/policy/manage";
import { previewPolicy as preview, tryCall } from "@/lib/server/policy/try";
import { restoreVersion } from "@/lib/server/policy/versions";

export async function savePolicy(project: string, policy: Policy) {
  return inProject(project, (ctx) => putPolicy(ctx, requireMatchable(ctx.actor, parseInput(PolicyInput, policy))));
}

export async function restorePolicy(project: string, version: number, replaces: number) {
  return inProject(project, (ctx) =>
    restoreVersion(ctx, parseInput(VersionNumber, version), parseInput(RestoreInput, { replaces })),
  );
}

export async function setPilot(project: string, on: boolean) {
  return inProject(project, (ctx) => switchPilot(ctx, parseInput(z.boolean(), on)));
}

// These two only read. They are actions because a draft policy does not fit in an address.

export async function previewPolicy(project: string, policy: Policy) {
  return inProject(project, (ctx) => preview(ctx, requireMatchable(ctx.actor, parseInput(PolicyInput, policy))));
}

export async function tryCommand(project: string, trial: CommandTrial) {
  return inProject(project, (ctx) => {
    const { command, ...rest } = trial;
    return tryCall(ctx, parseInput(TrialInput, { ...rest, args: { command } }));
  });
}
