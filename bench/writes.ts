import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { ADMIN_TOKEN, AGENT_KEY } from "../tests/support/client";
import { client, interleaved, rate, show } from "./measure";
import { bareInsert, dbos, langGraph, PAYLOAD, STEPS_IN_A_RUN } from "./peers";

const [ROUNDS, SECONDS] = [7, 3];

export async function writes({ serve, database }) {
  const server = await serve();
  const agent = client(server.url, AGENT_KEY);
  const inNewRun = (write) => async (isOn) => {
    const run = `/runs/${randomUUID()}`;
    await agent("PUT", run, { workspace: "/home/dev/app" });
    let done = 0;
    while (done < STEPS_IN_A_RUN && isOn()) done += await write(run, `${done}`);
    return done;
  };
  const checkpoints = inNewRun(async (run, step_id) => {
    await agent("POST", `${run}/steps/pre`, { step_id, attempt: 1, instruction: "Do it", interpretation: PAYLOAD });
    await agent("POST", `${run}/steps/post`, { step_id, attempt: 1, actual_output: PAYLOAD, met_commitment: true });
    return 2;
  });
  const toolCalls = inNewRun(async (run, call_id) => {
    const { route } = await agent("POST", `${run}/proposals`, {
      call_id,
      tool: "Bash",
      args: { command: `git status && npm test -- part${call_id}` },
    });
    if (route !== "allow") throw new Error(`A routine call got the route ${route}.`);
    await agent("POST", `${run}/observations`, { call_id, success: true, output: PAYLOAD });
    return 2;
  });
  const peers = {
    dbos: await dbos(await database()),
    langGraph: await langGraph(await database()),
    bare: await bareInsert(await database()),
  };
  // An export first seals the audit log. That work is ours to pay for, and would otherwise slow the next contender.
  const seal = () =>
    fetch(`${server.url}/api/v1/audit/export.jsonl`, {
      method: "HEAD",
      headers: { Authorization: `Bearer ${ADMIN_TOKEN}` },
    });
  const rates = await interleaved(
    {
      checkpoints: () => rate(checkpoints, SECONDS, seal),
      dbos: () => rate(peers.dbos.steps, SECONDS),
      toolCalls: () => rate(toolCalls, SECONDS, seal),
      langGraph: () => rate(peers.langGraph.steps, SECONDS),
      bare: () => rate(peers.bare.steps, SECONDS),
    },
    ROUNDS,
  );
  await Promise.all([...Object.values(peers).map((peer) => peer.close()), server.stop()]);

  const perSecond = (value) => `${Math.round(value)}/s`;
  const against = (value) => `${perSecond(value)} ${(value / rates.dbos).toFixed(2)}×`;
  show("Checkpoints of 1.5 KB", against(rates.checkpoints), "2× DBOS", rates.checkpoints >= 2 * rates.dbos);
  show("Proposals and observations of 1.5 KB", against(rates.toolCalls), "2× DBOS", rates.toolCalls >= 2 * rates.dbos);
  show("DBOS steps", perSecond(rates.dbos));
  show("LangGraph steps, with PostgresSaver", perSecond(rates.langGraph));
  show("A bare INSERT", perSecond(rates.bare));
}

export async function wake({ serve, database }) {
  const server = await serve();
  const [agent, person] = [client(server.url, AGENT_KEY), client(server.url, ADMIN_TOKEN)];
  const peer = await dbos(await database());
  async function ours() {
    const { id } = await agent("POST", "/runs/run/questions", {
      request_id: randomUUID(),
      questions: [{ text: "Go on?" }],
    });
    const woken = agent("GET", `/reviews/${id}?wait=25`).then(() => performance.now());
    await sleep(40);
    const sent = performance.now();
    await person("POST", `/reviews/${id}/decision`, { action: "answer", note: "Yes" });
    return (await woken) - sent;
  }
  await interleaved({ ours, dbos: peer.wake }, 50);
  const ms = await interleaved({ ours, dbos: peer.wake }, 100);
  await Promise.all([peer.close(), server.stop()]);
  show(
    "Decision sent to agent woken",
    `${ms.ours.toFixed(1)} ms ${(ms.ours / ms.dbos).toFixed(2)}×`,
    "1× DBOS",
    ms.ours <= ms.dbos,
  );
  show("DBOS send to recv", `${ms.dbos.toFixed(1)} ms`);
}
