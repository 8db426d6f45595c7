"use server";

import { inProject } from "@/app/_server/action";
import { Id } from "@/lib/contract/fields";
import { parseInput } from "@/lib/contract/problem";
import { DecisionInput } from "@/lib/contract/reviews";
import { decideReview } from "@/lib/server/reviews/decide-review";
import { renewReview } from "@/lib/server/reviews/renew-review";

export async function decide(project: string, id: string, decision: DecisionInput) {
  return inProject(
    project,
    async (actor) => void (await decideReview(actor, parseInput(Id, id), parseInput(DecisionInput, decision))),
  );
}

export async function renew(project: string, id: string) {
  return inProject(project, async (actor) => (await renewReview(actor, parseInput(Id, id))).id);
}
