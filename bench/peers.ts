import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { DBOS } from "@dbos-inc/dbos-sdk";
import { Annotation, END, START, StateGraph } from "@langchain/langgraph";
import { PostgresSaver } from "@langchain/langgraph-checkpoint-postgres";
import postgres from "postgres";

/** Steps in one run, workflow or thread, for every contender. Starting it is paid for, and not counted. */
export const STEPS_IN_A_RUN = 50;

export const PAYLOAD = Array.from({ length: 41 }, () => randomUUID())
  .join(" ")
  .slice(0, 1_500);

export async function dbos(url) {
  let stillOn = () => false;
  const steps = DBOS.registerWorkflow(
    async () => {
      let done = 0;
      for (; done < STEPS_IN_A_RUN && stillOn(); done++) await DBOS.runStep(async () => PAYLOAD, { name: "step" });
      return done;
    },
    { name: "steps" },
  );
  const waits = DBOS.registerWorkflow(async () => (await DBOS.recv("decision", 60)) && performance.now(), {
    name: "waits",
  });
  DBOS.setConfig({
    name: "bench",
    systemDatabaseUrl: url,
    enableOTLP: false,
    tracingEnabled: false,
    runAdminServer: false,
    logLevel: "error",
  });
  await DBOS.launch();
  return {
    steps(isOn) {
      stillOn = isOn;
      return steps();
    },
    async wake() {
      const waiting = await DBOS.startWorkflow(waits)();
      await sleep(40);
      const sent = performance.now();
      await DBOS.send(waiting.workflowID, "continue", "decision");
      return (await waiting.getResult()) - sent;
    },
    close: () => DBOS.shutdown({ deregister: true }),
  };
}

export async function langGraph(url) {
  const checkpointer = PostgresSaver.fromConnString(url);
  await checkpointer.setup();
  const graph = new StateGraph(Annotation.Root({ done: Annotation(), output: Annotation() }))
    .addNode("step", ({ done }) => ({ done: done + 1, output: PAYLOAD }))
    .addEdge(START, "step")
    .addConditionalEdges("step", ({ done }, { configurable }) =>
      done < STEPS_IN_A_RUN && configurable.isOn() ? "step" : END,
    )
    .compile({ checkpointer });
  return {
    steps: async (isOn) =>
      (
        await graph.invoke(
          { done: 0 },
          { configurable: { thread_id: randomUUID(), isOn }, durability: "sync", recursionLimit: 100 },
        )
      ).done,
    close: () => checkpointer.end(),
  };
}

export async function bareInsert(url) {
  const sql = postgres(url, { max: 10 });
  await sql`create table bare (pk bigserial primary key, payload text)`;
  return {
    steps: async () => (await sql`insert into bare (payload) values (${PAYLOAD})`).count,
    close: () => sql.end(),
  };
}
