import { setTimeout as sleep } from "node:timers/promises";
import postgres from "postgres";
import { AGENT_KEY } from "../tests/support/client";
import { client, residentKiB, show } from "./measure";

const AGENTS = 5_000;
const RUNS = 50;
const QUIET_SECONDS = 15;

export async function waiting({ serve }) {
  const server = await serve();
  const agent = client(server.url, AGENT_KEY);
  const ids = [];
  const ask = async (_, run) => {
    for (let count = 0; count < AGENTS / RUNS; count++) {
      const { id } = await agent("POST", `/runs/r${run}/questions`, {
        request_id: `${count}`,
        questions: [{ text: "Go on?" }],
      });
      ids.push((await agent("GET", `/reviews/${id}`)).id);
    }
  };
  await Promise.all(Array.from({ length: RUNS }, ask));
  // V8 gives the memory of the set-up back only after a while, and would otherwise do so during the measurement.
  await sleep(45_000);

  const before = residentKiB(server);
  let returned = 0;
  for (const [index, id] of ids.entries()) {
    agent("GET", `/reviews/${id}?wait=55`).then(
      () => returned++,
      () => {},
    );
    if (index % 50 === 0) await sleep(50);
  }
  // Postgres publishes an idle connection's counts up to ten seconds late.
  await sleep(12_000);
  const sql = postgres(server.env.DATABASE_URL, { max: 1 });
  const transactions = async () =>
    Number(
      (await sql`select xact_commit + xact_rollback as n from pg_stat_database where datname = current_database()`)[0]
        .n,
    );
  const first = await transactions();
  await sleep(QUIET_SECONDS * 1_000);
  const perSecond = ((await transactions()) - first) / QUIET_SECONDS;
  const each = (residentKiB(server) - before) / AGENTS;
  if (returned > 0) throw new Error(`${returned} agents stopped waiting early.`);
  await Promise.all([sql.end(), server.stop()]);
  show("Resident memory for each of 5,000 waiting", `${each.toFixed(1)} KiB`, "30 KiB", each <= 30);
  show("Queries meanwhile", `${perSecond.toFixed(1)}/s`, "10/s", perSecond < 10);
}
