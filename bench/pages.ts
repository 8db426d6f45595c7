import { setTimeout as sleep } from "node:timers/promises";
import { chromium } from "@playwright/test";
import postgres from "postgres";
import { findChromium } from "../scripts/chromium.mjs";
import { ADMIN_TOKEN, AGENT_KEY } from "../tests/support/client";
import { importLongRun } from "../tests/support/long-run";
import { client, interleaved, median, show, timed } from "./measure";

/** Runs of a hundred steps. Every tenth step has a review, and one review in fifty still waits. */
async function fill(url, steps) {
  const sql = postgres(url, { max: 1, onnotice: () => {} });
  await sql.unsafe(`
    insert into runs (pk, project_pk, id, creator_id, status, mode, details, agent, title, step_count, attempt_count, created_at)
    select n, 1, 'run-' || n, 'key', case when n % 5 = 0 then 'running' else 'completed' end, 'supervised', '{}', 'agent-' || n % 7, 'Goal ' || md5(n::text), 100, 100, now() - interval '1 minute' * (${steps} / 100 - n)
    from generate_series(1, ${steps} / 100) n;
    insert into attempts (pk, run_pk, step_id, attempt, position, step_number, title, pre, post, digests, triggers, flagged, confirmed, review_id)
    select n, (n + 99) / 100, 's' || n, 1, (n - 1) % 100 + 1, (n - 1) % 100 + 1, 'Step ' || n, '{"instruction":"Do it"}', '{"actual_output":"Done"}', '{}', '[]', n % 10 = 0, true, case when n % 10 = 0 then 'rev_' || n end
    from generate_series(1, ${steps}) n;
    insert into reviews (id, project_pk, run_pk, attempt_pk, kind, status, title, reasons, risk_rank, actions, request, search_text, deadline, unanswered_outcome, outcome, closed_at)
    select 'rev_' || n, 1, (n + 99) / 100, n, 'step', case when n % 500 = 0 then 'pending' else 'expired' end, 'Step ' || n, '["concerns_raised"]', n % 3, '["continue"]', '{}',
      'Raised a concern about invoices ' || md5(n::text) || case when n = 10 then ' zeppelin' else '' end, now() + interval '1 day', 'stop', case when n % 500 <> 0 then 'stop' end, case when n % 500 <> 0 then now() - interval '1 second' * (${steps} - n) end
    from generate_series(10, ${steps}, 10) n;
    insert into events (project_pk, seq, run_id, run_pk, type, actor_type, actor_id, actor_name, data)
    select 1, n + 1000, 'run-' || (n + 99) / 100, (n + 99) / 100, case when n % 10 = 0 then 'review.decided' else 'step.post' end, case when n % 10 = 0 then 'person' else 'agent' end, 'a', 'Admin', '{"action":"continue"}'
    from generate_series(1, ${steps}) n;`);
  await sql.unsafe("vacuum analyze");
  await sql.end();
}

/** What each page reads. */
const PAGES = {
  Queue: ["/queue?status=pending", "/overview"],
  "Queue, decided": ["/queue?status=closed"],
  "Search, a rare word": ["/queue?status=closed&q=zeppelin"],
  "Search, a common word": ["/queue?status=closed&q=invoices"],
  Runs: ["/fleet"],
  "A run": ["/runs/run-500/outline", "/runs/run-500/attempts?at=1-100"],
  Audit: ["/audit"],
  "Audit, a rare topic": ["/audit?topic=settings"],
  "Audit, one run": ["/audit?topic=all&run=run-5"],
};

const showAgainstTenth = (name, { small, large }) =>
  show(name, `${large.toFixed(1)} ms ${(large / small).toFixed(2)}×`, "1.5× a tenth", large <= 1.5 * small);

export async function pages({ serve }) {
  const [small, large] = [await serve(), await serve()];
  await Promise.all([fill(small.env.DATABASE_URL, 100_000), fill(large.env.DATABASE_URL, 1_000_000)]);
  for (const [name, paths] of Object.entries(PAGES)) {
    const open = (server) => {
      const person = client(server.url, ADMIN_TOKEN);
      return () => timed(() => Promise.all(paths.map((path) => person("GET", path))));
    };
    const ms = await interleaved({ small: open(small), large: open(large) }, 40);
    showAgainstTenth(`${name}, at a million steps`, ms);
  }
  const times = [];
  for (let round = 0; round < 9; round++)
    times.push(await timed(() => client(large.url, ADMIN_TOKEN)("GET", "/insights")));
  show("Insights, over 100,000 reviews", `${median(times).toFixed(0)} ms`, "220 ms", median(times) <= 220);
  await Promise.all([small.stop(), large.stop()]);
}

/** Runs of a hundred calls. Every fourth call names the invoices, and one of the oldest a zeppelin. */
async function fillCalls(url, calls) {
  const sql = postgres(url, { max: 1, onnotice: () => {} });
  await sql.unsafe(`
    insert into runs (pk, project_pk, id, creator_id, mode, details, agent, title, created_at)
    select n, 1, 'run-' || n, 'key', 'supervised', '{}', 'agent-' || n % 7, 'Goal ' || md5(n::text), now() - interval '100 seconds' * (${calls} / 100 - n + 1)
    from generate_series(1, ${calls} / 100) n;
    insert into calls (run_pk, id, task_id, tool, summary, args, output, context, fingerprint, class, checks, read_only_tool, generation, created_at)
    select (n + 99) / 100, 'call-' || n, 'root', 'Bash', command, json_build_object('command', command), to_json('Found ' || md5(n::text)), '{}', '', 'read', false, false, 0, now() - interval '1 second' * (${calls} - n)
    from generate_series(1, ${calls}) n,
      concat('grep -n total src/', case when n = 10 then 'zeppelin' when n % 4 = 0 then 'invoices' else 'orders' end, '/part', n % 1000, '.js') command;`);
  await sql.unsafe("vacuum analyze");
  await sql.end();
}

/** `search:200000` sets the larger number of calls. */
export async function search({ serve, options: [size = "1000000"] }) {
  const calls = Number(size);
  const [small, large] = [await serve(), await serve()];
  await Promise.all([fillCalls(small.env.DATABASE_URL, calls / 10), fillCalls(large.env.DATABASE_URL, calls)]);
  for (const [name, word, count] of [
    ["A rare word", "zeppelin", 1],
    ["A common word", "invoices", 100],
  ]) {
    const find = (server) => {
      const person = client(server.url, ADMIN_TOKEN);
      return () =>
        timed(async () => {
          const { items } = await person("GET", `/search?q=${word}`);
          if (items.length !== count) throw new Error(`The search for ${word} found ${items.length} results.`);
        });
    };
    const ms = await interleaved({ small: find(small), large: find(large) }, 40);
    showAgainstTenth(`${name}, in ${calls.toLocaleString("en")} calls`, ms);
  }
  await Promise.all([small.stop(), large.stop()]);
}

/** A browser in which the first admin is signed in. */
export async function signIn(server) {
  const browser = await chromium.launch({ executablePath: findChromium() });
  const page = await browser.newPage();
  await page.goto(server.link);
  await page.getByRole("button", { name: "Sign in" }).click();
  await page.getByText("Live", { exact: true }).waitFor();
  return { browser, page };
}

export async function card({ serve }) {
  const server = await serve();
  const agent = client(server.url, AGENT_KEY);
  const { browser, page } = await signIn(server);
  const times = [];
  for (let round = 0; round < 15; round++) {
    const text = `Question number ${round}?`;
    const drawn = page.waitForFunction(
      (wanted) => document.querySelector("main").textContent.includes(wanted) && Date.now(),
      text,
      { polling: "raf" },
    );
    await sleep(1_000);
    const sent = Date.now();
    const { id } = await agent("POST", "/runs/run/questions", { request_id: text, questions: [{ text }] });
    times.push((await (await drawn).jsonValue()) - sent);
    await agent("POST", `/reviews/${id}/withdraw`);
  }
  await Promise.all([browser.close(), server.stop()]);
  show("A new card drawn in an open queue", `${median(times)} ms`, "250 ms", median(times) < 250);
}

/** Runs in the page. Turns as a reader does, half a screen at a time, and waits until each view is filled. */
const SCROLL_FIVE_SCREENS = `(async () => {
  const list = document.querySelector("[aria-label=Conversation]");
  const scroller = list.closest(".overflow-y-auto");
  const began = performance.now();
  for (let turn = 0; turn < 10; turn++) {
    scroller.scrollTop += scroller.clientHeight / 2;
    do for (const frame of [1, 2]) await new Promise(requestAnimationFrame);
    while (list.querySelector("[role=status]"));
  }
  return performance.now() - began;
})()`;

export async function conversation({ serve }) {
  const server = await serve();
  const agent = client(server.url, AGENT_KEY);
  for (const calls of [200, 2_000])
    await importLongRun((path, body) => agent("POST", path, body), `run-${calls}`, calls);
  const { browser, page } = await signIn(server);
  const runs = page.url().replace(/reviews.*/, "runs");
  // Only the shorter run would count its changed files for the tab, which would flatter the longer.
  await page.route("**/evidence?*", (route) => route.abort());
  const open = (calls, query, text) =>
    timed(async () => {
      await page.goto(`${runs}/run-${calls}?${query}`, { waitUntil: "commit" });
      await page.waitForFunction((wanted) => document.querySelector("main ol")?.textContent.includes(wanted), text);
    });
  const measures = {
    "its steps open": (calls) => open(calls, "", "Did much"),
    "its conversation opens": (calls) => open(calls, "tab=conversation", "file-9.txt"),
    "a late call opens": (calls) => open(calls, `tab=conversation&call=c${calls - 45}`, `Output of ${calls - 45}`),
    "it scrolls": (calls) =>
      open(calls, "tab=conversation", "file-9.txt").then(() => page.evaluate(SCROLL_FIVE_SCREENS)),
  };
  for (const [name, measure] of Object.entries(measures)) {
    const ms = await interleaved({ short: () => measure(200), long: () => measure(2_000) }, 11);
    const ratio = ms.long / ms.short;
    show(
      `A run of 2,000 calls: ${name}`,
      `${ms.long.toFixed(0)} ms ${ratio.toFixed(2)}×`,
      "1.2× one of 200",
      ratio <= 1.2,
    );
  }
  await Promise.all([browser.close(), server.stop()]);
}
