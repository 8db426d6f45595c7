// Some harnesses send no id with a call or its result. The hook then makes one up, and leaves a file whose name
// holds it. The result finds that file by the call's tool and arguments, and takes it away.
import {
  appendFileSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  unlinkSync,
  writeFileSync,
} from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import type { Words } from "@/lib/contract/evidence";
import { isJsonObject } from "@/lib/text/json";
import { stringify } from "@/sdk/json";
import { type Answer, couldNotRecord, type Decoded, type ToolCall } from "./events";
import type { Handler, Session } from "./session";
import { shortHash } from "./short-hash";

const ALL_IDS = "ids";
const KEPT_MS = 7 * 24 * 3_600_000;

/** A harness may put the arguments in another order when it applies an edit. */
const fingerprintOf = ({ tool, args }: ToolCall) =>
  shortHash(stringify([tool, isJsonObject(args) ? Object.entries(args).sort(([a], [b]) => (a < b ? -1 : 1)) : args]));

const allCalls = () => join(homedir(), ".config", "holdpoint", "calls");
const folderOf = (sessionId: string) => join(allCalls(), shortHash(sessionId));

/** Later ids sort after earlier ones. */
const newCallId = () => `call-${Date.now().toString(36)}-${Math.random().toString(36).slice(2, 10)}`;

const timeOfCall = (callId: string) => Number.parseInt(callId.split("-")[1] ?? "", 36);

/** A result that finds no file is still recorded, as a call of its own. So a full disk need not stop the agent. */
function ifPossible<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

/** Each call gets a new id, so that the same command twice is two calls, and an approval covers only one of them. */
export const withCallId =
  (check: Handler<"call">) =>
  async (session: Session, call: Decoded["call"]): Promise<Answer> => {
    if (call.callId !== undefined) return check(session, { ...call, callId: call.callId });
    const [callId, folder, fingerprint] = [newCallId(), folderOf(session.origin.sessionId), fingerprintOf(call)];
    // Written first: if the hook is killed and the harness runs the call anyway, its result must show that.
    const asked = join(folder, `asked.${callId}.${fingerprint}`);
    ifPossible(() => {
      mkdirSync(folder, { recursive: true, mode: 0o700 });
      writeFileSync(asked, "");
      appendFileSync(join(folder, ALL_IDS), `${callId}\n`);
    });
    const answer = await check(session, { ...call, callId });
    if (answer.kind === "deny") return answer;
    // One harness reports an edited call with its new arguments, and another with the old.
    const asRun =
      answer.kind === "allow" && answer.edited ? fingerprintOf({ ...call, args: answer.args }) : fingerprint;
    const remark = answer.kind === "allow" && session.harness.remarksWaitForResult && answer.remark;
    if (remark) ifPossible(() => writeFileSync(asked, remark));
    ifPossible(() => renameSync(asked, join(folder, `passed.${callId}.${fingerprint}.${asRun}`)));
    return answer;
  };

function takeCall(sessionId: string, call: ToolCall): { callId?: string; remark: string } | undefined {
  const [folder, fingerprint] = [folderOf(sessionId), fingerprintOf(call)];
  const files = (ifPossible(() => readdirSync(folder)) ?? []).sort().reverse();
  // Calls that passed come first, then the newest: an older one may have been declined at the harness's own prompt.
  const ranAs = files.filter((file) => file.startsWith("passed.") && file.endsWith(`.${fingerprint}`));
  const askedAs = files.filter((file) => file.split(".")[2] === fingerprint);
  for (const file of [...ranAs, ...askedAs]) {
    try {
      const remark = readFileSync(join(folder, file), "utf8");
      unlinkSync(join(folder, file));
      return { callId: file.split(".")[1], remark };
    } catch {
      // The result of an identical call took it first.
    }
  }
  return undefined;
}

/** A result whose arguments were changed outside Holdpoint matches nothing, and is recorded as what really ran. */
export const withIdOfItsCall =
  (record: Handler<"result">) =>
  async (session: Session, result: Decoded["result"]): Promise<Answer> => {
    const taken =
      result.callId === undefined && result.call ? takeCall(session.origin.sessionId, result.call) : undefined;
    const recorded = record(session, { ...result, callId: result.callId ?? taken?.callId ?? newCallId() });
    if (!taken?.remark) return recorded;
    // The agent must hear that its call was edited, even if the result could not be recorded.
    const answer = await recorded.catch((error) => couldNotRecord(error.message));
    const told = answer.kind === "tell" ? answer : undefined;
    return { ...told, kind: "tell", agent: [taken.remark, told?.agent].filter(Boolean).join("\n\n") };
  };

/** A transcript knows nothing of the ids that were made up here, so its words find the call that followed them by time. */
export function withMadeUpIds(sessionId: string, words: Words[]): Words[] {
  const ids = ifPossible(() => readFileSync(join(folderOf(sessionId), ALL_IDS), "utf8"))?.split("\n");
  if (!ids) return words;
  return words.map((said) => {
    const saidAt = Date.parse(said.timestamp ?? "");
    return { ...said, before_call_id: ids.find((id) => timeOfCall(id) >= saidAt) };
  });
}

/** Removes the files of calls that never got a result: this session's, and those of sessions killed long ago. */
export function forgetCalls(sessionId: string): void {
  ifPossible(() => {
    for (const folder of readdirSync(allCalls()).map((name) => join(allCalls(), name)))
      if (folder === folderOf(sessionId) || statSync(folder).mtimeMs < Date.now() - KEPT_MS)
        rmSync(folder, { recursive: true, force: true });
  });
}
