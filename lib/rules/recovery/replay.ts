import type { RecordedCall } from "@/lib/contract/calls";
import type { Rule } from "@/lib/contract/policy";
import { checkoutsAfter } from "@/lib/rules/evidence/new-worktrees";
import type { HeldGrant } from "@/lib/rules/policy/held-grants";
import { Tally } from "@/lib/rules/policy/tally";
import { canBeWorkspace } from "@/lib/rules/workspace";
import { rehearse } from "./rehearse";
import { reasonOfUncovered } from "./route";
import { Recovery } from "./state";

type Session = {
  recovery: Recovery;
  grants: Map<string | undefined, HeldGrant[]>;
  turn?: string;
  workspace?: string;
  checkouts?: string[];
};

/** What the rules would have done with each recorded call. A grant is taken when it is offered on a call labelled routine. */
export function replay(calls: readonly RecordedCall[], rules: readonly Rule[] = []) {
  const sessions = new Map<string, Session>();
  const tally = new Tally();
  const played = calls.map((call, index) => {
    const session: Session = sessions.get(call.session) ?? {
      recovery: new Recovery(),
      grants: new Map(),
      turn: call.turn,
    };
    sessions.set(call.session, session);
    session.workspace ??= [call.workspace, call.cwd].find((folder) => folder && canBeWorkspace(folder));
    if (session.turn !== call.turn) {
      session.turn = call.turn;
      session.recovery.startEpisode("user_message");
      session.grants.clear();
    }

    const grants = session.grants.get(call.taskId) ?? [];
    const { workspace } = session;
    const checkouts = call.checkouts ?? session.checkouts;
    const context = { workspace, checkouts, cwd: call.cwd, agent: "", rules };
    const { verdict, consent, summary, classing } = rehearse(
      session.recovery,
      { ...call, id: String(index) },
      context,
      { grants, tally },
    );
    // A call that lists its own checkouts is from a live run, whose later calls do so too.
    if (!call.checkouts) session.checkouts = checkoutsAfter({ ...call, checkouts }, classing, workspace);
    if (call.label === "routine" && verdict.reason === reasonOfUncovered(consent)) {
      session.grants.set(call.taskId, [...grants, ...consent.offer.map(({ key }) => ({ id: key, scopeKey: key }))]);
    }
    const risks = [
      ...new Set(consent.concerns.filter(({ covered_by }) => !covered_by).map(({ sentence }) => sentence)),
    ];
    return {
      session: call.session,
      tool: call.tool,
      summary,
      label: call.label ?? null,
      route: verdict.route,
      reason: verdict.reason,
      kind: verdict.kind ?? null,
      risks,
    };
  });

  const labelled = (label: string) => played.filter((call) => call.label === label);
  return {
    calls: played.length,
    held: played.filter(({ route }) => route !== "allow"),
    labels: played.some(({ label }) => label)
      ? {
          routine: labelled("routine").length,
          ask: labelled("ask").length,
          needless: labelled("routine").filter(({ kind }) => kind === "tool" || kind === "recovery"),
          misses: labelled("ask").filter(({ route }) => route === "allow"),
        }
      : null,
  };
}
