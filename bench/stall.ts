// npm run bench -- stall, or only some loads and drivers, as in stall:json:uploads:embedded
import { setTimeout as sleep } from "node:timers/promises";
import { ADMIN_TOKEN, newProject } from "../tests/support/client";
import { residentKiB, show, timed } from "./measure";
import { LOADS } from "./stall-loads";

const TARGET_MS = 1_000;
const DRIVERS = ["embedded", "postgres"];
const SETTINGS = { NODE_OPTIONS: "--max-old-space-size=512", HOLDPOINT_ALLOW_PRIVATE_DESTINATIONS: "true" };

/** The agent that sends a load, in a project of its own. Any refusal that the load does not expect ends it. */
async function newSender(server) {
  const project = await newProject(server.url);
  const { slug, agent, admin } = project;
  async function send(path, body, expectedRefusals = []) {
    const reply = await agent.send("POST", path, body);
    if (reply.status >= 300 && !expectedRefusals.includes(reply.status))
      throw new Error(`${path}: ${reply.status} ${reply.text.slice(0, 200)}`);
    return reply.body;
  }
  async function read(path, headers) {
    const response = await fetch(server.url + path, { headers, redirect: "manual" });
    if (!response.ok) throw new Error(`${path}: ${response.status}`);
    await response.body.pipeTo(new WritableStream());
  }
  const download = (path) => read(`/api/v1${path}?project=${slug}`, { Authorization: `Bearer ${ADMIN_TOKEN}` });
  return { ...project, server, send, read, admin: { ...admin, download } };
}

/** The longest that another agent waits for a routine proposal or its observation while `work` goes on. */
async function worstWait(server, work) {
  const other = await newProject(server.url);
  await other.ran("git status", true);
  let [worst, isOn] = [0, true];
  async function callRoutinely() {
    while (isOn) {
      let call = {};
      const proposing = await timed(async () => {
        call = await other.propose("git status");
      });
      if (call.route !== "allow") throw new Error(`A routine call got ${call.route}.`);
      worst = Math.max(worst, proposing, await timed(() => other.observe(call, true)));
      await sleep(20);
    }
  }
  const working = work().finally(() => {
    isOn = false;
  });
  await Promise.all([working, callRoutinely()]);
  return worst;
}

export async function stall({ serve, options }) {
  const unknown = options.find((name) => !DRIVERS.includes(name) && !(name in LOADS));
  if (unknown) throw new Error(`After stall: comes one of ${[...DRIVERS, ...Object.keys(LOADS)].join(", ")}.`);
  const chosen = (all) =>
    all.some((name) => options.includes(name)) ? all.filter((name) => options.includes(name)) : all;

  for (const driver of chosen(DRIVERS)) {
    for (const name of chosen(Object.keys(LOADS))) {
      // A server for each load, so that none pays for what another left behind.
      const server = await serve({ embedded: driver === "embedded", settings: SETTINGS });
      const what = `Worst wait beside ${name}, ${driver}`;
      try {
        const work = await LOADS[name](await newSender(server));
        const ms = await worstWait(server, work);
        const memory = `${(residentKiB(server) / 1_024).toFixed(0)} MiB`;
        show(what, `${ms.toFixed(0)} ms`, `1 s; then ${memory} resident`, ms < TARGET_MS);
      } catch (error) {
        show(what, "failed", `1 s: ${error.message}`, false);
        process.exitCode = 1;
      }
      await server.stop("SIGKILL");
    }
  }
}
