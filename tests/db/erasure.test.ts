import { gunzipSync } from "node:zlib";
import { sql } from "drizzle-orm";
import { expect, test } from "vitest";
import { HARMLESS, HOLDS_AGENT_TEXT } from "@/lib/server/erasure/places";
import { setUp } from "../support/api-server";
import { ADMIN_TOKEN, callAs, unique } from "../support/client";
import { KINDS } from "../support/review-kinds";
import { handoff, SPEC } from "../support/tickets";

/** The columns of a whole backup in which the text stands, as "table.column". */
async function placesOf(t, text) {
  const reply = await fetch(`${t.url}/api/v1/backup`, { headers: { Authorization: `Bearer ${ADMIN_TOKEN}` } });
  const found = new Set();
  let table;
  for (const line of gunzipSync(await reply.arrayBuffer())
    .toString()
    .split("\n")) {
    if (line.startsWith('"')) table = JSON.parse(line);
    if (!line.includes(text)) continue;
    for (const [column, value] of Object.entries(JSON.parse(line)))
      if (JSON.stringify(value).includes(text)) found.add(`${table}.${column}`);
  }
  return [...found].sort();
}

const erase = (t, target, run = "run") => t.admin.post(`/runs/${run}/erasures`, target);
const save = (t, more = {}, context = "app") => t.agent.post(`/contexts/${context}/snapshots`, more);

async function makeRuleOf(t, call) {
  await t.decide(call.review, "continue_task");
  const { id } = (await t.agent.get("/grants")).items.find(({ review_id }) => review_id === call.review.id);
  return () => t.admin.post(`/grants/${id}/rule`);
}

test("every text column is either erased or declared harmless, and only one of the two", async () => {
  const { db } = await setUp();
  const columns = (
    await db.execute(sql`
      select table_name || '.' || column_name as name from information_schema.columns
      where table_schema = current_schema() and udt_name ~ '^_?(text|varchar|json|jsonb|bytea|tsvector)$'`)
  ).map(({ name }) => name);
  const listed = [...Object.values(HOLDS_AGENT_TEXT), ...Object.values(HARMLESS)].flat();
  const covers = (entry, column) => entry === column || entry === column.replace(/\..*/, ".*");
  expect(columns.filter((column) => listed.filter((entry) => covers(entry, column)).length !== 1)).toEqual([]);
  expect(listed.filter((entry) => !columns.some((column) => covers(entry, column)))).toEqual([]);
});

/** Sends the marker through every way in, and in every field that is not an id or a name. */
async function plantEverywhere(t, m) {
  const texts = (...names) => Object.fromEntries(names.map((name) => [name, m]));
  const lists = (...names) => Object.fromEntries(names.map((name) => [name, [m]]));
  const second = await t.person("supervisor");
  await t.agent.put("/runs/run", {
    goal: m,
    task_url: `https://github.com/acme/${m}/issues/1`,
    repository: m,
    branch: m,
  });
  await t.pre("step", {
    ...texts("instruction", "interpretation", "approach", "predicted_output"),
    ...lists("scope_in", "assumptions"),
    metadata: { m },
  });

  const files = [{ path: `${m}.txt`, change: "added", additions: 1, deletions: 0, diff: `+${m}` }];
  const pushing = await t.propose("git push origin marked");
  await t.agent.put("/runs/run/steps/step/sightings", { tree: { files }, words: [{ text: m }], missing: [m] });
  await t.agent.put(`/reviews/${pushing.review.id}/preview`, {
    kind: "push",
    target: m,
    commits: [{ id: "1", subject: m }],
    files,
  });

  const described = texts("subject", "preview", "rationale", "diagnosis", "source_agent");
  const granted = await t.propose(`${m} now`, { ...described, cwd: `/home/dev/app/${m}`, workspace: "/home/dev/app" });
  await (await makeRuleOf(t, granted))();
  await t.observe(granted, false, texts("err_summary", "output"));
  await t.observe({ call_id: "read" }, true, { tool: "Read", args: { file_path: m }, output: m });
  await t.observe({ call_id: "todo" }, false, { tool: "TodoWrite", args: { todos: [{ content: m }] } });
  const edited = await t.propose(`git push origin ${m}`, { editable: true, plan_before: m, plan_after: m });
  await t.decide(edited.review, "edit", { edits: { command: `git push ${m}` }, note: m });
  const unreported = await t.propose(`cat ${m}`);

  const { review } = await t.post("step", {
    actual_output: m,
    ...lists("concerns", "deviations", "unexpected", "tools_used"),
  });
  await t.agent.post("/runs/run/steps/reconcile", { step_id: "step", triggers: [m], supervise: true });
  await t.agent.post("/runs/run/steps/supervise", {
    step_id: "step",
    verdict: "REORIENT",
    ...texts("correction", "question"),
  });
  await t.admin.post(`/reviews/${review.id}/comments`, { text: m });
  await t.decide(review, "reorient", { note: m });
  await t.observe(await t.propose(`rm -rf /${m}`), true);
  await t.decide(await KINDS.question.ask(t, "asked", { questions: [{ text: m, options: [m] }] }), "answer", {
    answers: [[m]],
  });
  const denying = { effect: "deny", tool: "send", when: [{ arg: "to", op: "domain_not_in", value: ["example.com"] }] };
  const { rules } = await t.admin.get(`/projects/${t.slug}/policy`);
  await t.admin.put(`/projects/${t.slug}/policy`, { rules: [...rules, denying], two_person: "always" });
  await t.propose("", { tool: "send", args: { to: `me@${m}.test` } });
  const gate = await KINDS.gate.ask(t, "gate", { stage_output: m, facts: { m }, warnings: [m] });
  for (const person of [t.admin, second])
    await person.post(`/reviews/${gate.id}/decision`, { action: "edit", edits: { stage_output: `${m}!` }, note: m });
  await t.agent.put("/runs/run", { mode: "unsupervised" });
  await t.pre("open", texts("instruction"));
  await t.admin.post("/runs/run/messages", texts("text"));

  await save(t, { run_id: "run" });
  await t.agent.put("/runs/later", {});
  await save(t, { run_id: "later", keep_tasks: true });
  await save(t, { notes: "The outputs carry over" });
  await t.agent.post("/imports", {
    source: "transcript",
    run: { id: "imported" },
    attempts: [{ step_id: "1", pre: texts("instruction"), post: texts("actual_output") }],
    calls: [
      {
        call_id: "1",
        step_id: "1",
        tool: "Bash",
        args: { command: `${m} now; rm -rf /${m}` },
        success: false,
        output: m,
      },
      { call_id: "2", step_id: "1", tool: "Bash", args: { command: `pytest ${m}` }, success: false },
    ],
  });

  await save(t, texts("notes", "phase"), "own");
  await t.agent.post("/contexts/own/instructions", texts("instruction"));
  const ticket = await t.agent.post("/tickets", { ...SPEC, ...texts("title", "goal"), request_id: "ticket" });
  await t.agent.post("/handoffs", handoff(ticket.task_url, { ...texts("owner", "next_action"), ...lists("blockers") }));
  return { unreported, ticket, gate };
}

test("a marker that came through every way in is in no column of a backup once it is erased", async () => {
  const t = await setUp();
  const marker = unique("leak");
  const { unreported, ticket, gate } = await plantEverywhere(t, marker);
  await callAs(t, `harness=${marker}&machine=${marker}&version=${marker}`);
  const clients = async () => (await t.admin.get(`/agents?q=${marker}`)).items;
  await expect.poll(clients, { timeout: 30_000 }).toHaveLength(1);
  // Only a ticket on GitHub has an address of the agent's choosing, and only the model writes a note. Its suite erases one.
  const unreached = ["tickets.key", "tickets.url", "reviews.model_note"];
  const listed = Object.values(HOLDS_AGENT_TEXT).flat();
  expect(await placesOf(t, marker)).toEqual(listed.filter((place) => !unreached.includes(place)).sort());
  const found = async () => new Set((await t.admin.get(`/search?q=${marker}`)).items.map(({ type }) => type));
  expect(await found()).toEqual(new Set(["run", "step", "call", "review"]));

  for (const run of ["run", "imported"]) await erase(t, { everything: true }, run);
  await t.admin.delete(`/agents/${(await clients())[0].client.id}`);
  await t.admin.delete("/contexts/own");
  await t.admin.delete(`/tickets/${ticket.ticket_id}`);
  await t.observe(unreported, false, { err_summary: marker, output: marker });
  await t.post("open", { actual_output: marker, concerns: [marker] });
  await t.agent.post("/runs/run/steps/supervise", { step_id: "open", verdict: "PAUSE", question: marker });
  await t.agent.put("/runs/run", { goal: marker });
  expect(await placesOf(t, marker)).toEqual([]);
  expect(await found()).toEqual(new Set());
  expect((await t.admin.get(`/reviews/${gate.id}`)).votes).toHaveLength(2);
});

test("erasing a prompt erases the run's title that was made of it, and leaves the other steps", async () => {
  const t = await setUp();
  const [marker, kept] = [unique("leak"), unique("kept")];
  await t.agent.put("/runs/run", { goal: `Use ${marker}` });
  await t.pre("a", { instruction: `Use\n${marker}` });
  await t.post("a", { actual_output: marker });
  await t.drift("b", { pre: { instruction: kept }, post: { actual_output: kept } });
  await save(t, { run_id: "run" });
  await t.agent.put("/runs/later", {});
  await save(t, { run_id: "later" });
  await t.agent.post("/contexts/app/prune", { keep: 1 });
  const before = await placesOf(t, kept);
  await erase(t, { position: 1 });
  expect([await placesOf(t, marker), await placesOf(t, kept)]).toEqual([[], before]);
});

test("erasing a call leaves another call's failure, and another run's snapshot of the same words", async () => {
  const t = await setUp();
  const first = await t.propose("cat a");
  await t.observe(first, true);
  await t.ran("npm test", false);
  for (const run of ["run", "other"]) {
    await t.drift("a", { run });
    await save(t, { run_id: run }, run);
  }
  await erase(t, { call_id: first.call_id });
  await erase(t, { position: 1 });
  expect((await t.admin.get("/runs/run/recovery")).tasks.root.failure.err_summary).toBe("npm test broke");
  expect((await t.agent.get("/contexts/other/snapshots/latest")).recent_outputs).toEqual(["Did a"]);
});

test("a rule that was made from another run's grant stays", async () => {
  const t = await setUp();
  const [own, others] = [await t.propose("frobnicate now"), await t.propose("frobnicate now", { run: "other" })];
  await makeRuleOf(t, own);
  await (await makeRuleOf(t, others))();
  const rules = async () => (await t.admin.get(`/projects/${t.slug}/policy`)).rules;
  await erase(t, { everything: true });
  expect(await rules()).toHaveLength(1);
  await erase(t, { everything: true }, "other");
  expect(await rules()).toEqual([]);
});

test.each([
  ["gate", { action: "edit", edits: { stage_output: "# Safer plan" } }, "stop"],
  ["gate", { action: "approve" }, "proceed"],
  ["question", KINDS.question.yes, "stop"],
  ["tool", KINDS.tool.yes, "revise"],
  ["step", KINDS.step.yes, "proceed"],
])("an erased %s that was answered %j has the outcome %s", async (kind, { action, ...more }, outcome) => {
  const t = await setUp();
  const review = await KINDS[kind].ask(t, "first");
  await t.decide(review, action, more);
  await erase(t, { review_id: review.id });
  expect(await t.agent.get(`/reviews/${review.id}`)).toMatchObject({ outcome, decision: { action } });
});

test("erasing a failure first does not hide a prompt that quotes it from the next erasure", async () => {
  const t = await setUp();
  const marker = unique("leak");
  const prompt = `Fix connection refused, with the password ${marker}`;
  await t.agent.put("/runs/run", { goal: prompt });
  await t.pre("a", { instruction: prompt });
  const failed = await t.propose("npm test");
  await t.observe(failed, false, { err_summary: "connection refused" });
  expect((await t.propose("git push origin a")).review.kind).toBe("recovery");
  await erase(t, { call_id: failed.call_id });
  await erase(t, { position: 1 });
  expect(await placesOf(t, marker)).toEqual([]);
});
