import { once } from "node:events";
import { request } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { GCProfiler, getHeapStatistics } from "node:v8";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { parseJsonInput } from "../lib/contract/problem";
import { readTranscript } from "../lib/formats/transcript";
import { parseFields } from "../lib/formats/yaml";
import { classCall } from "../lib/rules/calls/class-call";
import { EMPTY_STATE } from "../lib/rules/snapshots/diff";
import { summarise } from "../lib/rules/snapshots/summarise";
import { readHistory } from "../lib/tickets/resume";
import { AGENT_KEY } from "../tests/support/client";
import { comment } from "../tests/support/tickets";
import { interleaved, residentKiB, show, timed } from "./measure";

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const issue = { html_url: "https://github.com/acme/shop/issues/1", title: "", body: "", state: "open" };
const turn = (index) =>
  ["user", "assistant"]
    .map((type) =>
      JSON.stringify({ type, sessionId: "s", uuid: type + index, message: { content: "Some words. ".repeat(40) } }),
    )
    .join("\n");

/** Each makes an input of so many items, and reads it. */
const READERS = {
  "A JSON body": [(count) => JSON.stringify(times(count * 10, (index) => ({ index, amount: 1.5 }))), parseJsonInput],
  "A transcript": [(count) => times(count, turn).join("\n"), readTranscript],
  "A YAML state": [
    (count) => `tasks:\n${times(count, (index) => `  - {id: ${index}, title: Do it}`).join("\n")}`,
    parseFields,
  ],
  "A shell command": [
    (count) => times(count / 10, (index) => `cat f${index}`).join(" && "),
    (command) => classCall({ tool: "Bash", args: { command } }, { workspace: "/app", holdpoint: {} }),
  ],
  "A chain of handoffs": [
    (count) =>
      times(count, (index) => ({
        url: `#${index}`,
        association: "OWNER",
        body: comment({ issue }, { id: `h${index}`, predecessor_id: index ? `h${index - 1}` : undefined }),
      })),
    (comments) => readHistory(issue, comments, ["OWNER"]),
  ],
  "A summary": [
    (count) => ({
      ...EMPTY_STATE,
      tasks: times(count, (index) => ({ id: `${index}`, title: "Do it", status: "pending" })),
    }),
    (state) => summarise(state, "full", countTokens),
  ],
};

/** All that `work` puts on the heap, collected or not, which bounds its peak. */
function allocatedBy(work) {
  const profiler = new GCProfiler();
  profiler.start();
  const before = getHeapStatistics().used_heap_size;
  work();
  const grown = getHeapStatistics().used_heap_size - before;
  const used = ({ heapStatistics }) => heapStatistics.usedHeapSize;
  return profiler.stop().statistics.reduce((sum, { beforeGC, afterGC }) => sum + used(beforeGC) - used(afterGC), grown);
}

async function endlessBody(server) {
  const before = residentKiB(server);
  const sending = request(`${server.url}/api/v1/imports`, {
    method: "POST",
    headers: { Authorization: `Bearer ${AGENT_KEY}` },
  });
  const refused = timed(() => once(sending, "response"));
  sending.on("error", () => {});
  const mebibyte = Buffer.alloc(1 << 20, " ");
  for (let sent = 0; sent < 1_024 && !sending.destroyed; sent++) {
    sending.write(mebibyte);
    await sleep(2);
  }
  show("A body of 1 GiB: refused after", `${(await refused).toFixed(0)} ms`);
  show("Resident memory that it added", `${((residentKiB(server) - before) / 1_024).toFixed(0)} MiB`);
  sending.destroy();
  await server.stop();
}

export async function growth({ serve }) {
  for (const [name, [make, read]] of Object.entries(READERS)) {
    const [usual, tenfold] = [make(500), make(5_000)];
    const ratioOf = async (measure) => {
      const both = await interleaved(
        { usual: () => measure(() => read(usual)), tenfold: () => measure(() => read(tenfold)) },
        7,
      );
      return both.tenfold / both.usual;
    };
    const [time, memory] = [await ratioOf(timed), await ratioOf(allocatedBy)];
    show(
      `${name} × 10: time, memory`,
      `${time.toFixed(1)}× ${memory.toFixed(1)}×`,
      "15×",
      Math.max(time, memory) <= 15,
    );
  }
  await endlessBody(await serve());
}
