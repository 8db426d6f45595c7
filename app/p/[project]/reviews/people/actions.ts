"use server";

import { asPerson, inProject } from "@/app/_server/action";
import { AssignmentInput, AwayInput, CommentInput } from "@/lib/contract/collaboration";
import { Id } from "@/lib/contract/fields";
import { parseInput } from "@/lib/contract/problem";
import { assignReview } from "@/lib/server/collaboration/assign";
import { setAway } from "@/lib/server/collaboration/away";
import { addComment, removeComment } from "@/lib/server/collaboration/comments";

export async function assign(project: string, id: string, input: AssignmentInput) {
  return inProject(project, async (ctx) => {
    await assignReview(ctx, parseInput(Id, id), parseInput(AssignmentInput, input));
  });
}

export async function comment(project: string, id: string, input: CommentInput) {
  return inProject(project, (ctx) => addComment(ctx, parseInput(Id, id), parseInput(CommentInput, input)));
}

export async function uncomment(project: string, id: string, commentId: string) {
  return inProject(project, (ctx) => removeComment(ctx, parseInput(Id, id), parseInput(Id, commentId)));
}

export async function saveAway(_project: string, input: AwayInput) {
  return asPerson((ctx) => setAway(ctx, parseInput(AwayInput, input)));
}
