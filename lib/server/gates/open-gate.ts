import { and, countDistinct, eq } from "drizzle-orm";
import { reviews } from "@/db/schema";
import { GATE_ACTIONS, type GateInput, stageLabel } from "@/lib/contract/gates";
import { Problem } from "@/lib/contract/problem";
import type { Review } from "@/lib/contract/reviews";
import type { Ctx } from "@/lib/server/base/ctx";
import { only } from "@/lib/server/base/queries";
import { transact } from "@/lib/server/base/transaction";
import { withdrawReviews } from "@/lib/server/reviews/close-unanswered";
import { collect } from "@/lib/server/reviews/collect";
import { findByIdentity } from "@/lib/server/reviews/find-by-identity";
import { openReview } from "@/lib/server/reviews/open-review";
import { toReview } from "@/lib/server/reviews/shape";
import { lockRunForWriter, requireRunning, updateRun } from "@/lib/server/runs/load";
import { sameJson } from "@/lib/text/json";
import { oneLine, plural } from "@/lib/text/plain";
import { gateIdentity, seriesOf } from "./series";

export async function openGate(ctx: Ctx, runId: string, input: GateInput): Promise<Review> {
  const { actor } = ctx;
  const { timeout_seconds: timeoutSeconds = actor.project.policy.deadlines.gate, ...asked } = input;
  const actions = GATE_ACTIONS.filter((action) => asked.actions.length === 0 || asked.actions.includes(action));
  const content = { ...asked, actions };
  const [identity, series] = [gateIdentity(asked.request_id), seriesOf(asked)];
  return transact(ctx, async (tx) => {
    const run = await lockRunForWriter(tx, runId);
    const earlier = await findByIdentity(tx, run, identity);
    if (earlier) {
      if (sameJson({ ...earlier.request, attempt: undefined }, content))
        return toReview(tx, await collect(tx, run, earlier), run);
      throw new Problem("conflict", "This request_id was used for another gate. Choose a new one.");
    }
    requireRunning(run);
    await updateRun(tx, run);
    const ofStage = and(eq(reviews.runPk, run.pk), eq(reviews.series, series));
    // Nobody should approve an artifact that has been replaced.
    await withdrawReviews(tx, actor, ofStage, "withdrawn");
    const { attempts } = only(
      await tx.db
        .select({ attempts: countDistinct(reviews.identity) })
        .from(reviews)
        .where(ofStage),
    );
    const { length: warnings } = asked.warnings;
    const review = await openReview(tx, actor, run, {
      kind: "gate",
      reasons: ["stage_gate"],
      title: `${oneLine(stageLabel(asked), 150)} is ready${attempts > 0 ? `, attempt ${attempts + 1}` : ""}`,
      why: warnings > 0 ? `A stage is done, with ${plural(warnings, "warning")}` : undefined,
      risk: warnings > 0 ? "medium" : "low",
      keywords: [asked.stage_output, asked.warnings, Object.keys(asked.facts ?? {}), asked.facts],
      request: { ...content, attempt: attempts + 1 },
      ...{ actions, identity, series, timeoutSeconds },
    });
    return toReview(tx, review, run);
  });
}
