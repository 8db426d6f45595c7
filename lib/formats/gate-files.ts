import { GATE_ACTIONS, type GateAction, type StagePlace } from "@/lib/contract/gates";
import { isJsonObject, type JsonObject } from "@/lib/text/json";
import { asText } from "@/lib/text/plain";
import { parseFields, writeYaml11 } from "./yaml";

// The stage-gate files of AKMS: a request, and beside it a response under the same name.

export type GateFile = StagePlace & {
  stage_output: string;
  facts?: JsonObject;
  warnings: string[];
  actions: GateAction[];
};

export type GateResponse = { action: GateAction; reason?: string; edits?: JsonObject };

const FILE_NAME = /^((.+?)(?:_phase(\d{1,9}))?_(\d{4}-\d\d-\d\dT[\d.-]+))(_response)?\.ya?ml$/i;

/** `time` sorts as text. */
export function readFileName(name: string) {
  const [, stem, stage, phase, time, response] = FILE_NAME.exec(name) ?? [];
  if (!stem || !stage || !time || name.startsWith(".")) return undefined;
  return {
    stem,
    stage,
    phase: phase ? Number(phase) : undefined,
    time: time.toUpperCase(),
    isResponse: Boolean(response),
  };
}

export const asGateAction = (value: unknown) =>
  GATE_ACTIONS.find((action) => action === String(value).trim().toLowerCase());

/** A request is not written atomically, and its start may be valid YAML, so one that lacks its last fields is refused. */
export function readGateRequest(text: string, named: StagePlace): GateFile {
  const fields = parseFields(text, "1.1");
  const missing = ["stage", "stage_output", "actions", ...(named.phase === undefined ? [] : ["phase"])].find(
    (name) => !(name in fields),
  );
  if (missing) throw new Error(`It has no ${missing}.`);
  const { stage, phase, stage_output, akms_status, warnings } = fields;
  const actions = [fields.actions].flat().flatMap((action) => asGateAction(action) ?? []);
  if (actions.length === 0) throw new Error(`Its actions hold none of ${GATE_ACTIONS.join(", ")}.`);
  return {
    stage: stage ? asText(stage) : named.stage,
    phase: typeof phase === "number" ? phase : phase ? asText(phase) : undefined,
    stage_output: asText(stage_output ?? ""),
    facts: isJsonObject(akms_status) ? akms_status : akms_status ? { status: akms_status } : undefined,
    warnings: [warnings ?? []].flat().map(asText),
    actions,
  };
}

/** Local time without a zone, as the orchestrator's own requests have it, so that the two sort together. */
const localTime = (now: Date) =>
  `${new Date(now.getTime() - now.getTimezoneOffset() * 60_000).toISOString().slice(0, -1)}000`;

export function writeGateRequest({ stage, phase, stage_output, facts = {}, actions, warnings }: GateFile, now: Date) {
  const timestamp = localTime(now);
  const stem = `${stage.replace(/[^\p{L}\p{N}_-]+/gu, "-").slice(0, 60)}${typeof phase === "number" ? `_phase${phase}` : ""}_${timestamp.replace(/[:.]/g, "-")}`;
  return {
    stem,
    text: writeYaml11({
      stage,
      status: "awaiting_review",
      timestamp,
      stage_output,
      akms_status: facts,
      actions,
      warnings,
      phase,
    }),
  };
}

export function readGateResponse(text: string): GateResponse {
  const { action: given, reason, edits } = parseFields(text);
  const action = asGateAction(given);
  if (!action) throw new Error(`Its action is none of ${GATE_ACTIONS.join(", ")}.`);
  return {
    action,
    reason: reason === undefined || reason === null ? undefined : asText(reason),
    edits: isJsonObject(edits) ? edits : undefined,
  };
}

export const writeGateResponse = (response: GateResponse) => writeYaml11(response);
