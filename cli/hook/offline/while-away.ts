// What the hook answers when no connection can be made. Only this loads the rules.

import { absentFiles } from "@/cli/hook/absent-files";
import { checkoutOf } from "@/cli/hook/checkout";
import { type Answer, type Events, PASS } from "@/cli/hook/events";
import type { Session } from "@/cli/hook/session";
import { placeOfCall } from "@/cli/hook/tools";
import { MAX_JSON_DEPTH, MAX_JSON_VALUES } from "@/lib/contract/limits";
import { OfflineTerms, PassedCall } from "@/lib/contract/offline";
import { tighter } from "@/lib/rules/modes";
import { judgeOffline, whyNothingPasses } from "@/lib/rules/offline/judge";
import { measureJson, parseExact } from "@/lib/text/json";
import { stringify } from "@/sdk/json";
import { copyArguments } from "@/sdk/values";
import type { OfflineFolder } from "./folder";
import { keptTerms } from "./kept-policy";
import { reopenRun, standingsOf } from "./run-notes";
import { spoolCall, unreportedResults } from "./spool";

function recall(session: Session, folder: OfflineFolder) {
  const terms = OfflineTerms.safeParse(keptTerms(folder)).data;
  if (!terms) throw new Error("The policy has settings that this client does not know. Update Holdpoint here.");
  const { mode = "supervised" } = session;
  return standingsOf(session, folder, terms).map((run) => ({ terms, run: { ...run, mode: tighter(run.mode, mode) } }));
}

/** The call as the server will read it. One that it would refuse could never be reported, and so must not run. */
function asReported(call: object): PassedCall {
  const text = stringify({ call: { ...call, seconds_ago: 0 } });
  const { depth, values } = measureJson(text);
  const fits = depth <= MAX_JSON_DEPTH && values <= MAX_JSON_VALUES;
  const reported = fits && PassedCall.safeParse(Object(parseExact(text)).call).data;
  if (!reported) throw new Error("The call is past Holdpoint's limits on size.");
  return reported;
}

/** It only ever leaves a call to the harness's own permission rules. It throws the reason for any other. */
export async function passIfRoutine(session: Session, folder: OfflineFolder, event: Events["call"]): Promise<Answer> {
  const { run, harness, origin, workspace } = session;
  const known = recall(session, folder);
  if (event.plan !== undefined) throw new Error("A plan needs a person.");
  const call = {
    ...placeOfCall(session),
    call_id: event.callId,
    tool: event.tool,
    args: copyArguments(event.args).args,
    step_id: origin.turnId,
    agent: harness.label,
    workspace,
    checkout: checkoutOf(session),
    absent_files: await absentFiles(session, event),
  };
  const [reported, unreported] = [asReported(call), unreportedResults(folder, run.id)];
  const [counted] = known.map((each) => {
    const verdict = judgeOffline(reported, { ...each, unreported });
    if ("why" in verdict) throw new Error(verdict.why);
    return verdict.counted;
  });
  if (!counted) throw new Error("Nothing is known of this run.");
  spoolCall(folder, { runId: run.id, call, counted, at: Date.now() });
  return PASS;
}

/** At the start of a session or a turn, tells the person what to expect. */
export function announce(session: Session, folder: OfflineFolder): Answer {
  reopenRun(session.run.id, folder);
  const barred = recall(session, folder).map(whyNothingPasses).find(Boolean);
  const outlook = barred
    ? `Every call is denied. ${barred}`
    : "Routine calls pass and are reported later. Others are denied.";
  return { kind: "tell", person: `Holdpoint is away. ${outlook}` };
}
