import { describe, expect, test } from "vitest";
import { setUp } from "../support/api-server";
import { httpClient } from "../support/client";

const WORKSPACE = "/home/dev/app";
const lines = async (client) => (await client.get("/runs/run/attempts?at=1-9")).items;
const read = (t, name, more = {}) =>
  t.ran("", true, { tool: "Read", args: { file_path: name }, call_id: name, ...more });
const edit = (t) =>
  t.ran("", true, { tool: "Edit", args: { file_path: `${WORKSPACE}/tax.js`, old_string: "a", new_string: "b\nc" } });

async function begin(pre = {}) {
  const t = await setUp();
  await t.agent.put("/runs/run", { workspace: WORKSPACE });
  await t.pre("a", pre);
  return t;
}

describe("a step's row", () => {
  test("sets what was understood against what happened", async () => {
    const t = await begin({ instruction: "# Fix the **tax** test\n\nIt fails.", interpretation: "Mend `tax.js`" });
    await edit(t);
    await t.post("a", { actual_output: "## Done\nRounded up." });
    await t.pre("b", { interpretation: null });
    expect(await lines(t.admin)).toMatchObject([
      {
        title: "Fix the tax test",
        understood: "Mend tax.js",
        reported: "Done · Rounded up.",
        evidence: { files: 1, additions: 2, deletions: 1, checks: [] },
        handling: null,
      },
      { understood: "", reported: "", state: "running" },
    ]);
  });

  test("leaves a huge report unread, and says so", async () => {
    const t = await begin();
    await t.post("a", { actual_output: "x".repeat(100_000) });
    expect(await lines(t.admin)).toMatchObject([{ understood: "I will do a", reported: null }]);
  });

  test.each([
    [
      "unconfirmed",
      [
        ["git branch new", false],
        ["git branch --list", true],
      ],
    ],
    [
      "unconfirmed",
      [
        ["mkdir a/b", false],
        ["mkdir -p a/b", true],
      ],
    ],
    [
      "unconfirmed",
      [
        ["mkdir a", true],
        ["cat missing", false],
      ],
    ],
    [
      "troubled",
      [
        ["mkdir a", true],
        ["mkdir a/b/c", false],
        ["ls", true],
      ],
    ],
  ])("is %s after %j", async (state, calls) => {
    const t = await begin();
    for (const [command, success] of calls) await t.ran(command, success);
    await t.post("a", { met_commitment: null });
    expect(await lines(t.admin)).toMatchObject([{ state, failed_call_count: 1 }]);
  });

  test.each([
    ["mark", "marked"],
    ["send_back", "sent_back"],
    ["ask", null],
  ])("says how a trigger set to %s was handled", async (effect, handling) => {
    const t = await begin();
    await t.admin.put(`/projects/${t.slug}/policy`, { triggers: { failing_check: effect } });
    await t.ran("npm test", false);
    await t.post("a");
    expect(await lines(t.admin)).toMatchObject([{ triggers: ["failing_check"], handling }]);
  });
});

const told = ({ entries }) =>
  entries.map(
    (entry) => entry.calls?.map(({ call_id }) => call_id).join() ?? entry.name ?? entry.moment?.type ?? entry.type,
  );

describe("the conversation", () => {
  test("tells the story in order, with reads folded and sub-agents gathered", async () => {
    const t = await begin();
    const call = async (call_id, command, success, more = {}) => {
      const proposal = await t.propose(command, { call_id, ...more });
      if (proposal.review) await t.decide(proposal.review, "continue", { note: "Go on" });
      await t.observe(proposal, success);
    };
    for (const name of ["r1", "r2"]) await read(t, name);
    await call("missing", "cat missing", false);
    for (const name of ["a1", "b1", "a2"])
      await read(t, name, { task_id: name[0], source_agent: `Explore ${name[0]}` });
    await t.admin.post("/runs/run/pause");
    await t.admin.post("/runs/run/resume");
    await call("push", "git push origin fix", true);
    const words = [
      { text: "Looking.", before_call_id: "r2" },
      { text: "A question.", before_call_id: "never-proposed" },
      { text: "Pushing.", before_call_id: "push" },
      { text: "Its result.", source_agent: "Explore a" },
      { text: "Nearly there." },
      { text: "Did a" },
    ];
    await t.agent.put("/runs/run/steps/a/sightings", { words });
    await t.decide((await t.post("a", { met_commitment: false })).review, "continue");

    const page = await t.admin.get("/runs/run/conversation");
    expect(told(page).join(" | ")).toBe(
      "prompt | r1,r2 | missing | Explore a | a1,a2 | Explore b | b1 | run.paused | run.resumed | push | report",
    );
    expect(page.entries[1].calls.map(({ words }) => words?.text)).toEqual([undefined, "Looking."]);
    expect(page.entries.slice(-2)).toMatchObject([
      {
        nested: false,
        calls: [{ words: { text: "A question.\n\nPushing." }, review: { decision: { note: "Go on" } } }],
      },
      { text: { text: "Did a" }, words: { text: "Nearly there." }, reviews: [{ kind: "step", outcome: "proceed" }] },
    ]);
    expect(await t.admin.get("/runs/run/words/1")).toBe(words.map(({ text }) => text).join("\n\n"));
  });

  test("is read by page, and finds the page of any call", async () => {
    const t = await setUp();
    const calls = Array.from({ length: 120 }, (_, n) => ({
      call_id: `c${n}`,
      step_id: "a",
      tool: "Bash",
      args: { command: `touch ${n}` },
      success: true,
    }));
    await t.agent.post("/imports", {
      source: "transcript",
      run: { id: "run" },
      attempts: [{ step_id: "a", pre: {} }],
      calls,
    });
    const get = (query) => t.admin.get(`/runs/run/conversation?${query}`);
    const pages = await Promise.all([0, 1, 2, 3].map((page) => get(`page=${page}`)));
    expect(pages.flatMap(told)).toEqual(["prompt", ...calls.map(({ call_id }) => call_id), "report"]);
    expect(pages.map(({ total }) => total)).toEqual([122, 122, 122, 122]);
    expect([await get("call=c98"), await get("call=c99")]).toEqual(pages.slice(1, 3));
    expect((await t.admin.send("GET", "/runs/run/conversation?call=none")).status).toBe(404);
  });
});

test("the fleet says what each run is doing, waits for and has changed", async () => {
  const t = await begin();
  await edit(t);
  await t.post("a");
  const fleet = async () => (await t.admin.get("/fleet")).items;
  expect(await fleet()).toMatchObject([
    { step: { number: 1, reported: true }, call: null, waiting_for: null, changes: { additions: 2, deletions: 1 } },
  ]);

  await t.pre("b");
  const { review } = await t.propose("git push origin fix");
  await t.propose("ls", { run: "loose" });
  expect(await fleet()).toMatchObject([
    { id: "loose", step: null, call: { tool: "Bash", summary: "ls" }, changes: null },
    { step: { title: "Do b", reported: false }, call: { summary: "git push origin fix" }, waiting_for: review.title },
  ]);
});

test("another key of the project gets no evidence, words or changes", async () => {
  const t = await begin();
  await edit(t);
  await t.post("a");
  const other = httpClient(t.url, (await t.admin.post(`/projects/${t.slug}/keys`, { name: "other" })).key);
  for (const path of ["/runs/run/conversation", "/runs/run/words/1"])
    expect([(await other.send("GET", path)).status, (await t.agent.send("GET", path)).status]).toEqual([403, 200]);
  expect(await lines(other)).toMatchObject([{ evidence: null }]);
  expect((await other.get("/fleet")).items).toMatchObject([{ changes: null }]);
});
