import type { StoredPolicy } from "@/lib/contract/policy";
import type { History } from "@/lib/formats/history";
import { stepsOfSession } from "@/lib/formats/step-records";
import { gatherEvidence } from "@/lib/rules/evidence/gather";
import { triggerEffect } from "@/lib/rules/steps/triggers";
import { oneLine, plural } from "@/lib/text/plain";
import { print } from "./output";

/** A forked session repeats the steps of its original. One that ends otherwise there is another step. */
function distinctSteps(transcripts: readonly History[]) {
  const sessions = new Map<string | undefined, History[]>();
  for (const history of transcripts) sessions.set(history.runId, [...(sessions.get(history.runId) ?? []), history]);
  const seen = new Set<string>();
  return [...sessions.values()].flatMap(stepsOfSession).filter(({ session, step_id, reportedAt, record }) => {
    const key = `${step_id} ${reportedAt ?? session}`;
    return record.report !== undefined && !seen.has(key) && seen.add(key);
  });
}

/** The steps of these transcripts on which a trigger fires, and what would have become of each. */
export function replaySteps(transcripts: readonly History[], policy: Pick<StoredPolicy, "triggers">) {
  const steps = distinctSteps(transcripts);
  const flagged = steps.flatMap(({ session, step_id, instruction, record }) => {
    const { triggers, findings, claims } = gatherEvidence(record);
    const effects = triggers.map((trigger) => triggerEffect(policy, trigger));
    const effect = (["ask", "send_back", "mark"] as const).find((each) => effects.includes(each));
    const doubted = claims.filter(({ status }) => status !== "supported");
    return effect
      ? [{ session, step_id, instruction: oneLine(instruction), effect, triggers, findings, claims: doubted }]
      : [];
  });
  return { count: steps.length, flagged };
}

type Steps = ReturnType<typeof replaySteps>;

const HEADINGS = {
  ask: "Steps that a person would be asked about",
  send_back: "Steps that would be sent back to the agent",
  mark: "Steps that would only be marked",
};

export function printSteps({ count, flagged }: Steps): void {
  const withEffect = (wanted: string) => flagged.filter(({ effect }) => effect === wanted);
  for (const [effect, heading] of Object.entries(HEADINGS)) {
    if (withEffect(effect).length > 0) print(`${heading}\n`);
    for (const { session, instruction, findings, claims } of withEffect(effect)) {
      print(`  ${oneLine(instruction, 110)}  [${oneLine(session, 40)}]`);
      for (const quote of new Set(claims.map((claim) => claim.quote)))
        print(`      It reported: "${oneLine(quote, 240)}"`);
      for (const { trigger, text } of findings) print(`      ${trigger}: ${oneLine(text, 400)}`);
      print("");
    }
  }
  const doubted = flagged.filter(({ claims }) => claims.length > 0).length;
  print(
    `${plural(count, "step")}; ${plural(doubted, "report")} did not hold up; would ask about ${withEffect("ask").length}`,
  );
}
