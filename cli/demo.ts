import { DEMO_PROJECT, type DemoRemoved } from "@/lib/contract/demo";
import type { NewKey } from "@/lib/contract/projects";
import { runDemo } from "@/lib/demo/run-demo";
import { AFTER_DEMO } from "@/lib/wording/demo";
import { hasCode } from "@/sdk/errors";
import { connect, serverUrl } from "./connection";
import { print } from "./output";

const EXIT_STOP = 4;

export async function playDemo(): Promise<void> {
  const api = connect(["token", "secret"]);
  const { id, key } = await api<NewKey>("POST", "/demo/keys");

  const interrupted = new AbortController();
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"])
    process.once(signal, () => interrupted.abort(new Error("Interrupted.")));
  try {
    if (!(await runDemo({ url: serverUrl(), key, say: print, signal: interrupted.signal })))
      process.exitCode = EXIT_STOP;
    print(`\nThe demo has ended. ${AFTER_DEMO} \`holdpoint demo --remove\` deletes what the demo made.`);
  } finally {
    await api("DELETE", `/projects/${DEMO_PROJECT.slug}/keys/${id}`).catch(ignoreNotFound);
  }
}

/** The demo's project is gone once someone has removed the demo. */
function ignoreNotFound(error: unknown): undefined {
  if (!hasCode(error, "not_found")) throw error;
}

export async function removeDemo(): Promise<void> {
  const removed = await connect(["token", "secret"])<DemoRemoved>("DELETE", "/demo").catch(ignoreNotFound);
  if (!removed) print("There is no demo to remove.");
  else if (removed.project_removed) print("The demo is removed.");
  else print("The demo is removed. Its project stays, because it also holds things of your own.");
}
