import type { Circumstances, Proposal, Verdict } from "./route";
import type { Recovery } from "./state";

/** A pilot sets aside the project's rules. It does not set aside what a person or the caller said, or Holdpoint's own safety. */
function staysHeld(recovery: Recovery, call: Proposal, run: Circumstances["run"]): boolean {
  return (
    run.paused ||
    call.hold === true ||
    call.fingerprint in recovery.refusals ||
    call.fingerprint in recovery.questions ||
    call.classing.parts.some(({ hazard }) => hazard === "gate")
  );
}

/** What becomes of a call's final route during a pilot. */
export function passInPilot(recovery: Recovery, call: Proposal, run: Circumstances["run"], verdict: Verdict): Verdict {
  if (verdict.route === "allow" || verdict.route === "stop" || staysHeld(recovery, call, run)) return verdict;
  // One answer would have started a new episode. Without that, every later call would count as a card.
  if (verdict.route === "review" && recovery.task(call.taskId).stop) recovery.startEpisode("pilot", call.taskId);
  return { route: "allow", reason: "pilot", wouldBe: verdict };
}
