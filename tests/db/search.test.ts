import { sql } from "drizzle-orm";
import fc from "fast-check";
import { expect, test } from "vitest";
import { setUp } from "../support/api-server";
import { httpClient } from "../support/client";

async function searching() {
  const t = await setUp();
  const page = (q, more = {}, who = t.admin) => who.get(`/search?${new URLSearchParams({ q, ...more })}`);
  const found = async (q, more = {}, who = t.admin) =>
    (await page(q, more, who)).items.map(({ type, id }) => `${type} ${id}`);
  const call = (call_id, args, more = {}) =>
    t.agent.post("/runs/run/observations", { call_id, tool: "Bash", args, success: true, ...more });
  async function everyPage(q, limit) {
    const items = [];
    for (let cursor: string | null = ""; cursor !== null; ) {
      const next = await page(q, { limit, ...(cursor && { cursor }) });
      items.push(...next.items);
      cursor = next.next_cursor;
    }
    return items;
  }
  return { ...t, page, found, call, everyPage };
}

test("a word finds the run, step, call and review that hold it, newest first, each with its own address", async () => {
  const t = await searching();
  await t.agent.put("/runs/run", { goal: "Land the Zeppelin", agent: "pilot" });
  await t.pre("other");
  await t.pre("moor", { interpretation: `${"Slowly. ".repeat(300)}Tie the\nzeppelin "down" first` });
  const { review, call_id } = await t.propose("git push origin zeppelin");
  const run = `${t.url}/p/${t.slug}/runs/run`;
  const { items, next_cursor } = await t.page("zeppelin");
  expect(items).toMatchObject([
    { type: "review", id: review.id, run_id: "run", url: review.url },
    { type: "call", url: `${run}?tab=conversation&call=${call_id}`, excerpt: "Bash git push origin zeppelin" },
    { type: "step", id: "moor", url: `${run}?at=2`, title: "Do moor" },
    { type: "run", url: run, agent: "pilot", excerpt: "Land the Zeppelin" },
  ]);
  expect(items[2].excerpt).toMatch(/^…(Slowly\. )+Tie the zeppelin "down" first$/);
  expect(next_cursor).toBeNull();
  expect(await t.found("zeppelin", { type: "step" })).toEqual(["step moor"]);

  await t.decide(review, "continue", { note: "The hangar is ready" });
  await t.post("moor", { actual_output: { state: "Anchored" } });
  expect([await t.found("hangar"), await t.found("anchored")]).toEqual([[`review ${review.id}`], ["step moor"]]);
});

test("file names, commands, phrases and beginnings are found as people type them", async () => {
  const t = await searching();
  await t.call("edit", { content: "x ".repeat(9_000), file_path: "/home/dev/app/src/tax.js" }, { tool: "Write" });
  await t.call(
    "test",
    { command: "npx jest src/tax.test.js --force" },
    { output: "\u001b[31mFAIL\u001b[0m\trounding" },
  );
  await t.call("windows", { command: "type C:\\temp\\notes_old.txt" }, { output: `${"x ".repeat(9_000)}3 skipped` });
  await t.call("abroad", { command: "echo force “Überweisung” 请取消订单 jest npx" });
  const cases = {
    "src/tax.js": ["edit"],
    "TAX.JS,": ["edit"],
    tax: ["test", "edit"],
    "--force": ["test"],
    "npx jest": ["abroad", "test"],
    '"npx jest"': ["test"],
    "fail rounding": ["test"],
    "jest roun": ["test"],
    "src/tax.te": ["test"],
    "temp\\notes_old.txt": ["windows"],
    skipped: ["windows"],
    Überweisung: ["abroad"],
    订单: ["abroad"],
    单订: [],
    command: [],
    "tax skipped": [],
  };
  for (const [q, ids] of Object.entries(cases)) expect(await t.found(q), q).toEqual(ids.map((id) => `call ${id}`));
  expect((await t.page("fail")).items[0].excerpt).toMatch(/FAIL rounding$/);
  expect((await t.page("skipped")).items[0].excerpt).toMatch(/x 3 skipped$/);
});

test("a step is found by the files that changed in its tree and by what its agent said, but not by its diffs", async () => {
  const t = await searching();
  await t.pre("a");
  const file = { change: "modified", additions: 1, deletions: 0, diff: `+{"path":"hidden"}\0${"x".repeat(50_000)}` };
  await t.agent.put("/runs/run/steps/a/sightings", {
    tree: {
      files: [
        { ...file, path: "a.js" },
        { ...file, path: "lib/ledger.py", old_path: "lib/books.py" },
      ],
    },
    words: [{ text: "The carry is dropped" }],
  });
  for (const q of ["ledger.py", "books.py", "carry"])
    expect((await t.page(q)).items, q).toMatchObject([{ type: "step", excerpt: expect.stringContaining(q) }]);
  expect(await t.found("hidden")).toEqual([]);
  await t.admin.post("/runs/run/erasures", { position: 1 });
  expect([await t.found("ledger"), await t.found("carry")]).toEqual([[], []]);
});

test("a key finds only its own runs, and nobody finds another project's", async () => {
  const [t, elsewhere] = [await searching(), await searching()];
  const colleague = httpClient(t.url, (await t.admin.post(`/projects/${t.slug}/keys`, { name: "other" })).key);
  await colleague.put("/runs/theirs", { goal: "quokka" });
  for (const each of [t, elsewhere]) await each.drift("quokka");
  await t.call("c", { command: "cat quokka" });
  expect(await t.found("quokka", {}, colleague)).toEqual(["run theirs"]);
  expect((await t.page("quokka", {}, t.agent)).items.map(({ run_id }) => run_id)).toEqual(["run", "run", "run"]);
  expect(await t.found("quokka", {}, await t.person("viewer"))).toHaveLength(4);
});

test("pages hold every match once and in order, however old it is and whatever shares its time", async () => {
  const t = await searching();
  await t.drift("walrus");
  // The keys are in no order of time, as after an import, and several rows share each time.
  await t.db.execute(sql`
    insert into calls (run_pk, id, task_id, tool, summary, context, fingerprint, class, checks, read_only_tool, generation, created_at)
    select runs.pk, 'c' || n, 'root', 'Read', case when n % 199 = 0 then 'walrus' else 'other' end, '{}', '', 'read', false, true, 0,
      attempts.started_at - interval '1 second' * (n * 7 % 5)
    from runs join attempts on attempts.run_pk = runs.pk, generate_series(0, 8999) n where project_pk = ${t.projectPk}`);
  const { items } = await t.page("walrus");
  expect(items).toHaveLength(46 + 2);
  const times = items.map(({ created_at }) => created_at);
  expect(times).toEqual(times.toSorted().reverse());
  for (const limit of [1, 7]) expect(await t.everyPage("walrus", limit)).toEqual(items);
  expect(await t.everyPage("walr", 20)).toEqual(items);
});

test("no text fails a write, and no query fails a search", async () => {
  const t = await searching();
  const distinct = Array.from({ length: 150_000 }, (_, index) => `w${index}`).join(" ");
  const awkward = [
    "nul\0half\ud83d narwhal",
    distinct,
    "a".repeat(500_000),
    "注𠀀".repeat(100_000),
    "\\".repeat(9_001),
  ];
  for (const [index, text] of awkward.entries()) {
    await t.drift(`s${index}`, { pre: { interpretation: text }, post: { actual_output: text } });
    await t.call(`c${index}`, { text }, { output: text });
  }
  expect(await t.found("narwhal")).toEqual(expect.arrayContaining(["call c0", "step s0"]));
  const odd = fc.constantFrom(..."'\"\\&|!():*<->%_# \0注", "narwhal", "İ", "ß", "😀", "1e5", "<->", "\u0301");
  await fc.assert(
    fc.asyncProperty(
      fc.oneof(fc.string({ unit: odd, minLength: 1 }), fc.string({ unit: "binary", minLength: 1 })),
      async (q) => {
        expect((await t.page(q)).items).toBeInstanceOf(Array);
      },
    ),
    { numRuns: 80 },
  );
  for (const q of [" ", "%", "#0", "b".repeat(200)]) expect(await t.found(q)).toEqual([]);
  for (const query of ["", `q=${"a".repeat(201)}`, "q=a&cursor=7", "q=a&cursor=999999999999999_run_1_0", "q=a&type=x"])
    expect((await t.admin.send("GET", `/search?${query}`)).status, query).toBe(422);
});
