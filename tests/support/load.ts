import { setTimeout as sleep } from "node:timers/promises";
import { expect } from "vitest";
import { ChainVerifier } from "@/lib/rules/audit/chain";
import { ADMIN_TOKEN, commitment, httpClient, report } from "./client";

const AGENTS = 8;

/**
 * Agents and a supervisor who work without pause, and note all that a server acknowledged. Like the SDK they send a
 * request again, to the next of `urls`, until it is answered.
 */
export function startLoad(t, urls = [t.url]) {
  const acknowledged = { steps: [], calls: [], decisions: [], heard: [] };
  /** The risky calls that an agent was told it could run. Nothing is ever run. */
  const released = [];
  const failures = [];
  let [stopping, sent] = [false, 0];

  async function send(bearer, method, path, body?) {
    for (;;) {
      const client = httpClient(urls[sent++ % urls.length], bearer, t.slug);
      const reply = await client.send(method, path, body).catch(() => undefined);
      if (reply?.status < 300) return reply.body;
      if (reply && reply.status !== 503) throw new Error(`${method} ${path}: ${reply.text}`);
      if (stopping === "abandoned") throw new Error("Abandoned");
      await sleep(50);
    }
  }

  /** The supervisor decides while the agent waits. */
  async function settle(review, action, note) {
    const hear = async () => {
      for (;;) {
        const { decision } = await send(t.key, "GET", `/reviews/${review.id}?wait=55`);
        if (decision) return acknowledged.heard.push(`${review.id} ${decision.note}`);
      }
    };
    const decide = async () => {
      await send(ADMIN_TOKEN, "POST", `/reviews/${review.id}/decision`, { action, note });
      acknowledged.decisions.push(`${review.id} ${note}`);
    };
    await Promise.all([hear(), decide()]);
  }

  /** As in the SDK, the proposal is sent again after the wait, and only that reply lets the call run. */
  async function tryRiskyCall(run, call_id, action) {
    const proposal = { call_id, claim: call_id, tool: "Bash", args: { command: `git push origin ${call_id}` } };
    const propose = () => send(t.key, "POST", `/runs/${run}/proposals`, proposal);
    let routing = await propose();
    acknowledged.calls.push(`${run} ${call_id}`);
    if (routing.route === "review") {
      await settle(routing.review, action, `On ${run} ${call_id}`);
      routing = await propose();
    }
    if (routing.route === "allow" || routing.review?.outcome === "proceed") released.push(`On ${run} ${call_id}`);
  }

  async function work(run, index) {
    const agent = (path, body) => send(t.key, "POST", `/runs/${run}/${path}`, body);
    for (let turn = 0; !stopping; turn++) {
      const [step_id, call_id, drifts] = [`s${turn}`, `c${turn}`, turn % 3 === 2];
      await agent("steps/pre", commitment(step_id, { attempt: 1 }));
      await agent("proposals", { call_id, tool: "Bash", args: { command: `ls ${turn}` } });
      acknowledged.calls.push(`${run} ${call_id}`);
      if (turn % 3 === 0) await tryRiskyCall(run, `push${turn}`, (index + turn) % 2 ? "revise" : "continue");
      const { review } = await agent("steps/post", report(step_id, { attempt: 1, met_commitment: !drifts }));
      acknowledged.steps.push(`${run} ${step_id} I will do ${step_id} Did ${step_id}`);
      if (drifts) await settle(review, "continue", `On ${run} ${step_id}`);
    }
  }

  const runs = Array.from({ length: AGENTS }, (_, index) => `run-${index}`);
  const agents = runs.map((run, index) => work(run, index).catch((error) => failures.push(error.message)));

  async function all(client, path) {
    const items = [];
    for (let cursor = ""; cursor !== null; ) {
      const page = await client.get(`${path}?limit=500&cursor=${cursor}`);
      items.push(...page.items);
      cursor = page.next_cursor;
    }
    return items;
  }

  return {
    abandon() {
      stopping = "abandoned";
    },
    /** Resolves once the work has gone visibly further. */
    async advances() {
      const goal = acknowledged.decisions.length + AGENTS * 2;
      await expect.poll(() => failures[0] ?? acknowledged.decisions.length >= goal, { timeout: 60_000 }).toBe(true);
    },
    /**
     * Ends the load. What is stored must be what was acknowledged: nothing lost, nothing twice, each with its event.
     * The risky calls that were released must be exactly those that a person approved.
     */
    async expectAllKept(url = urls.at(-1)) {
      stopping = true;
      await Promise.all(agents);
      expect(failures).toEqual([]);
      const admin = httpClient(url, ADMIN_TOKEN, t.slug);
      const stored = { steps: [], calls: [] };
      for (const run of runs) {
        for (const { step_id, pre, post } of await all(admin, `/runs/${run}/trail`))
          stored.steps.push(`${run} ${step_id} ${pre.interpretation} ${post?.actual_output}`);
        for (const { call_id } of await all(admin, `/runs/${run}/calls`)) stored.calls.push(`${run} ${call_id}`);
      }
      const reviews = await all(admin, "/reviews");
      const decisions = reviews.map(({ id, decision }) => `${id} ${decision?.note}`).sort();
      expect(stored.steps.sort(), "stored steps").toEqual(acknowledged.steps.sort());
      expect(stored.calls.sort(), "stored calls").toEqual(acknowledged.calls.sort());
      expect(decisions, "stored decisions").toEqual(acknowledged.decisions.sort());
      expect(decisions, "decisions that agents heard").toEqual(acknowledged.heard.sort());
      const approved = reviews.flatMap(({ decision: { action, note } }) =>
        action === "continue" && note.includes(" push") ? [note] : [],
      );
      expect(approved.length).toBeGreaterThan(0);
      expect(released.sort(), "released calls").toEqual(approved.sort());

      const log = await expectIntactLog(admin);
      const logged = ["step.pre", "step.post", "review.decided"].map((type) => log.split(`"${type}"`).length - 1);
      expect(logged, "events in the log").toEqual([stored.steps.length, stored.steps.length, decisions.length]);
    },
  };
}

/** Verifies a project's audit chain, and returns its text. */
export async function expectIntactLog(admin) {
  const verifier = new ChainVerifier((await admin.get("/audit/public-key")).public_key);
  const { text } = await admin.send("GET", "/audit/export.jsonl");
  for (const line of text.trim().split("\n")) verifier.add(line);
  expect(verifier.finish().rows).toBeGreaterThan(0);
  return text;
}
