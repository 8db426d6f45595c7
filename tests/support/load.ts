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

  async function work(run) {
    const agent = (path, body) => send(t.key, "POST", `/runs/${run}/${path}`, body);
    for (let turn = 0; !stopping; turn++) {
      const [step_id, call_id, drifts] = [`s${turn}`, `c${turn}`, turn % 3 === 2];
      await agent("steps/pre", commitment(step_id, { attempt: 1 }));
      await agent("proposals", { call_id, tool: "Bash", args: { command: `ls ${turn}` } });
      acknowledged.calls.push(`${run} ${call_id}`);
      const { review } = await agent("steps/post", report(step_id, { attempt: 1, met_commitment: !drifts }));
      acknowledged.steps.push(`${run} ${step_id} I will do ${step_id} Did ${step_id}`);
      if (!drifts) continue;
      const note = `On ${run} ${step_id}`;
      const hear = async () => {
        for (;;) {
          const { decision } = await send(t.key, "GET", `/reviews/${review.id}?wait=55`);
          if (decision) return acknowledged.heard.push(`${review.id} ${decision.note}`);
        }
      };
      const decide = async () => {
        await send(ADMIN_TOKEN, "POST", `/reviews/${review.id}/decision`, { action: "continue", note });
        acknowledged.decisions.push(`${review.id} ${note}`);
      };
      await Promise.all([hear(), decide()]);
    }
  }

  const runs = Array.from({ length: AGENTS }, (_, index) => `run-${index}`);
  const agents = runs.map((run) => work(run).catch((error) => failures.push(error.message)));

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
    /** Ends the load. What is stored must be what was acknowledged: nothing lost, nothing twice, each with its event. */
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
      const decisions = (await all(admin, "/reviews")).map(({ id, decision }) => `${id} ${decision?.note}`).sort();
      expect(stored.steps.sort()).toEqual(acknowledged.steps.sort());
      expect(stored.calls.sort()).toEqual(acknowledged.calls.sort());
      expect(decisions).toEqual(acknowledged.decisions.sort());
      expect(decisions).toEqual(acknowledged.heard.sort());

      const log = await expectIntactLog(admin);
      const logged = ["step.pre", "step.post", "review.decided"].map((type) => log.split(`"${type}"`).length - 1);
      expect(logged).toEqual([stored.steps.length, stored.steps.length, decisions.length]);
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
