import { once } from "node:events";
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { keepPolicy } from "@/cli/hook/offline/kept-policy";
import { exchange, isNoConnection } from "@/sdk/http";
import { bash, hookOf } from "../support/claude-code";
import { newProject } from "../support/client";
import { holdpoint, startServer } from "../support/server-process";
import { restarted, started } from "../support/started";
import { tempFolder } from "../support/storage";
import { tcpProxy } from "../support/tcp-proxy";

const PUSH = "git push origin fix";
const denied = (cause) => ({ permissionDecision: "deny", permissionDecisionReason: expect.stringMatching(cause) });

/** A project on `routine`, and a machine whose hooks reach it at `url`. */
async function laptop(server, { url = server.url, policy = {} } = {}) {
  const t = await newProject(server.url);
  const setPolicy = (more) => t.admin.put(`/projects/${t.slug}/policy`, { offline: "routine", ...more });
  await setPolicy(policy);
  const HOME = tempFolder();
  const session = (options = {}) => hookOf({ url, key: t.key }, { env: { HOME }, ...options });
  const hook = session();
  const all = join(HOME, ".config/holdpoint/offline");
  const kept = (...names) =>
    join(
      all,
      readdirSync(all).find((name) => name !== ".gitignore"),
      ...names,
    );
  const call = (command, more = {}) => hook("PreToolUse", bash(command, more));
  return { ...t, HOME, all, setPolicy, session, hook, call, kept };
}

test("while the server is stopped routine calls pass, and afterwards they are reported once and in order", async () => {
  const server = await started();
  const t = await laptop(server, { policy: { rules: [{ effect: "deny", command: "npm run lint" }] } });
  await t.hook("UserPromptSubmit", { prompt: "Fix it", prompt_id: "turn" });
  await server.stop();

  for (const [id, command] of Object.entries({ a: "ls", b: "npm test" })) {
    const call = bash(command, { tool_use_id: id, prompt_id: "turn" });
    expect(await t.hook("PreToolUse", call)).toBeUndefined();
    expect(await t.hook("PostToolUse", { ...call, tool_response: { stdout: `Output of ${id}` } })).toBeUndefined();
  }
  expect(await t.call(PUSH)).toMatchObject(denied("is away.*Only routine calls"));
  expect(await t.call("npm run lint")).toMatchObject(denied("Only routine calls"));
  const fresh = t.session({ session_id: "fresh", flags: ["--unattended"] });
  expect((await fresh("SessionStart")).systemMessage).toContain("Routine calls pass");
  const parallel = (hook) => Promise.all([1, 2, 3].map((n) => hook("PreToolUse", bash(`ls ${n}`))));
  expect(await parallel(fresh)).toEqual([undefined, undefined, undefined]);

  await restarted(server);
  await t.setPolicy({ rules: [{ effect: "ask", command: "npm test" }] });
  await Promise.all([parallel(t.session({ session_id: "other" })), t.hook("Stop")]);
  expect((await t.admin.get("/runs/run/calls?position=1")).items).toMatchObject([
    { call_id: "a", reason: "offline", success: true, would_be: null },
    { call_id: "b", reason: "offline", success: true, would_be: { route: "review", reason: "rule" } },
  ]);
  expect((await t.admin.get("/runs/run/calls/a")).output.text).toBe("Output of a");
  expect((await t.admin.get("/runs/fresh/calls")).items).toHaveLength(3);
  expect(await t.admin.get("/runs/fresh")).toMatchObject({ agent: "Claude Code" });
  expect((await t.admin.get("/reviews")).items).toEqual([]);
  expect(readdirSync(t.kept("spool"))).toEqual([]);
});

describe("behind a line that can be cut", () => {
  let server;
  beforeAll(async () => {
    server = await startServer();
  });
  afterAll(() => server.stop());

  /** The hook has seen the policy. `cut` refuses connections from then on, and `answer` has something else take them. */
  async function connected(policy = {}) {
    const line = await tcpProxy(server.url);
    const url = new URL(line.url).origin;
    onTestFinished(line.close);
    const t = await laptop(server, { url, policy });
    expect(await t.call("ls")).toBeUndefined();
    async function answer(onSocket) {
      line.close();
      const other = createServer((socket) => socket.on("error", () => {}).once("data", () => onSocket(socket)));
      await once(other.listen(Number(new URL(url).port), "127.0.0.1"), "listening");
      onTestFinished(() => void other.close());
    }
    return { ...t, hookUrl: url, cut: line.close, answer };
  }
  const rewrite = (file, change) => writeFileSync(file, JSON.stringify(change(JSON.parse(readFileSync(file, "utf8")))));

  test("a project on deny keeps nothing, and going back to deny voids what was kept", async () => {
    expect(existsSync((await connected({ offline: "deny" })).all)).toBe(false);
    const t = await connected();
    await t.setPolicy({ offline: "deny" });
    await t.call("ls");
    t.cut();
    expect(await t.call("ls")).toMatchObject(denied("gave no answer"));
  });

  test("a 401 voids the policy", async () => {
    const t = await connected();
    await t.admin.delete(`/projects/${t.slug}/keys/${t.keyId}`);
    await t.call("ls");
    t.cut();
    expect(await t.call("ls")).toMatchObject(denied("gave no answer"));
  });

  test.each([
    ["a proxy's 502", (socket) => socket.end("HTTP/1.1 502 Bad Gateway\r\nContent-Length: 0\r\n\r\n")],
    ["a connection that breaks", (socket) => socket.resetAndDestroy()],
    ["a connection that hangs", () => {}],
  ])("%s is a denial", async (_, onSocket) => {
    const t = await connected();
    await t.answer(onSocket);
    expect(await t.call("ls")).toMatchObject(denied("gave no answer"));
  });

  test("a policy that is old, dated in the future, changed or another key's is a denial", async () => {
    const [t, other] = [await connected(), await connected()];
    t.cut();
    const confirm = (minutes) =>
      rewrite(t.kept("confirmed.json"), (kept) => ({ ...kept, at: Date.now() + minutes * 60_000 }));
    confirm(-59);
    expect(await t.call("ls")).toBeUndefined();
    confirm(-61);
    expect(await t.call("ls")).toMatchObject(denied("over an hour old"));
    confirm(5);
    expect(await t.call("ls")).toMatchObject(denied("in the future"));
    for (const name of ["confirmed.json", "policy.json"]) cpSync(other.kept(name), t.kept(name));
    expect(await t.call("ls")).toMatchObject(denied("not this key's"));

    other.cut();
    const rules = [{ effect: "allow", tool: "*" }];
    rewrite(other.kept("policy.json"), (kept) => ({ ...kept, terms: { ...kept.terms, rules } }));
    expect(await other.call(PUSH)).toMatchObject(denied("damaged"));
  });

  test("a policy with a field that this client does not know is a denial", async () => {
    const t = await connected();
    t.cut();
    const { stamp, terms } = JSON.parse(readFileSync(t.kept("policy.json"), "utf8"));
    keepPolicy(
      { owner: `${t.hookUrl} ${t.key}`, path: t.kept(), at: t.kept },
      { stamp, terms: { ...terms, curfew: 22 } },
    );
    expect(await t.call("ls")).toMatchObject(denied("does not know"));
  });

  test("a pause, a stop and the brake deny everything, and a session that ended can be resumed", async () => {
    const t = await connected();
    const sessions = Object.fromEntries(["pause", "stop", "end"].map((id) => [id, t.session({ session_id: id })]));
    for (const [control, hook] of Object.entries(sessions)) {
      await hook("SessionStart");
      if (control !== "end") await t.admin.post(`/runs/${control}/${control}`, {});
      await (control === "end" ? hook("SessionEnd") : hook("PreToolUse", bash("ls")));
    }
    const braked = await connected();
    await braked.admin.post(`/projects/${braked.slug}/keys/${braked.keyId}/pause`, {});
    await braked.call("ls");
    t.cut();
    braked.cut();
    for (const hook of Object.values(sessions)) await hook("SessionStart", { source: "resume" });
    expect(await sessions.pause("PreToolUse", bash("ls"))).toMatchObject(denied("to be paused"));
    expect(await sessions.stop("PreToolUse", bash("ls"))).toMatchObject(denied("to be stopped"));
    expect(await sessions.end("PreToolUse", bash("ls"))).toBeUndefined();
    expect(await braked.session({ session_id: "new" })("PreToolUse", bash("ls"))).toMatchObject(denied("brake"));
    const human = t.session({ session_id: "human", flags: ["--mode", "human"] });
    expect(await human("PreToolUse", bash("ls"))).toMatchObject(denied("every step"));
  });

  test("a refusal stands, and failures go on counting", async () => {
    const t = await connected({ rules: [{ effect: "ask", command: "touch a" }] });
    const held = t.call("touch a");
    await t.decide(await t.nextReview(), "revise", { note: "No" });
    await held;
    await t.setPolicy({ rules: [] });
    async function fail() {
      const call = bash("npm test");
      expect(await t.hook("PreToolUse", call)).toBeUndefined();
      await t.hook("PostToolUseFailure", { ...call, error: "Exit code 1" });
    }
    await fail();
    t.cut();
    expect(await t.call("touch a")).toMatchObject(denied("has refused"));
    await fail();
    await fail();
    expect(await t.call("npm test")).toMatchObject(denied("failed three times"));
  });

  test("a spool that is full or cannot be written is a denial", async () => {
    const t = await connected();
    t.cut();
    mkdirSync(t.kept("spool"));
    for (let n = 0; n < 2_000; n++) writeFileSync(t.kept("spool", `${n}.json`), "");
    expect(await t.call("ls")).toMatchObject(denied("Too many calls"));
    rmSync(t.kept("spool"), { recursive: true });
    writeFileSync(t.kept("spool"), "");
    expect(await t.call("ls")).toMatchObject(denied("ENOTDIR"));
  });

  test("a damaged entry denies its run's calls", async () => {
    const t = await connected();
    t.cut();
    await t.call("ls");
    writeFileSync(t.kept("spool", readdirSync(t.kept("spool"))[0]), "{");
    expect(await t.call("ls")).toMatchObject(denied("earlier calls is damaged"));
  });

  test("a failure of TLS is no failure to connect", async () => {
    const failure = (url) =>
      exchange(new URL(url), { method: "GET", headers: {}, timeoutMs: 5_000 }).catch(isNoConnection);
    const t = await connected();
    const secure = t.hookUrl.replace("http", "https");
    expect(await failure(secure)).toBe(false);
    t.cut();
    expect(await failure(secure)).toBe(true);
  });

  test("doctor says that routine calls pass", async () => {
    const t = await laptop(server);
    const how = { cwd: tempFolder(), env: { HOME: t.HOME, HOLDPOINT_URL: t.url, HOLDPOINT_KEY: t.key } };
    await holdpoint(["connect", "claude-code"], how);
    expect((await holdpoint(["doctor"], how)).stdout).toMatch(/NOTE +offline +While Holdpoint is away/);
  });
});
