import { describeRefusal, hasCode } from "@/sdk/errors";
import { obtainConsent } from "@/sdk/guard";
import type { Proposal, Review } from "@/sdk/types";
import { withPlainNumbers } from "@/sdk/values";
import { absentFiles } from "./absent-files";
import type { ShownPush } from "./cards";
import { withCheckout } from "./checkout";
import { type Answer, type Events, PASS } from "./events";
import { startInMode } from "./mode";
import type { Handler, Session } from "./session";

export const placeOfCall = ({ origin }: Session) => ({
  cwd: origin.cwd,
  task_id: origin.subAgent?.id,
  task_scope_id: origin.turnId,
  source_agent: origin.subAgent?.type,
});

const cards = () => import("./cards");

/** If a card opens, it is filled while the hook waits. A card that could not be filled can still be answered. */
async function ask(session: Session, proposal: Proposal) {
  let filling: Promise<ShownPush | undefined> | undefined;
  function onWaiting(review: Review) {
    session.onWaiting(review);
    filling ??= cards()
      .then(({ fillCard }) => fillCard(session, review, proposal))
      .catch(() => undefined);
  }
  // A harness reads an edit with `JSON.parse`, which would round a long number.
  const consent = await obtainConsent(session.run, proposal, { onWaiting, readEdit: withPlainNumbers });
  return { consent, shown: await filling };
}

async function askConsent(session: Session, call: Proposal) {
  const { workspace, timeout_seconds } = session;
  await startInMode(session);
  const absent_files = await absentFiles(session, call);
  const proposal = {
    ...placeOfCall(session),
    workspace,
    timeout_seconds,
    scope_to_step: true,
    absent_files,
    ...call,
  };
  const askedAt = Date.now();
  const first = await withCheckout(session, async (checkout) => {
    const placed = { ...proposal, checkout };
    return { proposal: placed, askedAt, ...(await ask(session, placed)) };
  });
  const { args, edited, by, remark } = first.shown
    ? await (await cards()).confirmPush(session, first, (again) => ask(session, again))
    : first.consent;
  const reason = `Allowed in Holdpoint, by ${by === "rules" ? "the" : "a"} ${by}.`;
  return { by, allowance: { kind: "allow", reason, args, edited, remark } satisfies Answer };
}

/** A refusal becomes a denial with the person's note. Any other error is thrown on, and the hook denies with its cause. */
function denyIfRefused(error: unknown): Answer {
  if (hasCode(error, "refused") || hasCode(error, "stopped")) return { kind: "deny", reason: describeRefusal(error) };
  throw error;
}

export const checkCall: Handler<"call"> = (session, { callId, plan, leavesSandbox, ...call }) =>
  askConsent(session, { ...call, call_id: callId, plan_after: plan, editable: true }).then(({ by, allowance }) => {
    if (by === "pilot") return PASS;
    // An allowance skips the harness's own prompt, so a call that nobody looked at is only passed on to it.
    const skipsPrompt = by === "person" || (!leavesSandbox && (by === "grant" || session.unattended));
    return skipsPrompt ? allowance : PASS;
  }, denyIfRefused);

export const askQuestions: Handler<"questions"> = ({ run, timeout_seconds, onWaiting }, { callId, questions }) =>
  run
    .ask({ request_id: callId, questions, timeout_seconds }, { onWaiting })
    .then(({ answers, note }): Answer => ({ kind: "answers", answers, note }), denyIfRefused);

/** With nobody at the harness's terminal, its prompt goes to the queue. */
export const requestPermission: Handler<"permission"> = async (session, call) => {
  if (!session.unattended) return PASS;
  // This event names no call, so each is a request of its own. An edit would only make the harness ask again.
  const request = { ...call, call_id: `permission-${crypto.randomUUID()}`, hold: true, editable: false };
  return askConsent(session, request).then(({ allowance }) => allowance, denyIfRefused);
};

/** "Exit code 1" alone says little, so the summary goes on to the first lines of the output. */
const summaryOf = (error: string) => error.trim().split("\n").filter(Boolean).slice(0, 3).join(" ").slice(0, 500);

export const observationOf = (event: Events["result"]) => ({
  call_id: event.callId,
  success: event.success,
  cancelled: event.cancelled || undefined,
  output: event.output,
  err_summary: event.success ? undefined : summaryOf(event.output),
});

export const recordResult: Handler<"result"> = async (session, event) => {
  const result = observationOf(event);
  // Only a call that was never proposed needs its arguments again, and they can be megabytes.
  const observed = await session.run.observe(result).catch(async (refusal) => {
    if (hasCode(refusal, "conflict")) return (await cards()).observeFollowUp(session, result, refusal);
    if (!hasCode(refusal, "invalid") || !event.call) throw refusal;
    return session.run.observe({ ...placeOfCall(session), ...event.call, ...result });
  });
  // If this fails, the server asks again a minute later.
  if (observed.usage_due) await import("./usage").then(({ sendUsage }) => sendUsage(session)).catch(() => {});
  const { text, confirm } = session.run.inbox.take(observed);
  return text ? { kind: "tell", agent: text, onPrinted: confirm } : PASS;
};
