import { onTestFinished } from "vitest";
import { startLoad } from "./load";
import { startServer } from "./server-process";

/** A server that ends with the test. */
export async function started(options?) {
  const server = await startServer(options);
  onTestFinished(() => server.stop("SIGKILL"));
  return server;
}

export const restarted = ({ env, port }) => started({ env, port });

/** Load that is under way, and ends with the test. */
export async function underLoad(t, urls?) {
  const load = startLoad(t, urls);
  onTestFinished(load.abandon);
  await load.advances();
  return load;
}
