import { Problem } from "@/lib/contract/problem";
import type { QuestionsInput, Review } from "@/lib/contract/reviews";
import type { Actor } from "@/lib/server/access/actor";
import { claimRun, requireRunning, updateRun } from "@/lib/server/runs/load";
import { transact } from "@/lib/server/transaction";
import { sameJson } from "@/lib/text/json";
import { collect } from "./collect";
import { findByIdentity } from "./find-by-identity";
import { openReview } from "./open-review";
import { toReview } from "./shape";

export async function askQuestions(actor: Actor, runId: string, input: QuestionsInput): Promise<Review> {
  const { timeout_seconds: timeoutSeconds = actor.project.policy.deadlines.question, ...request } = input;
  const identity = `question:${request.request_id}`;
  return transact(async (tx) => {
    const run = await claimRun(tx, actor, runId);
    const asked = await findByIdentity(tx, run, identity);
    if (asked) {
      if (sameJson(asked.request, request)) return toReview(await collect(tx, actor, run, asked), run);
      throw new Problem("conflict", "This request_id was used for other questions. Choose a new one.");
    }
    requireRunning(run);
    await updateRun(tx, run);
    const [title = "", ...keywords] = request.questions.map((question) => question.text);
    const draft = { title, keywords, request, identity, timeoutSeconds };
    return toReview(
      await openReview(tx, actor, run, { kind: "question", reasons: ["question"], risk: "low", ...draft }),
      run,
    );
  });
}
