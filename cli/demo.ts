import type { NewKey } from "@/lib/contract/projects";
import { DEMO_PROJECT, runDemo } from "@/lib/demo/run-demo";
import { hasCode } from "@/sdk/errors";
import { connect, serverUrl } from "./connection";
import { print } from "./output";

const EXIT_STOP = 4;

export async function demo(): Promise<void> {
  const api = connect(["token", "secret"]);
  await api("POST", "/projects", DEMO_PROJECT).catch((error) => {
    if (!hasCode(error, "conflict")) throw error;
  });
  const keys = `/projects/${DEMO_PROJECT.slug}/keys`;
  // Not the name of the server's own demo key, whose runs a restart ends.
  const { id, key } = await api<NewKey>("POST", keys, { name: "Demo agent in a terminal" });

  const interrupted = new AbortController();
  process.once("SIGINT", () => interrupted.abort(new Error("Interrupted.")));
  try {
    const status = await runDemo({ url: serverUrl(), key, say: print, signal: interrupted.signal });
    print(`The run is ${status}.`);
    if (status !== "completed") process.exitCode = EXIT_STOP;
  } finally {
    await api("DELETE", `${keys}/${id}`);
  }
}
