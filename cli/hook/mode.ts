import { hasCode } from "@/sdk/errors";
import { segment } from "@/sdk/transport";
import type { Session } from "./session";

/** Only a new run gets the mode of `--mode`, so that the hook does not undo a supervisor's later change. */
export async function startInMode({ mode, run, transport }: Session): Promise<void> {
  if (!mode) return;
  const path = `/runs/${segment(run.id)}`;
  await transport.request("GET", path).catch((error) => {
    if (!hasCode(error, "not_found")) throw error;
    return transport.request("PUT", path, { body: { mode } });
  });
}
