import { mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { forgetCalls, withCallId, withIdOfItsCall, withMadeUpIds } from "@/cli/hook/call-ids";
import { type Answer, PASS } from "@/cli/hook/events";
import type { Session } from "@/cli/hook/session";

let home: string;
beforeEach(() => {
  home = mkdtempSync(join(tmpdir(), "call-ids-"));
  vi.stubEnv("HOME", home);
  vi.useFakeTimers({ toFake: ["Date"] });
});
afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllEnvs();
  rmSync(home, { recursive: true });
});

const sessionOf = (sessionId = "one") => ({ origin: { sessionId }, harness: {} }) as Session;
const TEST = { command: "npm test", description: "Test" };
const DENY: Answer = { kind: "deny", reason: "No." };
const editTo = (args: object): Answer => ({ kind: "allow", reason: "", args, edited: true, remark: null });

/** Resolves to the id under which the call was proposed. With "killed", the hook never answers. */
async function propose(args: object, answer: Answer | "killed" = PASS, callId?: string): Promise<string> {
  vi.advanceTimersByTime(1);
  let id = "";
  const answered = withCallId((_, call) => {
    id = call.callId;
    return answer === "killed" ? new Promise(() => {}) : Promise.resolve(answer);
  })(sessionOf(), { tool: "shell", args, callId, leavesSandbox: false });
  if (answer !== "killed") await answered;
  return id;
}

async function report(args: object, { callId, session }: { callId?: string; session?: string } = {}): Promise<string> {
  let id = "";
  await withIdOfItsCall(async (_, result) => {
    id = result.callId;
    return PASS;
  })(sessionOf(session), { callId, call: { tool: "shell", args }, success: true, output: "", cancelled: false });
  return id;
}

test("the same command twice is two calls, and each result finds its own", async () => {
  const first = await propose(TEST);
  expect(await report(TEST)).toBe(first);
  const second = await propose(TEST);
  expect(second).not.toBe(first);
  expect(await report({ description: "Test", command: "npm test" })).toBe(second);
});

test("identical calls in parallel get one result each, and a refused one gets none", async () => {
  const passed = [await propose(TEST), await propose(TEST)];
  await propose(TEST, DENY);
  expect((await Promise.all([report(TEST), report(TEST)])).sort()).toEqual(passed);
});

test("a call that never got a result does not take that of a later one", async () => {
  await propose(TEST);
  const again = await propose(TEST);
  expect(await report(TEST)).toBe(again);
});

test.each([DENY, "killed"] as const)("a call that ran without leave (%o) keeps its id", async (answer) => {
  const id = await propose(TEST, answer);
  expect(await report(TEST)).toBe(id);
});

test("an edited call is found by its new arguments or its old, after a call that really had them", async () => {
  const edit = { command: "npm test -- cart" };
  const reportedAsEdited = await propose(TEST, editTo(edit));
  expect(await report(edit)).toBe(reportedAsEdited);
  const [unedited, edited] = [await propose(TEST), await propose(TEST, editTo(edit))];
  expect([await report(TEST), await report(TEST)]).toEqual([unedited, edited]);
});

test("a result with other arguments, or from another session, is a call of its own", async () => {
  const id = await propose(TEST);
  expect([await report({ command: "ls" }), await report(TEST, { session: "two" })]).not.toContain(id);
  expect(await report(TEST)).toBe(id);
});

test("a harness's own ids are kept, and nothing is written for them", async () => {
  expect([await propose(TEST, PASS, "own"), await report(TEST, { callId: "own" })]).toEqual(["own", "own"]);
  expect(readdirSync(home)).toEqual([]);
});

test("an agent's words go before the next call in time", async () => {
  const say = () => ({ text: "Next", timestamp: new Date(Date.now() + 1).toISOString(), before_call_id: "theirs" });
  const [first, one, second, two, last] = [say(), await propose(TEST), say(), await propose(TEST), say()];
  expect(withMadeUpIds("one", [first, second, last]).map((words) => words.before_call_id)).toEqual([
    one,
    two,
    undefined,
  ]);
  expect(withMadeUpIds("with-own-ids", [first])).toEqual([first]);
});

test("a home folder that cannot be written to stops no call", async () => {
  writeFileSync(join(home, ".config"), "");
  expect(await report(TEST)).not.toBe(await propose(TEST));
});

test("the end of a session removes what its calls left", async () => {
  await propose(TEST, DENY);
  forgetCalls("one");
  expect(readdirSync(join(home, ".config/holdpoint/calls"))).toEqual([]);
});
