import { readFileSync } from "node:fs";
import { blocksOf, stringOr } from "@/lib/formats/transcript-lines";
import { isJsonObject } from "@/lib/text/json";
import { describeRefusal, hasCode } from "@/sdk/errors";
import { type Consent, obtainConsent } from "@/sdk/guard";
import type { Proposal } from "@/sdk/types";
import { withPlainNumbers } from "@/sdk/values";
import { denial, fit, type Handler, permissionDenial, required, type Session, specific } from "./events";

/** Claude Code takes a yes to these only together with their input. */
const ANSWERED_TOOLS = ["ExitPlanMode", "AskUserQuestion"];

function callOf({ event }: Session) {
  return {
    tool: required(event, "tool_name"),
    args: event.tool_input ?? {},
    cwd: event.cwd,
    task_id: event.agent_id,
    task_scope_id: event.prompt_id,
    source_agent: event.agent_id && event.agent_type,
  };
}

function askConsent(session: Session, more: Pick<Proposal, "call_id"> & Partial<Proposal>): Promise<Consent> {
  const { run, workspace, timeout_seconds, onWaiting } = session;
  const call = callOf(session);
  const rationale = call.tool === "Bash" && isJsonObject(call.args) ? stringOr(call.args.description) : undefined;
  const proposal = { ...call, rationale, workspace, timeout_seconds, scope_to_step: true, editable: true, ...more };
  // Claude Code reads an edit with `JSON.parse`, which would round a long number.
  return obtainConsent(run, proposal, { onWaiting, readEdit: withPlainNumbers });
}

/** A no is an answer. Any other error is a failure, which the hook denies with its cause. */
const onRefusal = (refuse: (message: string) => object) => (error: unknown) => {
  if (hasCode(error, "refused") || hasCode(error, "stopped")) return refuse(describeRefusal(error));
  throw error;
};

function planIn(args: unknown): string {
  const { plan, planFilePath } = isJsonObject(args) ? args : {};
  const saved = () => (typeof planFilePath === "string" ? readFileSync(planFilePath, "utf8") : undefined);
  return stringOr(plan) ?? stringOr(saved()) ?? "The agent wants to stop planning and start, and gave no plan.";
}

async function checkCall(session: Session) {
  const { event, unattended } = session;
  const tool = required(event, "tool_name");
  const { args, edited, by, remark } = await askConsent(session, {
    call_id: required(event, "tool_use_id"),
    plan_after: tool === "ExitPlanMode" ? planIn(event.tool_input) : undefined,
  });
  // No opinion leaves the user's own permissions as they were.
  const leavesSandbox = isJsonObject(args) && Boolean(args.dangerouslyDisableSandbox);
  if (by !== "person" && (leavesSandbox || (by !== "grant" && !unattended))) return undefined;
  return specific("PreToolUse", {
    permissionDecision: "allow",
    permissionDecisionReason: `Allowed in Holdpoint, by ${by === "rules" ? "the" : "a"} ${by}.`,
    updatedInput: edited || ANSWERED_TOOLS.includes(tool) ? args : undefined,
    additionalContext: remark ? fit(remark) : undefined,
  });
}

async function askQuestions({ event, run, timeout_seconds, onWaiting }: Session) {
  const input = isJsonObject(event.tool_input) ? event.tool_input : {};
  const asked = blocksOf(input.questions).map(({ question, options, multiSelect }) => ({
    text: String(question),
    multiple: multiSelect === true,
    // The card shows an option with its description, and Claude Code wants the label alone back.
    labels: new Map(
      blocksOf(options).map(({ label, description }) => [[label, description].filter(Boolean).join(": "), label]),
    ),
  }));
  const questions = asked.map(({ labels, ...question }) => ({ ...question, options: [...labels.keys()] }));
  const { answers, note } = await run.ask(
    { request_id: required(event, "tool_use_id"), questions, timeout_seconds },
    { onWaiting },
  );
  const given = asked.map(({ text, labels }, index) => [
    text,
    answers[index]?.map((answer) => labels.get(answer) ?? answer).join(", ") || note,
  ]);
  return specific("PreToolUse", {
    permissionDecision: "allow",
    updatedInput: { ...input, answers: Object.fromEntries(given) },
    additionalContext: note ? fit(`The supervisor's note: ${note}`) : undefined,
  });
}

export const beforeTool: Handler = (session) =>
  (session.event.tool_name === "AskUserQuestion" ? askQuestions : checkCall)(session).catch(onRefusal(denial));

/** Claude Code is about to prompt. With nobody at its terminal, the prompt goes to the queue. */
export const requestPermission: Handler = async (session) => {
  if (!session.unattended) return undefined;
  // This event names no call, so each is a request of its own. An edit would only make Claude Code ask again.
  return askConsent(session, { call_id: `permission-${crypto.randomUUID()}`, hold: true, editable: false }).then(
    () => specific("PermissionRequest", { decision: { behavior: "allow" } }),
    onRefusal(permissionDenial),
  );
};

function outputOf(response: unknown): unknown {
  if (!isJsonObject(response) || typeof response.stdout !== "string") return response;
  return [response.stdout, response.stderr].filter(Boolean).join("\n");
}

/** "Exit code 1" alone says little, so the summary goes on to the first lines of the output. */
const summaryOf = (error: string) => error.trim().split("\n").filter(Boolean).slice(0, 3).join(" ").slice(0, 500);

export const afterTool: Handler = async (session) => {
  const { event, run } = session;
  const { error = "The tool failed.", tool_response: response } = event;
  const success = event.hook_event_name === "PostToolUse";
  const result = {
    call_id: required(event, "tool_use_id"),
    success,
    cancelled: event.is_interrupt || (isJsonObject(response) && response.interrupted === true) || undefined,
    ...(success ? { output: outputOf(response) } : { err_summary: summaryOf(error), output: error }),
  };
  // Only a call that was never proposed needs its arguments again, and they can be megabytes.
  const { guidance } = await run.observe(result).catch((refusal) => {
    if (!hasCode(refusal, "invalid")) throw refusal;
    return run.observe({ ...callOf(session), ...result });
  });
  return guidance ? specific(event.hook_event_name, { additionalContext: fit(guidance) }) : undefined;
};
