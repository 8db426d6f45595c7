"use server";

import { inProject } from "@/app/_server/action";
import type { Answer } from "@/lib/client/action-types";
import { Id } from "@/lib/contract/fields";
import { parseInput, parseJsonInput } from "@/lib/contract/problem";
import { DecisionInput } from "@/lib/contract/reviews";
import { decideReview } from "@/lib/server/reviews/decide-review";
import { renewReview } from "@/lib/server/reviews/renew-review";

export async function decide(project: string, id: string, answer: Answer) {
  return inProject(project, async (ctx) => {
    const { edits_json, ...decision } = answer;
    const edits = edits_json === undefined ? undefined : parseJsonInput(String(edits_json));
    return (await decideReview(ctx, parseInput(Id, id), parseInput(DecisionInput, { ...decision, edits }))).status;
  });
}

export async function renew(project: string, id: string) {
  return inProject(project, async (ctx) => (await renewReview(ctx, parseInput(Id, id))).id);
}
