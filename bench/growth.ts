import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { parseJsonInput } from "../lib/contract/problem";
import { readTranscript } from "../lib/formats/transcript";
import { parseFields } from "../lib/formats/yaml";
import { classCall } from "../lib/rules/calls/class-call";
import { EMPTY_STATE } from "../lib/rules/snapshots/diff";
import { summarise } from "../lib/rules/snapshots/summarise";
import { readHistory } from "../lib/tickets/resume";
import { comment } from "../tests/support/tickets";
import { interleaved, show, timed } from "./measure";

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
    (command) => classCall({ tool: "Bash", args: { command } }, { workspace: "/app", gate: {} }),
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

export async function growth() {
  for (const [name, [make, read]] of Object.entries(READERS)) {
    const [usual, tenfold] = [make(500), make(5_000)];
    const ms = await interleaved(
      { usual: () => timed(() => read(usual)), tenfold: () => timed(() => read(tenfold)) },
      7,
    );
    show(
      `${name}, at ten times the size`,
      `${ms.tenfold.toFixed(0)} ms ${(ms.tenfold / ms.usual).toFixed(1)}×`,
      "15×",
      ms.tenfold <= 15 * ms.usual,
    );
  }
}
