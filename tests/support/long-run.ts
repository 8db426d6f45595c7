import { MAX_IMPORT_ITEMS } from "../../lib/contract/imports";

/** Imports a run of one step. Of every ten calls, four are reads in a row. `post` sends a request to the API. */
export async function importLongRun(post, id, callCount) {
  const at = (second) => new Date(1_700_000_000_000 + second * 1_000).toISOString();
  const calls = Array.from({ length: callCount }, (_, n) => ({
    call_id: `c${n}`,
    step_id: "a",
    ...(n % 10 < 4
      ? { tool: "Read", args: { file_path: `src/file-${n}.ts` } }
      : { tool: "Bash", args: { command: `touch file-${n}.txt` } }),
    success: true,
    output: `Output of ${n}`,
    timestamp: at(n + 1),
  }));
  const step = {
    step_id: "a",
    pre: { instruction: "Do much", timestamp: at(0) },
    post: { actual_output: "Did much", timestamp: at(callCount + 1) },
  };
  for (let from = 0; from < callCount; from += MAX_IMPORT_ITEMS) {
    const batch = calls.slice(from, from + MAX_IMPORT_ITEMS);
    await post("/imports", { source: "transcript", run: { id }, attempts: [step], calls: batch });
  }
}
