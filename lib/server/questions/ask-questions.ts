import { Problem } from "@/lib/contract/problem";
import type { QuestionsInput, Review } from "@/lib/contract/reviews";
import type { Ctx } from "@/lib/server/base/ctx";
import { transact } from "@/lib/server/base/transaction";
import { collect } from "@/lib/server/reviews/collect";
import { findByIdentity } from "@/lib/server/reviews/find-by-identity";
import { openReview } from "@/lib/server/reviews/open-review";
import { toReview } from "@/lib/server/reviews/shape";
import { lockRunForWriter, requireRunning, updateRun } from "@/lib/server/runs/load";
import { sameJson } from "@/lib/text/json";

export async function askQuestions(ctx: Ctx, runId: string, input: QuestionsInput): Promise<Review> {
  const { timeout_seconds: timeoutSeconds = ctx.actor.project.policy.deadlines.question, ...request } = input;
  const identity = `question:${request.request_id}`;
  return transact(ctx, async (tx) => {
    const run = await lockRunForWriter(tx, runId);
    const asked = await findByIdentity(tx, run, identity);
    if (asked) {
      if (sameJson(asked.request, request)) return toReview(tx, await collect(tx, run, asked), run);
      throw new Problem("conflict", "This request_id was used for other questions. Choose a new one.");
    }
    requireRunning(run);
    await updateRun(tx, run);
    const [title = "", ...others] = request.questions.map(({ text }) => text);
    const keywords = [others, ...request.questions.map(({ options }) => options)];
    const draft = { title, keywords, request, identity, timeoutSeconds };
    return toReview(
      tx,
      await openReview(tx, ctx.actor, run, { kind: "question", reasons: ["question"], risk: "low", ...draft }),
      run,
    );
  });
}
