"use server";

import { z } from "zod";
import { inProject } from "@/app/_server/action";
import type { CallTrial } from "@/lib/client/action-types";
import { type Policy, PolicyInput, TrialInput } from "@/lib/contract/policy";
import { RestoreInput, VersionNumber } from "@/lib/contract/policy-versions";
import { hasProblemCode, invalidField, parseInput, parseJsonInput } from "@/lib/contract/problem";
import { putPolicy, requireMatchable, setPilot as switchPilot } from "@/lib/server/policy/manage";
import { previewPolicy as preview, tryCall as tryIt } from "@/lib/server/policy/try";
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

function parseArguments(text: string): unknown {
  try {
    return parseJsonInput(text);
  } catch (error) {
    if (!hasProblemCode(error, "not_json")) throw error;
    throw invalidField("", (error as Error).message.replace("The body is", "The arguments are"));
  }
}

export async function tryCall(project: string, trial: CallTrial) {
  return inProject(project, (ctx) => {
    const { args_json, ...rest } = trial;
    return tryIt(ctx, parseInput(TrialInput, { ...rest, args: parseArguments(String(args_json)) }));
  });
}
